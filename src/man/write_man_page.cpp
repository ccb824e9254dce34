// Writes errkb(1) from the command table, during the build: write_man_page en|zh FILE
#include <fmt/format.h>

#include <fstream>
#include <iostream>
#include <sstream>

#include "cli/program_spec.hpp"

namespace {

using namespace errkb::cli;

/// Keeps roff from taking text for a request, and from turning what is typed into typography.
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char character : text) {
    switch (character) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '`': escaped += "\\(ga"; break;
      case '~': escaped += "\\(ti"; break;
      case '^': escaped += "\\(ha"; break;
      default: escaped += character;
    }
  }
  return escaped;
}

std::string bold(std::string_view text) { return "\\fB" + roff(text) + "\\fR"; }
std::string italic(std::string_view text) { return "\\fI" + roff(text) + "\\fR"; }

std::string usage_of(const OptionSpec& option) {
  if (is_operand(option)) return italic(option.name) + (is_repeatable(option) ? "..." : "");
  std::string usage;
  for (const std::string& spelling : spellings_of(option)) {
    usage += (usage.empty() ? "" : ", ") + bold(spelling);
  }
  return is_flag(option) ? usage : usage + " " + italic(option.type);
}

std::string usage_of(const CommandSpec& command) {
  std::string usage = roff(command.name);
  std::string alternatives;
  for (const OptionSpec& option : command.options) {
    if (is_operand(option)) {
      usage += option.is_required ? " " + usage_of(option) : " [" + usage_of(option) + "]";
    } else if (!option.group.empty()) {
      alternatives += (alternatives.empty() ? " " : "|") + usage_of(option);
    }
  }
  return usage + alternatives;
}

class ManPage {
 public:
  explicit ManPage(Session& session) : session_(&session) {
    const ProgramSpec program = program_spec(session);
    text_ = fmt::format(".TH ERRKB 1 \"\" \"errkb {}\" \"{}\"\n.nh\n.ad l\n", errkb_version(),
                        session.say("User Commands", "用户命令"));
    add_introduction(program);
    section("OPTIONS", "选项");
    words("Every command takes these.", "所有命令都接受以下选项。");
    for (const OptionSpec& option : program.common_options) add_option(option);
    add_option(program.help_flag);
    section("COMMANDS", "命令");
    for (const CommandSpec& command : program.commands) add_command(command);
    section("EXIT STATUS", "退出码");
    line(roff(program.exit_statuses));
    words("Under run, it is the command's. diagnose gives 0 whenever it could read its input.",
          "run 的退出码就是所运行命令的退出码。diagnose 只要能读取输入就返回 0。");
    words("--fail-on and --exit-code give their own, and a scan cut short by Ctrl-C gives 130.",
          "--fail-on 和 --exit-code 另有各自的退出码；被 Ctrl-C 中断的扫描返回 130。");
    add_surroundings();
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void line(const std::string& source) { text_ += source + "\n"; }
  void words(const char* english, const char* chinese) {
    line(roff(session_->say(english, chinese)));
  }
  void section(const char* english, const char* chinese) {
    line(".SH " + session_->say(english, chinese));
  }
  void item(const std::string& term, const char* english, const char* chinese) {
    line(".TP\n" + term);
    words(english, chinese);
  }

  void add_introduction(const ProgramSpec& program) {
    section("NAME", "名称");
    line("errkb \\- " + session_->say("explain the errors in a log", "解释日志中的错误"));
    section("SYNOPSIS", "概要");
    line(fmt::format("{} {} [{}]... [{}]...\n.br\n{} {}", bold("errkb"), italic("COMMAND"),
                     italic("OPTION"), italic("ARGUMENT"), bold("errkb"),
                     usage_of(program.version_flag)));
    section("DESCRIPTION", "说明");
    line(roff(program.help));
    words("It goes by a built-in catalog of records and by your own store, and works offline.",
          "它依据内置的记录和你自己的存储文件作答，全程离线。");
    add_example(program.example);
  }

  void add_command(const CommandSpec& command) {
    line(fmt::format(".SS \"errkb {}\"", usage_of(command)));
    line(roff(command.help) + session_->say(".", "。"));
    for (const OptionSpec& option : command.options) add_option(option);
    add_example(command.example);
  }

  void add_option(const OptionSpec& option) {
    line(".TP\n" + usage_of(option));
    line(roff(option.help) + session_->say(".", "。"));
    if (is_repeatable(option) && !is_operand(option)) words("May be repeated.", "可重复使用。");
  }

  void add_example(const char* example) {
    line(".PP\n.RS 4\n.EX");
    std::istringstream commands(example);
    for (std::string command; std::getline(commands >> std::ws, command);) line(roff(command));
    line(".EE\n.RE");
  }

  void add_surroundings() {
    section("ENVIRONMENT", "环境变量");
    item(bold("ERRKB_DB"), "Your store, unless --db is given.", "你的存储文件；--db 优先。");
    item(bold("ERRKB_TOKEN"), "The token that serve asks of its clients.",
         "serve 要求客户端携带的令牌。");
    item(bold("LC_ALL") + ", " + bold("LC_MESSAGES") + ", " + bold("LANG"),
         "The first that is set chooses the language, unless --lang is given.",
         "由其中第一个已设置的变量决定语言；--lang 优先。");
    item(bold("NO_COLOR"), "Turns colour off.", "关闭颜色。");
    section("FILES", "文件");
    item(italic("$XDG_DATA_HOME/errkb/store.db"),
         "Your records and outcomes, by default under ~/.local/share. The first write creates it.",
         "你的记录和反馈结果，默认位于 ~/.local/share 下，首次写入时创建。");
    item(italic("$XDG_CACHE_HOME/errkb"),
         "Compiled records, by default under ~/.cache. Safe to delete.",
         "编译后的记录，默认位于 ~/.cache 下，可放心删除。");
    section("SEE ALSO", "参见");
    words("The full manual is in share/doc/errkb, under the prefix where errkb is installed.",
          "完整手册位于安装前缀下的 share/doc/errkb。");
  }

  Session* session_;
  std::string text_;
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: write_man_page en|zh FILE");
  Session session;
  session.options.language = argv[1];
  std::ofstream file(argv[2]);
  file << ManPage(session).text() << std::flush;
  if (!file) throw std::runtime_error(std::string("cannot write ") + argv[2]);
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
