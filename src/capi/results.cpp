#include "capi/results.hpp"

#include <deque>
#include <nlohmann/json.hpp>

#include "capi/boundary.hpp"
#include "diagnose/recurrence.hpp"

using namespace errkb;
using namespace errkb::capi;

namespace {

std::vector<errkb_fix> view_fixes(const std::vector<model::AdvisedFix>& fixes) {
  std::vector<errkb_fix> views;
  views.reserve(fixes.size());
  for (const model::AdvisedFix& fix : fixes) {
    views.push_back({.id = fix.id.c_str(),
                     .action = fix.action.c_str(),
                     .detail = fix.detail.c_str(),
                     .condition = fix.condition.c_str(),
                     .risk = fix.risk.c_str(),
                     .kind = static_cast<errkb_fix_kind>(fix.kind),
                     .rate = fix.rate.value,
                     .reports = fix.rate.reports,
                     .rate_low = fix.rate.low,
                     .rate_high = fix.rate.high,
                     .applies = fix.applies == model::Truth::yes ? 1 : 0,
                     .how_to_tell = fix.how_to_tell.c_str()});
  }
  return views;
}

}  // namespace

namespace errkb::capi {

// NOLINTNEXTLINE(misc-use-internal-linkage): errkb_report, which is public, holds it.
struct MatchView : errkb_match {
  MatchView(const model::Match& match, model::Language language)
      : errkb_match{.hit = &hit_view,
                    .count = match.count,
                    .signature = match.advice.signature.c_str(),
                    .root_cause = match.advice.root_cause.c_str(),
                    .general = match.advice.record->outline.general ? 1 : 0,
                    .workaround_count = match.advice.workarounds.size(),
                    .dead_end_count = match.advice.dead_ends.size(),
                    .outside_versions = match.advice.outside_versions ? 1 : 0},
        hit_view(match.hit, match.advice.record->outline,
                 [&match, language] { return report_of(match, language); }),
        workarounds(view_fixes(match.advice.workarounds)),
        dead_ends(view_fixes(match.advice.dead_ends)) {}

  HitView hit_view;
  std::vector<errkb_fix> workarounds;
  std::vector<errkb_fix> dead_ends;
};

}  // namespace errkb::capi

namespace {

const HitView& view_of(const errkb_hit* hit) { return *static_cast<const HitView*>(hit); }
const MatchView& view_of(const errkb_match* match) { return *static_cast<const MatchView*>(match); }

template <class Write>
const char* text_of(LazyJson& json, const Write& write) noexcept {
  const auto write_once = [&] {
    const std::scoped_lock lock(json.mutex);
    if (json.text.empty()) json.text = write();
  };
  return guarded(nullptr, write_once) == ERRKB_OK ? json.text.c_str() : nullptr;
}

}  // namespace

struct errkb_report {
  model::Report report;
  std::deque<MatchView> matches = {};
  std::vector<std::string> problems = {};
  mutable LazyJson json = {};
};

HitView::HitView(const model::Hit& hit, const model::Outline& outline,
                 std::function<model::Report()> explanation)
    : errkb_hit{.id = outline.id.c_str(),
                .severity = static_cast<errkb_severity>(ERRKB_SEVERITY_ERROR -
                                                        static_cast<int>(outline.severity)),
                .file = hit.file.empty() ? nullptr : hit.file.c_str(),
                .line = hit.line,
                .time = nullptr,
                .text = hit.text.c_str(),
                .span_begin = hit.span.begin,
                .span_end = hit.span.end,
                .byte_offset = hit.byte_offset,
                .byte_length = hit.byte_length,
                .capture_count = hit.captures.size()},
      source(&hit),
      record(&outline),
      explain(std::move(explanation)),
      time_text(to_text(hit.time)) {
  if (!time_text.empty()) time = time_text.c_str();
}

model::Report errkb::capi::report_of(model::Match match, model::Language language) {
  model::Report report;
  report.language = language;
  report.matches.push_back(std::move(match));
  return report;
}

errkb_report* errkb::capi::new_report(model::Report report) {
  auto made = std::make_unique<errkb_report>();
  made->report = std::move(report);
  for (const model::Match& match : made->report.matches) {
    made->matches.emplace_back(match, made->report.language);
  }
  for (const model::Problem& problem : made->report.problems) {
    made->problems.push_back(model::describe(problem, made->report.language));
  }
  return made.release();
}

const char* errkb_hit_capture_name(const errkb_hit* hit, size_t index) {
  return hit != nullptr && index < hit->capture_count
             ? view_of(hit).source->captures[index].first.c_str()
             : nullptr;
}

const char* errkb_hit_capture_value(const errkb_hit* hit, size_t index) {
  return hit != nullptr && index < hit->capture_count
             ? view_of(hit).source->captures[index].second.c_str()
             : nullptr;
}

const char* errkb_hit_json(const errkb_hit* hit) {
  if (hit == nullptr) return nullptr;
  const HitView& view = view_of(hit);
  return text_of(view.json, [&] { return json_line(*view.source, *view.record); });
}

errkb_status errkb_hit_explain(const errkb_hit* hit, errkb_report** report, errkb_error** error) {
  const auto explain = [&] { *report = new_report(view_of(&required(hit, "hit")).explain()); };
  return guarded(error, explain, report);
}

size_t errkb_report_match_count(const errkb_report* report) {
  return report == nullptr ? 0 : report->matches.size();
}

const errkb_match* errkb_report_match(const errkb_report* report, size_t index) {
  return index < errkb_report_match_count(report) ? &report->matches[index] : nullptr;
}

const errkb_fix* errkb_match_workaround(const errkb_match* match, size_t index) {
  return match != nullptr && index < match->workaround_count ? &view_of(match).workarounds[index]
                                                             : nullptr;
}

const errkb_fix* errkb_match_dead_end(const errkb_match* match, size_t index) {
  return match != nullptr && index < match->dead_end_count ? &view_of(match).dead_ends[index]
                                                           : nullptr;
}

size_t errkb_report_problem_count(const errkb_report* report) {
  return report == nullptr ? 0 : report->report.problems.size();
}

const char* errkb_report_problem(const errkb_report* report, size_t index) {
  return index < errkb_report_problem_count(report) ? report->problems[index].c_str() : nullptr;
}

const char* errkb_report_json(const errkb_report* report) {
  return report == nullptr
             ? nullptr
             : text_of(report->json, [&] { return model::dump(to_json(report->report)); });
}

errkb_status errkb_reports_recurring(const errkb_report* const* reports, size_t count, char** json,
                                     errkb_error** error) {
  const auto compare = [&] {
    std::vector<const model::Verdict*> verdicts;
    for (const errkb_report* report : required_list(reports, count, "reports")) {
      const auto& verdict = required(report, "reports").report.verdict;
      if (!verdict) {
        refuse(model::say("report {} is not of a diagnosis", "第 {} 个报告不是诊断结果",
                          verdicts.size()));
      }
      verdicts.push_back(&*verdict);
    }
    *json = new_string(model::dump(diagnose::recurrences_in(verdicts)));
  };
  return guarded(error, compare, json);
}

void errkb_report_free(errkb_report* report) { delete report; }
