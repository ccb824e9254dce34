#include "cli/program_spec.hpp"

#include <sstream>

namespace errkb::cli {
namespace {

std::vector<OptionSpec> options_of_every_command(Session& session) {
  Options& options = session.options;
  return {{"--db", &options.db,
           session.say("Your store (default: $ERRKB_DB, else in the XDG data folder)",
                       "你的存储文件（默认：$ERRKB_DB，否则位于 XDG 数据目录）"),
           "FILE"},
          {"--no-builtin", &options.no_builtin,
           session.say("Use your store alone", "只使用你的存储文件")},
          {"--catalog", &options.catalog,
           session.say("Use these record files in place of the built-in catalog",
                       "用该目录中的记录文件代替内置记录"),
           "DIR"},
          {"--lang",
           &options.language,
           session.say("Language (default: the locale)", "语言（默认跟随 locale）"),
           "en|zh",
           {"en", "zh"}},
          {"--json", &options.json, session.say("Print one JSON document", "输出一个 JSON 文档")}};
}

}  // namespace

ProgramSpec program_spec(Session& session) {
  bool* const parsers_own = nullptr;
  return {
      .help = session.say("Says what failed in a log, why, what to try first and what to avoid.",
                          "告诉你日志里哪里出了错、为什么、先试什么、别试什么。"),
      .example =
          "errkb match \"CUDA out of memory\"\n  errkb scan build.log\n  errkb diagnose job-logs/",
      .exit_statuses = session.say("0 found or done, 1 nothing found, 2 error.",
                                   "0 找到或完成，1 未找到，2 出错。"),
      .help_flag = {"-h,--help", parsers_own, session.say("Show this help", "显示本帮助")},
      .version_flag = {"--version", parsers_own, session.say("Show the version", "显示版本")},
      .common_options = options_of_every_command(session),
      .commands = command_table(session)};
}

std::vector<std::string> spellings_of(const OptionSpec& option) {
  std::vector<std::string> spellings;
  std::istringstream names(option.name);
  for (std::string name; std::getline(names, name, ',');) spellings.push_back(name);
  return spellings;
}

}  // namespace errkb::cli
