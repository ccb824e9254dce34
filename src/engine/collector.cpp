#include "engine/collector.hpp"

#include <algorithm>

#include "engine/search.hpp"
#include "summary/redaction.hpp"

namespace errkb::engine {
namespace {

using model::say;

constexpr std::size_t most_problems = 10'000;

}  // namespace

Collector::Collector(const CompiledKnowledge& compiled, const Options& options)
    : compiled_(&compiled),
      options_(&options),
      findings_(compiled),
      summariser_(compiled, options.search.wants_unknown),
      paste_(compiled.matcher) {}

/// Gives the harvest the log's own name, lines and times.
void Collector::place(const Log& log, OpenLog& open, Harvest& harvest) {
  const auto shift = [&](auto& item) {
    item.line += open.place.line_feeds;
    item.time = item.time.or_else(open.place.last_time);
  };
  std::ranges::for_each(harvest.hits, shift);
  std::ranges::for_each(harvest.marks, shift);
  std::ranges::for_each(harvest.unknown, shift);
  for (model::Hit& hit : harvest.hits) hit.file = log.name;
  for (const Harvest::Mark& mark : harvest.gave_up) {
    const std::string& id = compiled_->matcher.record(mark.record).id;
    warnings_.try_emplace(
        "record " + id,
        say("a pattern reached its step limit, so hits of this record may be missing from here on",
            "某个模式达到了步数上限，此处及之后可能漏掉该记录的命中"),
        log.name, mark.line + open.place.line_feeds, id);
  }
  if (harvest.foreign_line != 0 && warnings_.size() < most_problems) {
    warnings_.try_emplace(
        "file " + log.name,
        say("UTF-16 and 8-bit text are mixed from here on, so errors may be missed",
            "从这里起混有 UTF-16 和 8 位编码的文本，可能漏掉错误"),
        log.name, harvest.foreign_line + open.place.line_feeds);
  }
  open.place.advance({harvest.line_feeds, harvest.last_time, harvest.ends_within_line});
}

void Collector::take_segment(std::span<model::Hit> hits, const evidence::TracebackLine& traceback,
                             const OpenLog& open, const Announce& announce) {
  // A program's source may quote any message without that error having happened.
  if (traceback.kind == evidence::TracebackLine::Kind::source) return;
  if (options_->redact) std::ranges::for_each(hits, [](model::Hit& hit) { summary::redact(hit); });
  const bool is_summary = options_->search.mode == ScanMode::summary;
  if (is_summary && hits.size() == 1) {
    announce(hits.front());
    return;
  }
  std::vector<std::pair<rank::Standing, const model::Hit*>> ranked;
  ranked.reserve(hits.size());
  for (const model::Hit& hit : hits) {
    if (!is_summary) findings_.observe(hit);
    const model::Outline& record = compiled_->matcher.record(hit.record);
    if (record.severity <= options_->search.least_severity) {
      ranked.emplace_back(rank::standing_of(hit, record, open.number, traceback), &hit);
    }
  }
  std::ranges::sort(ranked);
  for (const auto& [standing, hit] : ranked) {
    const auto covers = [&, own = hit](const model::Hit& other) {
      return rank::is_covered(*own, compiled_->matcher.record(own->record), other,
                              compiled_->matcher.record(other.record));
    };
    if (!is_summary && !(standing.general && std::ranges::any_of(hits, covers))) {
      findings_.count(*hit, standing);
    }
    if (announce) announce(*hit);
  }
}

Collector::OpenLog& Collector::open_log(const std::shared_ptr<const Log>& log) {
  const auto [entry, is_first] = open_logs_.try_emplace(log);
  if (is_first) entry->second.number = ++logs_opened_;
  return entry->second;
}

Paste::Take Collector::taker_for(const std::shared_ptr<const Log>& log, const Announce& announce) {
  return [this, &log, &announce](std::span<model::Hit> hits,
                                 const evidence::TracebackLine& traceback) {
    for (model::Hit& hit : hits) hit.file = log->name;
    take_segment(hits, traceback, open_log(log), announce);
  };
}

void Collector::take_paste(const std::shared_ptr<const Log>& log, const text::Block& block,
                           Harvest& harvest, const Announce& announce) {
  place(*log, open_log(log), harvest);
  paste_.read(block, harvest.hits, taker_for(log, announce));
}

void Collector::end_paste(const std::shared_ptr<const Log>& log, const Announce& announce) {
  paste_.end_input(taker_for(log, announce));
}

void Collector::take(const std::shared_ptr<const Log>& log, Harvest& harvest,
                     const Announce& announce) {
  OpenLog& open = open_log(log);
  place(*log, open, harvest);
  if (options_->search.mode == ScanMode::summary) {
    summariser_.take(*log, harvest, open.counts);
    if (!announce) return;
  }
  std::vector<std::size_t>& starts = harvest.segment_starts;
  starts.push_back(harvest.hits.size());
  for (std::size_t index = 1; index < starts.size(); ++index) {
    take_segment(std::span(harvest.hits).first(starts[index]).subspan(starts[index - 1]), {}, open,
                 announce);
  }
}

void Collector::end_log(const std::shared_ptr<const Log>& log) {
  end_paste(log, {});
  const OpenLog& open = open_logs_[log];
  summariser_.end_log(*log, open.counts, open.place.lines());
  findings_.end_input();
  open_logs_.erase(log);
}

void Collector::add_problem(model::Problem problem) {
  if (problems_.size() < most_problems) {
    problems_.push_back(std::move(problem));
  } else {
    ++problems_left_out_;
  }
}

void Collector::add_summary(summary::SavedSummary saved) {
  summariser_.add(saved.summary);
  for (model::Problem& problem : saved.problems) add_problem(std::move(problem));
  for (const model::Problem& warning : saved.warnings) {
    warnings_.try_emplace(
        warning.record.empty() ? "file " + warning.file : "record " + warning.record, warning);
  }
  has_partial_summary_ = has_partial_summary_ || saved.partial;
}

summary::SavedSummary Collector::release(LogPlace& place) {
  if (!open_logs_.empty()) place = open_logs_.begin()->second.place;
  summary::SavedSummary found{summariser_.release(), std::move(problems_), {}};
  for (auto& [subject, warning] : warnings_) found.warnings.push_back(std::move(warning));
  return found;
}

void Collector::add_stretch(const std::shared_ptr<const Log>& log, summary::SavedSummary found,
                            const Summariser::LogCounts& counts, const LogPlace& length) {
  OpenLog& open = open_logs_[log];
  found.summary.shift(open.place.line_feeds, open.place.last_time);
  for (model::Problem& warning : found.warnings) warning.line += open.place.line_feeds;
  for (const auto& [record, count] : counts) open.counts[record] += count;
  open.place.advance(length);
  add_summary(std::move(found));
}

model::Match Collector::explain(const model::Hit& hit) const {
  return findings_.explain_now(hit, options_->circumstances);
}

void Collector::warn_of_unmet_fixes(model::Report& report) const {
  for (const std::string& fix : options_->circumstances.tried) {
    const auto has_fix = [&](const model::Match& match) {
      return std::ranges::count(match.advice.tried, fix) > 0;
    };
    if (report.matches.empty() || std::ranges::any_of(report.matches, has_fix)) continue;
    report.warnings.push_back(
        {say("no record found here has the fix \"{}\"", "这里找到的记录都没有修复“{}”", fix)});
  }
}

model::Report Collector::report(bool partial) {
  while (!open_logs_.empty()) end_log(std::shared_ptr(open_logs_.begin()->first));
  const Circumstances& circumstances = options_->circumstances;
  model::Report report;
  report.language = circumstances.language;
  report.partial = partial || has_partial_summary_;
  report.problems = problems_;
  if (problems_left_out_ > 0) {
    report.problems.push_back(
        {say("{} more inputs could not be read", "另有 {} 个输入无法读取", problems_left_out_)});
  }
  if (options_->search.mode == ScanMode::summary) {
    summariser_.conclude(report, circumstances, options_->redact, options_->baseline.get());
  } else {
    report.matches = findings_.matches(circumstances);
  }
  if (report.matches.empty() && options_->with_similar) {
    report.similar = similar_records(compiled_->knowledge, paste_.last_lines(), report.language);
  }
  for (const auto& [subject, warning] : warnings_) report.warnings.push_back(warning);
  warn_of_unmet_fixes(report);
  compiled_->add_troubles(report.problems, report.warnings);
  warn_of_settings(circumstances.environment, report.warnings);
  return report;
}

}  // namespace errkb::engine
