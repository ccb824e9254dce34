// The commands over archives of logs: scan, merge and learn.

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/advice_view.hpp"
#include "cli/commands.hpp"
#include "cli/layout.hpp"
#include "cli/own_output.hpp"
#include "cli/page.hpp"
#include "cli/scanning.hpp"
#include "cli/summary_view.hpp"

namespace errkb::cli {
namespace {

constexpr std::size_t scan_matches_in_full = 3;
constexpr std::size_t shortest_hit_text = 60;
constexpr std::size_t longest_hit_text = 400;
constexpr int gate_failed = 1;

/// Nothing for text.
std::optional<errkb_format> format_of(const Options& options) {
  static const std::map<std::string, errkb_format> formats{{"jsonl", ERRKB_FORMAT_JSONL},
                                                           {"csv", ERRKB_FORMAT_CSV},
                                                           {"sarif", ERRKB_FORMAT_SARIF},
                                                           {"html", ERRKB_FORMAT_HTML}};
  const auto format = formats.find(options.format);
  return format == formats.end() ? std::nullopt : std::optional(format->second);
}

/// Lets each option bring with it those that it implies.
void settle(Session& session) {
  Options& options = session.options;
  if (options.format != "text") options.json = false;  // The format is the more exact wish.
  options.summary = options.summary || options.format == "html" || !options.baseline.empty();
  options.redact = options.redact || (options.format == "html" && !options.no_redact);
  options.no_unknown = options.no_unknown || !options.summary;
  if (!options.fail_on.empty() &&
      severity_named(options.fail_on) < severity_named(options.severity)) {
    options.severity = options.fail_on;
  }
  if (options.summary && options.format == "sarif") {
    throw std::invalid_argument(
        session.say("SARIF lists every hit, so it goes with neither --summary nor --baseline",
                    "SARIF 会列出每处命中，因此不能与 --summary 或 --baseline 同用"));
  }
  if (options.operands.empty()) options.operands.emplace_back("-");
  // Or `| head` would pass the gate.
  if (!options.fail_on.empty() && !options.follow) session.terminal.outlive_reader();
}

void print_hit(Terminal& out, const errkb_hit& hit) {
  const std::string place = fmt::format("{}:{}:", printable(hit.file), hit.line);
  const std::string id = "[" + printable(hit.id) + "]";
  const std::size_t taken = std::min(out.columns(), width_of(place) + width_of(id) + 2);
  const std::size_t room = std::clamp(out.columns() - taken, shortest_hit_text, longest_hit_text);
  out.write(fmt::format("{} {} {}\n", out.styled(Style::faint, place), out.styled(Style::bold, id),
                        highlighted_line(out, hit.text, hit.span_begin, hit.span_end, room)));
}

/// With a baseline, only what is new or growing counts.
bool fails_gate(const Options& options, const Json& report) {
  const Json baseline = report.value("baseline", Json());
  const auto has_changed = [&](const Json& record) {
    return std::ranges::any_of(std::array{"new", "growing"}, [&](const char* kind) {
      return std::any_of(baseline[kind].begin(), baseline[kind].end(), [&](const Json& change) {
        return change.value("id", Json()) == record["id"];
      });
    });
  };
  const Json& records = report[report.contains("signatures") ? "signatures" : "matches"];
  return std::any_of(records.begin(), records.end(), [&](const Json& record) {
    return severity_named(record["severity"]) >= severity_named(options.fail_on) &&
           (baseline.is_null() || has_changed(record));
  });
}

/// Prints the report's problems and warnings, and returns the exit status.
int conclude(Session& session, const errkb_report& handle, const Json& report) {
  const bool has_problems = print_problems(session, report);
  // Following has no other end.
  if (is_interrupted() && report["partial"] == true && !session.options.follow) {
    session.terminal.warn(session.say("interrupted: the output is partial", "已中断：输出不完整"));
    return interrupted;
  }
  if (report["partial"] == true && !session.options.follow) {
    session.terminal.warn(session.say("a merged scan was interrupted: the output is partial",
                                      "合并的扫描中有一次被中断：输出不完整"));
  }
  if (has_problems) return failed;
  if (!session.options.fail_on.empty()) {
    return fails_gate(session.options, report) ? gate_failed : 0;
  }
  return errkb_report_match_count(&handle) == 0 ? nothing_found : found;
}

int finish_summary(Session& session, Scan& scan) {
  const Owned<errkb_report> handle = scan.finish();
  const std::string json = json_text_of(*handle);
  const Json summary = Json::parse(json);
  if (const std::optional<errkb_format> format = format_of(session.options)) {
    session.terminal.write(session.text(errkb_render, json.c_str(), *format, session.language()));
  } else if (!session.print_if_json(json)) {
    print_summary(session, summary);
  }
  return conclude(session, *handle, summary);
}

/// Each followed file stays open.
void raise_open_file_limit() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

void read_operands(Session& session, Scan& scan) {
  const std::vector<std::string>& paths = session.options.operands;
  scan.scanner();  // Until it is ready there is nothing to save, so Ctrl-C may end the program.
  catch_interrupts();
  if (!session.options.follow || paths == std::vector<std::string>{"-"}) {
    scan.feed(paths);
    return;
  }
  for (const std::string& path : paths) {
    if (::access(path.c_str(), R_OK) == 0) continue;
    session.terminal.warn(session.say("{}: {}; waiting for it", "{}：{}；等待中", printable(path),
                                      std::generic_category().message(errno)));
  }
  raise_open_file_limit();
  scan.follow(paths);
}

int list_hits(Session& session) {
  Terminal& out = session.terminal;
  const Options& options = session.options;
  Scan::Plan plan{.mode = ERRKB_MODE_SUMMARY, .output = format_of(options)};
  if (!plan.output && !options.follow) plan.mode = ERRKB_MODE_SCAN;
  // Written with the first hit, so that a failure before it has stdout to itself.
  std::string opening = R"({"hits":[)";
  if (options.json) {
    plan.on_hit = [&](const errkb_hit& hit) {
      const char* json = errkb_hit_json(&hit);
      if (json == nullptr) throw std::bad_alloc();
      out.write(opening.empty() ? "," : std::exchange(opening, {}));
      out.write(json);
    };
  } else if (!plan.output) {
    plan.on_hit = [&out](const errkb_hit& hit) { print_hit(out, hit); };
  }
  Scan scan(session, plan);
  read_operands(session, scan);
  const Owned<errkb_report> handle = scan.finish();
  std::string json = json_text_of(*handle);
  const Json report = Json::parse(json);
  if (options.follow) {
    // Following gives a summary, which was not asked for. ASCII keeps controls escaped.
    Json ending;
    for (const char* key : {"problems", "warnings", "partial"}) ending[key] = report[key];
    json = ending.dump(-1, ' ', true);
  }
  if (!session.print_if_json(opening + "]," + json.substr(1)) && plan.mode == ERRKB_MODE_SCAN) {
    if (!report["matches"].empty()) {
      out.write("\n");
      print_matches(session, report["matches"], scan_matches_in_full);
    } else if (report["problems"].empty()) {
      out.warn(session.say("no known errors found", "未发现已知错误"));
    }
  }
  return conclude(session, *handle, report);
}

void print_learned(Session& session, const Json& result) {
  session.terminal.write(session.say(
      "Logs read: {}. With known errors: {} new, {} learned before. Edges above chance: {}.\n",
      "读取日志 {} 份。含已知错误的：新增 {} 份，此前已学过 {} 份。显著高于偶然的边：{} 条。\n",
      result["logs"].dump(), result["logs_added"].dump(), result["logs_known"].dump(),
      result["edges"].size()));
  for (const Json& edge : result["edges"]) {
    Page(session.terminal)
        .paragraph("  ",
                   session.say("{} -> {}: {} of {} times, within {} lines",
                               "{0} -> {1}：{3} 次中有 {2} 次，相隔不超过 {4} 行",
                               text_at(edge, "from"), text_at(edge, "to"), edge["count"].dump(),
                               edge["out_of"].dump(), edge["within_lines"].dump()));
  }
}

}  // namespace

int run_scan(Session& session) {
  settle(session);
  if (const auto output = glob_of_own_output(session.options.operands)) {
    session.options.exclude.push_back(*output);
  }
  if (!session.options.summary) return list_hits(session);
  Scan scan(session, {.mode = ERRKB_MODE_SUMMARY});
  read_operands(session, scan);
  return finish_summary(session, scan);
}

int run_merge(Session& session) {
  session.options.summary = true;
  settle(session);
  Scan scan(session, {.mode = ERRKB_MODE_SUMMARY});
  for (const std::string& path : session.options.operands) {
    std::string piped;
    if (path == "-") session.read_stdin([&](std::string_view bytes) { piped += bytes; });
    const errkb_source source{path.c_str(), path == "-" ? piped.data() : nullptr, piped.size()};
    session.call(errkb_scanner_add_summary, scan.scanner(), &source);
  }
  return finish_summary(session, scan);
}

int run_learn(Session& session) {
  const Owned<errkb_db> db = session.open_db();
  std::vector<std::string> paths = session.options.operands;
  if (session.options.forget) {
    const std::string json = session.text(errkb_db_forget, db.get());
    if (!session.print_if_json(json)) {
      session.terminal.write(session.say("Logs forgotten: {}.\n", "已忘记 {} 份日志。\n",
                                         Json::parse(json)["logs_forgotten"].dump()));
    }
    return found;
  }
  if (paths.empty()) {
    throw std::invalid_argument(
        session.say("learn needs a PATH, or --forget", "learn 需要 PATH 或 --forget"));
  }
  std::ranges::replace(paths, std::string("-"), std::string("/dev/stdin"));
  const Scan scan(session, {.mode = ERRKB_MODE_SUMMARY});
  catch_interrupts();
  const Owned<char> json = session.make(errkb_string_free, errkb_db_learn, db.get(),
                                        pointers_to(paths).data(), paths.size(), &scan.options());
  session.terminal.show_status({});
  if (!json) {
    session.terminal.warn(
        session.say("interrupted: nothing was learned", "已中断：未保存任何学习结果"));
    return interrupted;
  }
  const Json result = Json::parse(json.get());
  if (!session.print_if_json(json.get())) print_learned(session, result);
  return print_problems(session, result) ? failed : found;
}

}  // namespace errkb::cli
