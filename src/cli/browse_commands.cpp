// The commands that read records without a log.
#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "cli/advice_view.hpp"
#include "cli/commands.hpp"
#include "cli/layout.hpp"
#include "cli/page.hpp"

namespace errkb::cli {
namespace {

int print_records(Session& session, const std::string& json) {
  const Json records = Json::parse(json)["records"];
  if (!session.print_if_json(json)) Page(session.terminal).record_table("", records);
  return records.empty() ? nothing_found : found;
}

void print_claim(Session& session, const std::string& text, const Json& claim) {
  Page page(session.terminal);
  page.paragraph("  - ", text);
  std::string standing = claim["verified"] == true ? session.say("verified", "已核实")
                                                   : session.say("not verified", "未核实");
  if (claim.contains("confidence")) {
    standing +=
        session.say(", est. confidence {}%", "，估计置信度 {}%", percent_of(claim["confidence"]));
  }
  page.paragraph("    ",
                 claim["source"].is_null() ? standing : standing + ": " + text_at(claim, "source"),
                 Style::faint);
}

void print_component(Session& session, const Json& component) {
  Page page(session.terminal);
  page.paragraph("", text_at(component, "name"), Style::bold);
  page.paragraph("  ", text_at(component, "summary"));
  page.heading(session.say("Facts", "要点"));
  for (const Json& fact : component["facts"]) print_claim(session, text_at(fact, "text"), fact);
  page.heading(
      session.say("Timeline (~ marks an inferred version)", "版本变化（~ 表示版本号是推断的）"));
  for (const Json& step : component["timeline"]) {
    print_claim(session,
                session.say("{}: {}", "{}：{}", text_at(step, "version"), text_at(step, "change")),
                step);
  }
  page.heading(session.say("Related", "相关组件"));
  page.paragraph(
      "  ",
      fmt::format("{}", fmt::join(component["related"].get<std::vector<std::string>>(), ", ")));
  if (!component["records"].empty()) page.heading(session.say("Records", "记录"));
  page.record_table("  ", component["records"]);
}

}  // namespace

int run_show(Session& session) {
  const char* id = session.options.operands.front().c_str();
  if (session.options.json) {
    session.terminal.write(session.text(errkb_db_export, session.open_db().get(), &id, 1));
  } else {
    print_record(session, Json::parse(session.text(errkb_db_describe, session.open_db().get(), id,
                                                   session.language())));
  }
  return found;
}

int run_list(Session& session) {
  return print_records(session,
                       session.text(errkb_db_list, session.open_db().get(), session.language()));
}

int run_search(Session& session) {
  const int status =
      print_records(session, session.text(errkb_db_search, session.open_db().get(),
                                          session.joined_operands(" ").c_str(),
                                          session.options.limit, session.language()));
  if (status == nothing_found && !session.options.json) {
    session.terminal.warn(session.say("no record has these words", "没有记录包含这些词"));
  }
  return status;
}

int run_graph(Session& session) {
  const std::map<std::string, errkb_graph_format> formats{{"text", ERRKB_GRAPH_TREE},
                                                          {"tree", ERRKB_GRAPH_TREE},
                                                          {"dot", ERRKB_GRAPH_DOT},
                                                          {"mermaid", ERRKB_GRAPH_MERMAID},
                                                          {"svg", ERRKB_GRAPH_SVG}};
  if (session.options.format != "text") session.options.json = false;  // As in scan.
  const std::string text =
      session.text(errkb_db_graph, session.open_db().get(),
                   session.options.operands.front().c_str(), session.options.depth,
                   session.options.json ? ERRKB_GRAPH_JSON : formats.at(session.options.format),
                   session.language());
  if (session.print_if_json(text)) return found;
  for (const std::string_view line : lines_of(text)) session.terminal.write(printable(line) + "\n");
  return found;
}

int run_about(Session& session) {
  const std::string name = session.joined_operands(" ");
  const std::string json = session.text(errkb_db_about, session.open_db().get(),
                                        name.empty() ? nullptr : name.c_str(), session.language());
  if (session.print_if_json(json)) return found;
  Json about = Json::parse(json);
  if (!name.empty()) {
    print_component(session, about);
    return found;
  }
  for (Json& component : about["components"]) component["signature"] = text_at(component, "name");
  Page(session.terminal).record_table("", about["components"]);
  return found;
}

}  // namespace errkb::cli
