// The commands that keep track of which fixes worked.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/layout.hpp"
#include "cli/page.hpp"

namespace errkb::cli {

int run_report(Session& session) {
  const Options& options = session.options;
  const std::vector<const char*> environment = pointers_to(options.environment);
  const std::string json = session.text(
      errkb_db_add_outcome, session.open_db().get(), options.operands.front().c_str(),
      options.fix.c_str(), options.worked ? 1 : 0, environment.data(), environment.size());
  if (session.print_if_json(json)) return found;
  const Json outcome = Json::parse(json);
  session.terminal.write(session.say("Noted. {}: {}.\nTo undo: errkb withdraw {}\n",
                                     "已记录。{}：{}。\n如需撤回：errkb withdraw {}\n",
                                     printable(options.fix), rate_in_words(session, outcome),
                                     text_at(outcome, "outcome")));
  return found;
}

int run_withdraw(Session& session) {
  const std::string& id = session.options.operands.front();
  session.call(errkb_db_withdraw_outcome, session.open_db().get(), id.c_str());
  if (!session.print_if_json(Json{{"outcome", printable(id)}, {"withdrawn", true}}.dump())) {
    session.terminal.write(session.say("Withdrew {}.\n", "已撤回 {}。\n", printable(id)));
  }
  return found;
}

int run_outcomes(Session& session) {
  const std::string text = session.text(errkb_db_export_outcomes, session.open_db().get(),
                                        session.joined_operands("").c_str());
  const std::vector<std::string_view> lines = lines_of(text);
  const int status = lines.empty() ? nothing_found : found;
  if (session.print_if_json(fmt::format(R"({{"outcomes":[{}]}})", fmt::join(lines, ",")))) {
    return status;
  }
  for (const std::string_view line : lines) {
    const Json outcome = Json::parse(line);
    std::string row = fmt::format(
        "{}  {}  {}  {} {}", text_at(outcome, "outcome"), text_at(outcome, "time"),
        outcome["worked"] == true ? session.say("worked", "有效") : session.say("failed", "无效"),
        text_at(outcome, "record"), text_at(outcome, "fix"));
    for (const auto& [name, value] : outcome["environment"].items()) {
      row += fmt::format("  {}={}", name, value.get<std::string>());
    }
    if (outcome["withdrawn"] == true) row += session.say("  (withdrawn)", "  （已撤回）");
    session.terminal.write(printable(row) + "\n");
  }
  return status;
}

}  // namespace errkb::cli
