// The commands about a failed job: diagnose and runbook.

#include <map>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/page.hpp"
#include "cli/scanning.hpp"
#include "cli/verdict_view.hpp"

namespace errkb::cli {
namespace {

int status_of_recovery(const Json& verdict) {
  static const std::map<std::string, int> statuses{
      {"retry", 10}, {"retry_elsewhere", 11}, {"fix_first", 12}, {"unknown", 13}};
  if (!verdict["recovery"].is_null()) return statuses.at(verdict["recovery"]);
  // A scheduler must not take logs that say nothing for a success.
  return verdict["terminal_state"] == "succeeded" ? found : statuses.at("unknown");
}

int diagnose_each(Session& session, Scan& scan) {
  std::vector<Owned<errkb_report>> reports;
  std::vector<const errkb_report*> pointers;
  Json jobs = Json::array();
  bool has_problems = false;
  for (const std::string& path : session.options.operands) {
    scan.feed({path});
    pointers.push_back(reports.emplace_back(scan.finish()).get());
    jobs.push_back({{"path", path}});
    jobs.back().update(Json::parse(json_text_of(*pointers.back())));
    has_problems = print_problems(session, jobs.back()) || has_problems;
  }
  const Json recurring =
      Json::parse(session.text(errkb_reports_recurring, pointers.data(), pointers.size()));
  const Json all = {{"jobs", jobs}, {"recurring", recurring}};
  if (!session.print_if_json(all.dump(-1, ' ', true, Json::error_handler_t::replace))) {
    print_jobs(session, jobs, recurring);
  }
  return has_problems ? failed : found;
}

}  // namespace

int run_diagnose(Session& session) {
  Scan scan(session, {.mode = ERRKB_MODE_DIAGNOSE});
  if (session.options.operands.empty()) session.options.operands.emplace_back("-");
  if (session.options.each) return diagnose_each(session, scan);
  scan.feed(session.options.operands);
  const std::string json = json_text_of(*scan.finish());
  const Json verdict = Json::parse(json);
  const bool read_nothing = verdict["read"]["files"] == 0 && !verdict["problems"].empty();
  if (!session.print_if_json(json) && !read_nothing) print_verdict(session, verdict);
  if (print_problems(session, verdict)) return failed;
  return session.options.exit_code ? status_of_recovery(verdict) : found;
}

int run_runbook(Session& session) {
  const std::vector<std::string>& names = session.options.operands;
  const std::string json =
      session.text(errkb_db_runbook, session.open_db().get(),
                   names.empty() ? nullptr : names.front().c_str(), session.language());
  if (session.print_if_json(json)) return found;
  const Json result = Json::parse(json);
  if (!names.empty()) {
    print_runbook(session, result);
    return found;
  }
  for (const Json& runbook : result["runbooks"]) {
    Page(session.terminal)
        .row(fmt::format("{:<16}", text_at(runbook, "name")), text_at(runbook, "title"));
  }
  return found;
}

}  // namespace errkb::cli
