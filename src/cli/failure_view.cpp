#include "cli/failure_view.hpp"

#include <nlohmann/json.hpp>

#include "cli/advice_view.hpp"
#include "cli/layout.hpp"
#include "cli/page.hpp"
#include "cli/scanning.hpp"
#include "cli/verdict_view.hpp"

namespace errkb::cli {
namespace {

constexpr std::size_t matches_listed = 5;

std::string headline(const Session& session, const Ending& ending) {
  const std::string name = printable(session.options.operands.front());
  if (ending.signal == 0) {
    return session.say("{} failed with exit status {}", "{} 运行失败，退出码为 {}", name,
                       ending.status);
  }
  return session.say("{} was killed by {}", "{} 被信号 {} 终止", name, signal_name(ending.signal)) +
         (ending.dumped_core ? session.say(" (core dumped)", "（已生成核心转储）") : "");
}

void print_json(Session& session, const Ending& ending, const Json& findings) {
  Json document{{"command", session.options.operands},
                {"exit_status", ending.status},
                {"signal", ending.signal == 0 ? Json() : Json(signal_name(ending.signal))},
                {"signal_match", nullptr},
                {"verdict", nullptr},
                {"matches", Json::array()},
                {"warnings", Json::array()}};
  if (!findings.is_null()) document.update(findings);
  for (Json& warning : document["warnings"]) {
    warning = {{"file", nullptr},  {"line", nullptr},  {"record", nullptr},
               {"field", nullptr}, {"cause", warning}, {"message", warning}};
  }
  session.print_if_json(document.dump(-1, ' ', true, Json::error_handler_t::replace));
}

std::string place_of(const Json& item) {
  return "  " + text_at(item, "file") + ":" + item["line"].dump() + "  ";
}

/// The known errors on other lines than the root's.
void print_others(Session& session, const std::string& heading, const Json& matches,
                  const Json& root) {
  Page page(session.terminal);
  std::size_t count = 0;
  for (const Json& match : matches) {
    if (!root.is_null() && (match["id"] == root["id"] || place_of(match) == place_of(root))) {
      continue;
    }
    if (++count == 1) page.heading(heading);
    if (count <= matches_listed || session.options.all) {
      page.row("  " + printable(text_at(match, "id")) + place_of(match), text_at(match, "text"),
               Style::faint);
    }
  }
  if (count > matches_listed && !session.options.all) {
    page.paragraph("  ", session.say("and {} more", "另有 {} 条", count - matches_listed));
  }
}

void print_findings(Session& session, const Ending& ending, const Json& findings) {
  const Json& verdict = findings["verdict"];
  const bool is_unread = print_problems(session, verdict);
  if (!verdict["root"].is_null() && (verdict["read"]["ranks"] > 1 || !verdict["nodes"].empty())) {
    print_verdict(session, verdict);
    return;
  }
  // A program aborts because of the error that it has printed. Other signals strike unannounced.
  const bool ended_itself =
      ending.signal == 0 || (ending.signal == SIGABRT && !ending.was_passed_on);
  const bool has_root = ended_itself && !verdict["root"].is_null();
  const Json& cause = has_root ? verdict["root"] : findings["signal_match"];
  const bool is_known = !cause.is_null() && !cause["id"].is_null();
  Page page(session.terminal);
  if (is_known) {
    print_matches(session, Json::array({cause}), 1);
  } else if (has_root) {
    page.paragraph("", session.say("Not known: no record matches this error.",
                                   "原因未知：没有记录匹配这条错误。"));
    page.row(place_of(cause), text_at(cause, "text"));
  } else if (is_unread) {
    page.paragraph("", session.say("Not known: not all of its output could be read.",
                                   "原因未知：部分输出无法读取。"));
  } else {
    page.paragraph("", session.say("Not known: nothing in its output shows why.",
                                   "原因未知：输出中看不出失败的原因。"));
  }
  print_others(session,
               has_root && is_known ? session.say("Also in its output", "输出中还有")
                                    : session.say("Also in its output, and maybe unrelated",
                                                  "输出中还有（未必相关）"),
               findings["matches"], cause);
}

}  // namespace

bool needs_no_cause(const Ending& ending) {
  return ending.was_interrupted || ending.signal == SIGPIPE;
}

void print_failure(Session& session, const Ending& ending, const Json& findings) {
  if (session.options.json) {
    print_json(session, ending, findings);
    return;
  }
  session.terminal.warn(headline(session, ending));
  if (findings.is_null()) return;
  for (const Json& warning : findings["warnings"]) {
    session.terminal.warn(warning.get<std::string>());
  }
  if (findings.contains("verdict")) {
    print_findings(session, ending, findings);
  }
}

}  // namespace errkb::cli
