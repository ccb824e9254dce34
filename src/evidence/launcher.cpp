#include "evidence/launcher.hpp"

#include <array>

namespace errkb::evidence {
namespace {

using pattern::Pattern;

/// By their names, and by the words that a shell or srun has for them. The numbers are Linux's.
int signal_named(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, int>, 18> signals{{{"SIGHUP", 1},
                                                                      {"Hangup", 1},
                                                                      {"SIGINT", 2},
                                                                      {"Interrupt", 2},
                                                                      {"SIGILL", 4},
                                                                      {"Illegal", 4},
                                                                      {"SIGABRT", 6},
                                                                      {"Aborted", 6},
                                                                      {"SIGBUS", 7},
                                                                      {"Bus", 7},
                                                                      {"SIGFPE", 8},
                                                                      {"Floating", 8},
                                                                      {"SIGKILL", 9},
                                                                      {"Killed", 9},
                                                                      {"SIGSEGV", 11},
                                                                      {"Segmentation", 11},
                                                                      {"SIGTERM", 15},
                                                                      {"Terminated", 15}}};
  for (const auto& [word, number] : signals) {
    if (name == word) return number;
  }
  return leading_number(name);
}

Worker worker_in(const Fields& fields) {
  return {fields.number("rank"), fields.number("local"), fields.number("task"),
          fields.number("pid"), fields.text("host")};
}

LauncherLine exit_in(const Fields& fields, Worker worker) {
  return {.workers = {std::move(worker)},
          .exit_code = fields.number("code"),
          .signal = signal_named(fields.text("signal"))};
}

std::optional<LauncherLine> read_srun(std::string_view body) {
  static const Pattern ended(R"(srun: error: (?P<host>[\w.-]+): tasks? (?P<tasks>[\d,-]+): )"
                             R"((?:Exited with exit code (?P<code>\d+)|(?P<signal>\w+)))");
  const Fields fields(ended, body);
  if (!fields) return {};
  LauncherLine line = exit_in(fields, {});
  if (fields.text("signal") == "Out") line.signal = signal_named("SIGKILL");
  line.workers.clear();
  constexpr std::size_t most_tasks_of_node = 4096;
  for (const int task : numbers_in(fields.text("tasks"), most_tasks_of_node)) {
    line.workers.push_back({.task = task, .host = fields.text("host")});
  }
  return line;
}

std::optional<LauncherLine> read_exit(std::string_view body) {
  static const std::array<Pattern, 5> exits{
      Pattern(
          R"((?:^[EW]\d{4} \S+ +(?P<agent>\d+) .*)?failed \(exitcode: (?:-(?P<signal>\d+)|(?P<code>\d+))\) )"
          R"(local.rank: (?P<local>\d+) \(pid: (?P<pid>\d+)\))"),
      Pattern(R"(Signal (?P<signal>\d+) \(\w+\) received by PID (?P<pid>\d+))"),
      Pattern(R"(noticed that process rank (?P<task>\d+) with PID \d+ on node (?P<host>[\w.-]+) )"
              R"(exited on(?: signal (?P<signal>\d+))?)"),
      Pattern(
          R"(process (?P<local>\d+) terminated with (?:signal (?P<signal>\w+)|exit code (?P<code>\d+)))"),
      Pattern(R"(exits with return code = (?:-(?P<signal>\d+)|(?P<code>\d+)))")};
  for (const Pattern& form : exits) {
    if (const Fields fields(form, body); fields) {
      LauncherLine line = exit_in(fields, worker_in(fields));
      line.agent = fields.number("agent");
      return line;
    }
  }
  return read_srun(body);
}

}  // namespace

std::optional<LauncherLine> LauncherReader::read_summary(std::string_view body) {
  static const Pattern host(R"(^\s*host\s*: (?P<host>[\w.-]+)\s*$)");
  static const Pattern rank(R"(^\s*rank\s*:? ?(?P<rank>\d+) \(local.rank: (?P<local>\d+)\))");
  static const Pattern code(
      R"(exitcode\s*: (?:-(?P<signal>\d+)|(?P<code>\d+)) \(pid: (?P<pid>\d+)\))");
  static const Pattern opening(R"(^\s*(?:\[\d+\]:|-{20,}|={20,})\s*$)");
  if (opening.matches(body)) {
    in_summary_ = !contains(body, "====");
    block_ = {};
    quoted_.reset();
    return LauncherLine();
  }
  if (const Fields fields(host, body); fields) {
    block_.host = fields.text("host");
    return LauncherLine();
  }
  const Fields ranks(rank, body);
  if (ranks) {
    block_.rank = ranks.number("rank");
    block_.local_rank = ranks.number("local");
  }
  if (const Fields fields(code, body); fields) {
    block_.pid = fields.number("pid");
    quoted_ = block_;
    return exit_in(fields, block_);
  }
  return ranks ? std::optional(LauncherLine()) : std::nullopt;
}

std::optional<LauncherLine> LauncherReader::read(std::string_view body) {
  static const Pattern closing(
      R"(Sending process (?P<pid>\d+) closing signal|Terminating process (?P<other>\d+) via signal)");
  static const Pattern spawned(R"(-- Process (?P<local>\d+) terminated with the following error)");
  const std::string_view text = model::trimmed(body);
  if (text == "Failures:" || text.starts_with("Root Cause (first observed failure)")) {
    in_summary_ = true;
    return LauncherLine();
  }
  if (in_summary_) {
    if (auto line = read_summary(body)) return line;
  }
  if (const Fields fields(closing, body); fields) {
    const int pid = std::max(fields.number("pid"), fields.number("other"));
    return LauncherLine{.workers = {{.pid = pid}}, .closes = true};
  }
  if (const Fields fields(spawned, body); fields) {
    quoted_ = worker_in(fields);
    return LauncherLine();
  }
  if (contains(body, "will restart worker group")) return LauncherLine{.restarts = true};
  return read_exit(body);
}

int world_size_in(std::string_view folded) {
  for (const std::string_view label : {"world_size", "world size"}) {
    const std::size_t at = folded.find(label);
    if (at == std::string_view::npos) continue;
    const std::string_view rest = folded.substr(at + label.size());
    return leading_number(rest.substr(std::min(rest.find_first_not_of(" =:'\""), rest.size())));
  }
  const std::size_t rank = folded.rfind("rank ");
  if (rank == std::string_view::npos) return none;
  const std::size_t after = folded.find_first_not_of("0123456789", rank + 5);
  const bool has_total = after != std::string_view::npos && after > rank + 5 &&
                         folded.substr(after).starts_with(" of ");
  return has_total ? leading_number(folded.substr(after + 4)) : none;
}

std::string node_list_in(std::string_view body) {
  static const Pattern list(
      R"((?:^|\s)(?:SLURM_(?:JOB_)?)?NODELIST(?:=|: +)["']?(?P<list>[a-z][\w.,\[\]-]*))");
  return Fields(list, body).text("list");
}

}  // namespace errkb::evidence
