#include "cli/command_table.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"

namespace errkb::cli {
namespace {

using Specs = std::vector<OptionSpec>;
using Commands = std::vector<CommandSpec>;

template <class Item>
std::vector<Item> joined(std::initializer_list<std::vector<Item>> lists) {
  std::vector<Item> all;
  for (const std::vector<Item>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

OptionSpec required(OptionSpec option) {
  option.is_required = true;
  return option;
}

OptionSpec choice(const char* name, std::string& value, const std::vector<std::string>& choices,
                  std::string help) {
  return {name, &value, std::move(help), fmt::format("{}", fmt::join(choices, "|")), choices};
}

OptionSpec number(const char* name, unsigned& value, std::pair<unsigned, unsigned> range,
                  std::string help, const char* type = "N") {
  return {.name = name, .target = &value, .help = std::move(help), .type = type, .range = range};
}

OptionSpec instead_of(const char* other, OptionSpec option) {
  option.excludes = other;
  return option;
}

class Table {
 public:
  explicit Table(Session& session) : session_(&session), options_(&session.options) {}

  [[nodiscard]] Commands all() const {
    return joined({log_commands(), job_commands(), browse_commands(), record_commands(),
                   outcome_commands(), editor_commands(), service_commands(), shell_commands()});
  }

 private:
  [[nodiscard]] std::string say(const char* english, const char* chinese) const {
    return session_->say(english, chinese);
  }

  [[nodiscard]] OptionSpec operands(const char* name, std::string help) const {
    return {name, &options_->operands, std::move(help)};
  }

  [[nodiscard]] OptionSpec operand(const char* name, std::string help) const {
    return {
        .name = name, .target = &options_->operands, .help = std::move(help), .is_single = true};
  }

  [[nodiscard]] OptionSpec record_id() const {
    return required(operand("ID", say("A record's id", "记录的 id")));
  }

  [[nodiscard]] OptionSpec environment() const {
    return {
        "--env", &options_->environment,
        say("Such as torch=2.4.1, os=linux or gpu=H100", "例如 torch=2.4.1、os=linux 或 gpu=H100"),
        "NAME=VERSION"};
  }

  [[nodiscard]] OptionSpec encoding() const {
    return {"--encoding", &options_->encoding,
            say("The log's encoding (default: UTF-8, UTF-16 or GB18030, detected)",
                "日志的编码（默认自动识别 UTF-8、UTF-16 和 GB18030）"),
            "NAME"};
  }

  [[nodiscard]] OptionSpec rules() const {
    return {"--rules", &options_->rules,
            say("Your own diagnosis rules, over the built-in ones",
                "你自己的诊断规则，叠加在内置规则之上"),
            "DIR"};
  }

  [[nodiscard]] Specs advice_options() const {
    return {environment(),
            {"--tried", &options_->tried,
             say("Leave out the fix with this id", "略过这个 id 的修复"), "FIX"},
            {"--all", &options_->all,
             say("Explain every record found, with all its fixes",
                 "详细说明找到的每条记录及其全部修复")}};
  }

  [[nodiscard]] Specs path_options() const {
    return {encoding(),
            {"--include", &options_->include,
             say("Of folders and archives, read only such files, as '*.log'",
                 "只读取目录和压缩包中的这类文件，例如 '*.log'"),
             "GLOB"},
            {"--exclude", &options_->exclude,
             say("Leave out such files and folders", "略过这类文件和目录"), "GLOB"}};
  }

  [[nodiscard]] Specs report_options(const std::vector<std::string>& formats) const {
    return {choice("--format", options_->format, formats,
                   say("Output (default: text)", "输出格式（默认 text）")),
            {"--no-unknown", &options_->no_unknown,
             say("Do not group the errors that no record knows", "不归类没有记录的错误")},
            {"--baseline", &options_->baseline,
             say("Show what is new, gone or growing since this --summary --json",
                 "与这份 --summary --json 相比，显示新增、消失和增多的错误"),
             "FILE"},
            {"--redact", &options_->redact,
             say("Mask passwords, tokens and keys (default for HTML)",
                 "遮盖密码、令牌和密钥（HTML 默认遮盖）")},
            instead_of("--redact", {"--no-redact", &options_->no_redact,
                                    say("Do not mask them in HTML", "HTML 中也不遮盖")}),
            choice("--fail-on", options_->fail_on, {"error", "warning", "info"},
                   say("For CI: exit with 1 if there is a hit this severe, else 0",
                       "用于 CI：有达到此级别的命中则退出码为 1，否则为 0"))};
  }

  [[nodiscard]] Commands log_commands() const {
    const OptionSpec paths =
        operands("PATH", say("Files, folders or archives (default or -: stdin)",
                             "文件、目录或压缩包（省略或 -：标准输入）"));
    return {
        {"match", run_match, say("Explain a pasted error", "解释粘贴的报错"),
         "errkb match \"CUDA out of memory\"\n  python train.py 2>&1 | errkb match",
         joined<OptionSpec>(
             {{operands("TEXT", say("The error, of one or many lines (default or -: stdin)",
                                    "报错文本，一行或多行（省略或 -：标准输入）")),
               encoding()},
              advice_options()})},
        {"scan", run_scan, say("Find every known error in logs", "找出日志中所有已知错误"),
         "errkb scan build.log\n  errkb scan --summary /var/log\n  errkb scan --format html "
         "logs.tar.gz > report.html",
         joined<OptionSpec>(
             {{paths,
               {"--summary", &options_->summary,
                say("Count the hits of each record, in place of listing them",
                    "按记录统计命中，而不是逐条列出")},
               choice("--severity", options_->severity, {"error", "warning", "info"},
                      say("The least severity to show (default: warning)",
                          "显示的最低级别（默认 warning）")),
               {"--follow", &options_->follow,
                say("Go on with what is added to the files, until Ctrl-C",
                    "持续读取文件新增的内容，直到按下 Ctrl-C")},
               number("-j,--threads", options_->threads, {0, 256},
                      say("Threads (default: one for each core)", "线程数（默认每个核心一个）"))},
              report_options({"text", "jsonl", "csv", "html", "sarif"}),
              path_options(),
              advice_options()})},
        {"merge", run_merge,
         say("Add up saved summaries, or show one anew", "合并保存的汇总，或重新显示一份汇总"),
         "errkb merge monday.json tuesday.json --format html > week.html",
         joined<OptionSpec>(
             {{required(operands("FILE", say("From scan --summary --json, or - for stdin",
                                             "scan --summary --json 的输出，或 -（标准输入）")))},
              report_options({"text", "jsonl", "csv", "html"}),
              advice_options()})},
        {"learn", run_learn,
         say("Learn from logs which errors follow which", "从日志中学习哪些错误会接连发生"),
         "errkb learn /var/log/myapp",
         joined<OptionSpec>(
             {{operands("PATH", say("Files, folders or archives, or - for stdin",
                                    "文件、目录、压缩包，或 -（标准输入）")),
               instead_of("PATH", {"--forget", &options_->forget,
                                   say("Remove all that was learned", "删除所有学到的内容")})},
              path_options()})}};
  }

  [[nodiscard]] Commands job_commands() const {
    const Specs diagnosis{
        operands("PATH", say("All the files, folders and archives of one job (default or -: stdin)",
                             "一个任务的全部文件、目录和压缩包（省略或 -：标准输入）")),
        {"--since", &options_->since,
         say("Pass over lines before this, such as 2025-03-06T17:00",
             "忽略此前的日志，例如 2025-03-06T17:00"),
         "TIME"},
        {"--until", &options_->until, say("Pass over lines after this", "忽略此后的日志"), "TIME"},
        {"--nodes", &options_->nodes,
         say("The job's nodes, such as gpu[01-04]", "任务所用的节点，例如 gpu[01-04]"), "LIST"},
        rules(),
        {"--each", &options_->each,
         say("Each PATH is a job; show what keeps being blamed",
             "每个 PATH 是一个任务，并列出反复出问题的对象")},
        instead_of("--each",
                   {"--exit-code", &options_->exit_code,
                    say("Exit with 10 retry, 11 retry elsewhere, 12 fix first, 13 unknown",
                        "退出码：10 重试，11 换节点重试，12 先修复，13 未知")})};
    return {{"diagnose", run_diagnose,
             say("Name a failed job's root cause and culprit", "找出失败任务的根因和肇事者"),
             "errkb diagnose slurm-4812.out evidence/\n  errkb diagnose --each jobs/*",
             joined({diagnosis, path_options(), advice_options()})},
            {"run", run_wrapped,
             say("Run a command, and explain it if it fails", "运行命令，失败时给出解释"),
             "errkb run -- make -j8\n  errkb run --env torch=2.4.1 -- python train.py",
             joined<OptionSpec>(
                 {{required(operands(
                       "COMMAND",
                       say("With its arguments. Its output and exit status pass through; "
                           "the explanation, with --json too, goes to stderr",
                           "命令及其参数。输出和退出码原样传递；解释（包括 --json）写到标准错误"))),
                   encoding(), rules()},
                  advice_options()})},
            {"runbook",
             run_runbook,
             say("Show the steps that settle a failure", "显示排查故障的步骤"),
             "errkb runbook nccl-timeout",
             {operand("NAME", say("Such as nccl-timeout (default: list them)",
                                  "例如 nccl-timeout（省略则列出全部）"))}},
            {"collect",
             run_collect,
             say("Gather this node's evidence for diagnose", "收集本节点的证据，供 diagnose 使用"),
             "errkb collect evidence\n  srun --ntasks-per-node=1 errkb collect evidence --job "
             "$SLURM_JOB_ID",
             {required(operand("DIR", say("Gets a folder with this node's name",
                                          "在其中创建以本节点命名的目录"))),
              {"--job", &options_->job,
               say("The Slurm job to ask sacct about", "要用 sacct 查询的 Slurm 作业"), "ID"},
              number("--interval", options_->interval_s, {0, 3600},
                     say("Between the two snapshots of counters (default: 10; 0: one snapshot)",
                         "两次计数器快照的间隔（默认 10；0 表示只取一次）"),
                     "SECONDS")}}};
  }

  [[nodiscard]] Commands browse_commands() const {
    return {
        {"search",
         run_search,
         say("Find records by words, in English or Chinese", "用中文或英文关键词查找记录"),
         "errkb search shared memory docker\n  errkb search 显存不足",
         {required(operands("WORDS", say("Any text", "任意文本"))),
          number("--limit", options_->limit, {1, 1'000'000},
                 say("The most records to show (default: 10)", "最多显示的记录数（默认 10）"))}},
        {"show",
         run_show,
         say("Show one record", "显示一条记录"),
         "errkb show myapp/queue-full",
         {record_id()}},
        {"list", run_list, say("List all records", "列出所有记录"), "errkb list | grep nccl"},
        {"graph",
         run_graph,
         say("Show what leads to an error and what it leads to", "显示一个错误的前因后果"),
         "errkb graph myapp/queue-full --format mermaid",
         {record_id(),
          choice("--format", options_->format, {"tree", "dot", "mermaid", "svg"},
                 say("Output (default: tree)", "输出格式（默认 tree）")),
          number("--depth", options_->depth, {1, 100},
                 say("Steps to follow each way (default: 3)", "前后各追溯的步数（默认 3）"))}},
        {"about",
         run_about,
         say("Show facts on a component", "显示某个组件的资料"),
         "errkb about nccl",
         {operands("COMPONENT",
                   say("Such as nccl (default: list them)", "例如 nccl（省略则列出全部）"))}}};
  }

  [[nodiscard]] Commands record_commands() const {
    const std::string paths = say("JSON or JSON Lines files, folders, or - for stdin",
                                  "JSON 或 JSON Lines 文件、目录，或 -（标准输入）");
    return {{"import",
             run_import,
             say("Add records and outcomes, all or none", "导入记录和结果（全部成功或全部不导入）"),
             "errkb import my-records/ more.jsonl",
             {required(operands("PATH", paths))}},
            {"export",
             run_export,
             say("Write records or outcomes as JSON Lines", "以 JSON Lines 导出记录或结果"),
             "errkb export > records.jsonl\n  errkb export --all > backup.jsonl",
             {operands("ID", say("Records to write (default: all your own)",
                                 "要导出的记录（默认：你自己的全部记录）")),
              {"--outcomes", &options_->outcomes,
               say("Write the reported outcomes instead", "改为导出反馈的结果")},
              instead_of("--outcomes",
                         {"--all", &options_->all,
                          say("Write a backup: your records, outcomes and all that was learned",
                              "导出备份：你的记录、结果和学到的全部内容")})}},
            {"remove",
             run_remove,
             say("Remove a record from your store", "从你的存储中删除一条记录"),
             "errkb remove myapp/queue-full",
             {record_id()}},
            {"check",
             run_check,
             say("Validate records and rules, and run their examples",
                 "校验记录和规则，并运行其中的示例"),
             "errkb check my-records/",
             {operands("PATH", paths + say(" (default: all records in use)",
                                           "（默认：当前使用的全部记录）")),
              rules(),
              {"--strict", &options_->strict, say("Fail on warnings too", "有警告也视为失败")}}},
            {"new",
             run_new,
             say("Draft a record from sample lines", "根据样例行起草一条记录"),
             "errkb new \"queue 7 is full\" > draft.json; errkb check draft.json",
             {operands("LINE", say("Samples or a template of one error (default or -: stdin)",
                                   "同一错误的样例行或模板（省略或 -：标准输入）")),
              {"--id", &options_->id,
               say("The record's id (default: from the message)", "记录的 id（默认根据报错生成）"),
               "DOMAIN/SLUG"}}}};
  }

  [[nodiscard]] Commands outcome_commands() const {
    const auto result = [this](const char* name, bool& flag, std::string help) {
      return OptionSpec{
          .name = name, .target = &flag, .help = std::move(help), .group = say("Result", "结果")};
    };
    return {{"report",
             run_report,
             say("Say whether a fix worked", "反馈某个修复是否有效"),
             "errkb report myapp/queue-full restart --worked --env myapp=2.4",
             {record_id(),
              required({"FIX", &options_->fix,
                        say("The id of a workaround or dead end", "修复或无效做法的 id")}),
              result("--worked", options_->worked, say("It cured the error", "它解决了问题")),
              result("--failed", options_->did_not_work, say("It did not", "它没有解决问题")),
              environment()}},
            {"outcomes",
             run_outcomes,
             say("List the reported outcomes", "列出反馈的结果"),
             "errkb outcomes myapp/queue-full",
             {operand("ID", say("A record's id (default: all)", "记录的 id（默认：全部）"))}},
            {"withdraw",
             run_withdraw,
             say("Take an outcome back", "撤回一条结果"),
             "errkb withdraw 5f2c9e0a41d7b36c8e90aa13",
             {required(operand("OUTCOME", say("Its id, from report or outcomes",
                                              "结果的 id，见 report 或 outcomes 的输出")))}}};
  }

  [[nodiscard]] Commands editor_commands() const {
    return {{"lsp",
             run_lsp,
             say("Run the language server, for an editor", "运行语言服务器，供编辑器使用"),
             "errkb lsp --limit 500",
             {number("--limit", options_->limit, {1, 100'000},
                     say("The most lines to mark in a document (default: 200)",
                         "每个文档最多标出的行数（默认 200）")),
              environment(),
              rules(),
              {"--stdio", &options_->stdio,
               say("Changes nothing; some editors pass it", "不起作用；有些编辑器会传入此选项")}}}};
  }

  [[nodiscard]] Commands service_commands() const {
    return {{"serve",
             run_serve,
             say("Answer over HTTP, and offer a page for browsers",
                 "通过 HTTP 提供服务，并提供网页界面"),
             "errkb serve --port 8377\n  curl --data-binary @job.tar.gz "
             "http://127.0.0.1:8377/v1/diagnose",
             {number("--port", options_->port, {0, 65535},
                     say("The port (default: 8377; 0: any free one)",
                         "端口（默认 8377；0 表示任选一个空闲端口）")),
              {"--host", &options_->host,
               say("The address (default: 127.0.0.1; any other needs a token)",
                   "监听地址（默认 127.0.0.1；其他地址需要令牌）"),
               "IP"},
              {"--token-file", &options_->token_file,
               say("Holds the token that clients must send (default: $ERRKB_TOKEN)",
                   "存放客户端必须携带的令牌（默认：$ERRKB_TOKEN）"),
               "FILE"},
              rules(),
              number("--max-body", options_->max_body_mib, {1, 65536},
                     say("The largest body, as it is sent (default: 64)",
                         "请求体的大小上限，按发送的字节计（默认 64）"),
                     "MIB"),
              number("--max-requests", options_->max_requests, {1, 65536},
                     say("The most requests under way at once (default: 128)",
                         "同时处理的请求数上限（默认 128）")),
              number("--timeout", options_->timeout_s, {1, 86400},
                     say("For a request to arrive, and again for its work (default: 30)",
                         "接收请求和处理请求各自的时限（默认 30）"),
                     "SECONDS"),
              number("-j,--threads", options_->threads, {0, 256},
                     say("Threads (default: one for each core, from 4 to 16)",
                         "线程数（默认每个核心一个，最少 4 个，最多 16 个）"))}}};
  }

  [[nodiscard]] Commands shell_commands() const {
    OptionSpec shell = required(operand("SHELL", say("bash, zsh or fish", "bash、zsh 或 fish")));
    shell.choices = {"bash", "zsh", "fish"};
    return {{"completion",
             run_completion,
             say("Print the completion script for a shell", "输出 shell 的补全脚本"),
             "errkb completion fish > ~/.config/fish/completions/errkb.fish",
             {shell}}};
  }

  Session* session_;
  Options* options_;
};

}  // namespace

std::vector<CommandSpec> command_table(Session& session) { return Table(session).all(); }

}  // namespace errkb::cli
