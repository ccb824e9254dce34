#include "engine/line_search.hpp"

#include <algorithm>

#include "summary/line_shape.hpp"
#include "summary/summary.hpp"
#include "text/byte_search.hpp"

namespace errkb::engine {
namespace {

using model::Severity;

constexpr std::size_t longest_unknown_sample = 1000;

match::Interest interest_of(const LineSearch::Options& options) {
  if (options.mode != ScanMode::summary) return {options.mode == ScanMode::lookup, Severity::info};
  // A line that a warning knows is not unknown, even where warnings are not shown.
  return {false, options.wants_unknown ? std::max(options.least_severity, Severity::warning)
                                       : options.least_severity};
}

/// Between words where it can be, since half a secret might not be known for one.
std::string_view clipped(std::string_view text, std::size_t most) {
  if (text.size() <= most) return text;
  if (const std::size_t space = text.find_last_of(" ,;&", most);
      space != std::string_view::npos && space > 0) {
    return text.substr(0, space);
  }
  while ((static_cast<unsigned char>(text[most]) & 0xc0U) == 0x80) --most;
  return text.substr(0, most);
}

}  // namespace

std::size_t Harvest::weight() const {
  std::size_t total = sizeof(Harvest) + texts.capacity() + (marks.capacity() * sizeof(Mark)) +
                      (unknown.capacity() * sizeof(UnknownLine));
  for (const model::Hit& hit : hits) total += (2 * sizeof hit) + (2 * hit.text.size());
  return total;
}

LineSearch::LineSearch(const CompiledKnowledge& compiled, const Options& options)
    : compiled_(&compiled),
      options_(options),
      finder_(compiled.matcher, interest_of(options)),
      needs_(compiled.matcher.record_count()) {
  if (options.wants_unknown) error_finder_.emplace();
  severities_.reserve(needs_.size());
  for (std::uint32_t record = 0; record < needs_.size(); ++record) {
    severities_.push_back(compiled.matcher.record(record).severity);
  }
}

void LineSearch::start(const std::shared_ptr<const Log>& log) {
  finder_.start_input();
  memory_.clock = {};
  memory_.settled_line = 0;
  if (std::exchange(log_, log) != log) memory_.samples.assign(needs_.size(), 0);
}

void LineSearch::tentatively(const std::function<void()>& step) {
  Memory before = memory_;
  finder_.tentatively(step);
  memory_ = std::move(before);
}

bool LineSearch::needs_only_last_hit(std::uint32_t record) {
  if (severities_[record] != Severity::info || is_shown(record)) return false;
  if (needs_[record] == Need::undecided) {
    const auto whole = compiled_->knowledge.record(compiled_->matcher.record(record).id);
    needs_[record] = whole->reveals.empty() ? Need::last_hit : Need::every_hit;
  }
  return needs_[record] == Need::last_hit;
}

/// Of a run of context such as training steps, advice goes by just the last line of each kind.
void LineSearch::drop_stale_context() {
  std::vector<std::uint32_t> later;
  auto kept = sightings_.rbegin();
  for (auto first = kept; first != sightings_.rend();) {
    const auto last = std::find_if(first, sightings_.rend(), [&](const match::Sighting& other) {
      return other.segment != first->segment;
    });
    const bool is_context = std::all_of(first, last, [this](const match::Sighting& one) {
      return needs_only_last_hit(one.record);
    });
    if (!is_context) later.clear();
    for (; first != last; ++first) {
      if (std::ranges::find(later, first->record) != later.end()) continue;
      if (is_context) later.push_back(first->record);
      *kept++ = *first;
    }
  }
  sightings_.erase(sightings_.begin(), kept.base());
}

void LineSearch::take(const text::Block& block, const match::Sighting& sighting, Harvest& harvest) {
  const std::uint32_t record = sighting.record;
  if (severities_[record] != Severity::info) memory_.settled_line = sighting.line;
  const model::LogTime time = options_.mode != ScanMode::lookup && is_shown(record)
                                  ? memory_.clock.at(sighting.segment.end)
                                  : model::LogTime();
  if (options_.mode == ScanMode::summary) {
    if (!is_shown(record)) return;
    harvest.marks.push_back({sighting.line - line_shift_, time, record});
    if (!options_.wants_all_hits) {
      if (memory_.samples[record] == summary::RecordCount::most_samples) return;
      ++memory_.samples[record];
    }
  }
  if (std::exchange(last_segment_end_, sighting.segment.end) != sighting.segment.end) {
    harvest.segment_starts.push_back(harvest.hits.size());
  }
  model::Hit& hit = harvest.hits.emplace_back(finder_.hit_of(block, sighting));
  hit.line -= line_shift_;
  hit.time = time;
}

/// A wrapped line is judged whole: it is known if any part is, and its level stands for its
/// message.
std::optional<model::Span> LineSearch::message_to_show(const text::Block& block,
                                                       model::Span segment) const {
  const auto wrapped = block.wrapped();
  const auto line = std::ranges::lower_bound(wrapped, segment.end, {},
                                             [](const auto& one) { return one.text.end; });
  if (line == wrapped.end() || line->text.begin > segment.begin) return segment;
  for (auto other = std::ranges::lower_bound(sightings_, line->text.begin, {},
                                             [](const auto& one) { return one.segment.begin; });
       other != sightings_.end() && other->segment.end <= line->text.end; ++other) {
    if (severities_[other->record] != Severity::info) return std::nullopt;
  }
  if (!line->has_remainder || segment.end < line->text.end) return segment;
  const model::Span message{line->text.begin, text::segment_end(block.text(), line->text.begin)};
  return message.end > message.begin ? message : segment;
}

void LineSearch::take_unknown(const text::Block& block, model::Span segment, std::uint64_t line,
                              Harvest& harvest) {
  if (std::exchange(memory_.settled_line, line) == line) return;
  const std::optional<model::Span> shown = message_to_show(block, segment);
  if (!shown) return;
  const std::string_view text = block.text().substr(shown->begin, shown->end - shown->begin);
  const std::size_t begin = harvest.texts.size();
  summary::append_shape(text, harvest.texts);
  const std::size_t middle = harvest.texts.size();
  harvest.texts += clipped(text, longest_unknown_sample);
  harvest.unknown.push_back({line - line_shift_,
                             memory_.clock.at(segment.end),
                             {begin, middle},
                             {middle, harvest.texts.size()}});
}

void LineSearch::search(const text::Block& block, Harvest& harvest) {
  // Unsigned arithmetic wraps, so a shift in either direction comes out right.
  line_shift_ = block.first_line() - 1 - harvest.line_feeds;
  const auto found = finder_.find(block, [&](std::uint32_t record, std::uint64_t line) {
    if (std::ranges::find(harvest.gave_up, record, &Harvest::Mark::record) ==
        harvest.gave_up.end()) {
      harvest.gave_up.push_back({line - line_shift_, {}, record});
    }
  });
  sightings_.assign(found.begin(), found.end());
  if (options_.mode != ScanMode::summary) drop_stale_context();
  error_lines_.clear();
  if (error_finder_ && block.owned().begin == 0) error_finder_->find(block.text(), error_lines_);

  last_segment_end_ = 0;
  memory_.clock.start_block(block, log_->modified_s ? *log_->modified_s : seconds_now());
  auto next = sightings_.begin();
  std::uint64_t line = block.first_line();
  std::size_t counted = 0;
  for (const model::Span segment : error_lines_) {
    for (; next != sightings_.end() && next->segment.begin <= segment.begin; ++next) {
      take(block, *next, harvest);
      line = next->line;
      counted = next->segment.begin;
    }
    line += text::count_line_feeds(block.text().substr(counted, segment.begin - counted));
    counted = segment.begin;
    take_unknown(block, segment, line, harvest);
  }
  for (; next != sightings_.end(); ++next) take(block, *next, harvest);

  if (options_.mode != ScanMode::lookup) harvest.last_time = memory_.clock.end_block();
  if (harvest.foreign_line == 0 && block.foreign_line() != 0) {
    harvest.foreign_line = block.foreign_line() - line_shift_;
  }
  harvest.line_feeds += block.line_feeds();
  if (!block.text().empty()) harvest.ends_within_line = !block.text().ends_with('\n');
}

}  // namespace errkb::engine
