#include "match/finder.hpp"

#include <algorithm>
#include <utility>

#include "model/ascii.hpp"
#include "text/byte_search.hpp"

namespace errkb::match {
namespace {

constexpr std::size_t excerpt_context_bytes = 200;

bool is_separator(char byte) { return byte == ',' || byte == ';' || byte == '&'; }

/// Whether the text from here on can be read without what precedes it, as a value cannot.
bool starts_clause(std::string_view text, std::size_t at) {
  if (at == 0 || is_separator(text[at - 1])) return true;
  if (text[at - 1] != ' ' || !model::is_word(text[at])) return false;
  constexpr std::size_t longest_word = 32;
  std::string_view word = text.substr(0, at - 1);
  word.remove_prefix(word.size() - std::min(word.size(), longest_word));
  word.remove_prefix(word.rfind(' ') + 1);
  const std::string folded = model::lower_case(word);
  return !word.empty() &&
         std::ranges::all_of(word, [](char byte) { return model::is_word(byte); }) &&
         folded != "bearer" && folded != "basic" && folded != "token";
}

/// Of a window, only the surroundings of the match are worth keeping. They are cut where no secret
/// is parted from what tells it.
model::Span excerpt_around(std::string_view text, model::Span span) {
  std::size_t begin = span.begin - std::min(span.begin, excerpt_context_bytes);
  while (begin < span.begin && !starts_clause(text, begin)) ++begin;
  std::size_t end = std::min(span.end + excerpt_context_bytes, text.size());
  while (end > span.end && end < text.size() && text[end] != ' ' && !is_separator(text[end])) --end;
  return {begin, end};
}

model::Hit make_hit(const text::Block& block, const Sighting& sighting, pattern::Found found) {
  const auto [begin, end] = sighting.segment;
  const std::string_view text = block.text().substr(begin, end - begin);
  const model::Span shown =
      block.is_window() ? excerpt_around(text, found.span) : model::Span{0, text.size()};
  const auto [byte_offset, byte_length] =
      block.origin_of({begin + found.span.begin, begin + found.span.end});
  return {.record = sighting.record,
          .file = {},
          .line = sighting.line,
          .text = std::string(text.substr(shown.begin, shown.end - shown.begin)),
          .span = {found.span.begin - shown.begin, found.span.end - shown.begin},
          .byte_offset = byte_offset,
          .byte_length = byte_length,
          .captures = std::move(found.captures)};
}

/// Where several patterns of a record match, the most exact gives the span and all give captures.
void merge(model::Hit& kept, model::Hit other) {
  if (other.fixed_bytes > kept.fixed_bytes) std::swap(kept, other);
  for (auto& capture : other.captures) {
    if (model::find_capture(kept.captures, capture.first) == nullptr) {
      kept.captures.push_back(std::move(capture));
    }
  }
}

}  // namespace

Finder::Finder(const Matcher& matcher, Interest interest)
    : matcher_(&matcher), search_(matcher, interest), patterns_(matcher.entries().size()) {
  progress_.hit_line.resize(matcher.record_count());
  progress_.gave_up_line.resize(matcher.entries().size());
}

void Finder::start_input() { progress_.lines_before = progress_.last_line; }

void Finder::tentatively(const std::function<void()>& search) {
  Progress before = progress_;
  search();
  progress_ = std::move(before);
}

/// An entry without a pattern has no filter, so it is never a candidate.
const pattern::Pattern& Finder::pattern_of(std::uint32_t entry) {
  if (patterns_[entry] == nullptr) patterns_[entry] = matcher_->entries()[entry].pattern();
  return *patterns_[entry];
}

std::span<const Sighting> Finder::find(const text::Block& block, const GaveUp& on_gave_up) {
  candidates_ = search_.run(block.text());
  sightings_.clear();
  const model::Span owned = block.owned();
  std::uint64_t line = block.first_line();
  model::Span segment;
  pattern::Alphabet alphabet{};
  for (std::uint32_t index = 0; index < candidates_.size(); ++index) {
    const Candidate& candidate = candidates_[index];
    const std::string_view text =
        block.text().substr(candidate.begin, candidate.end - candidate.begin);
    if (candidate.end != segment.end) {
      line +=
          text::count_line_feeds(block.text().substr(segment.end, candidate.begin - segment.end));
      segment = {candidate.begin, candidate.end};
      alphabet = pattern::alphabet_of(text);
    }
    const std::uint64_t line_key = progress_.last_line = progress_.lines_before + line;
    if (owned.begin > text.size() || progress_.hit_line[candidate.record] == line_key ||
        (block.is_window() && progress_.gave_up_line[candidate.entry] == line_key)) {
      continue;
    }
    model::Span span;
    const pattern::Result result =
        pattern_of(candidate.entry).locate(text, alphabet, owned.begin, span);
    if (result == pattern::Result::gave_up) {
      // It would spend as long on each further window of the line.
      if (block.is_window()) progress_.gave_up_line[candidate.entry] = line_key;
      on_gave_up(candidate.record, line);
    }
    if (result != pattern::Result::match || span.begin >= owned.end) continue;
    progress_.hit_line[candidate.record] = line_key;
    sightings_.push_back({segment, line, candidate.record, index});
  }
  return sightings_;
}

model::Hit Finder::hit_of(const text::Block& block, const Sighting& sighting) {
  const auto [begin, end] = sighting.segment;
  const std::string_view text = block.text().substr(begin, end - begin);
  const pattern::Alphabet alphabet = pattern::alphabet_of(text);
  model::Hit kept;
  for (const Candidate& candidate : candidates_.subspan(sighting.candidate)) {
    if (candidate.begin != begin || candidate.record != sighting.record) break;
    const pattern::Pattern& pattern = pattern_of(candidate.entry);
    pattern::Found found;
    if (pattern.search(text, alphabet, block.owned().begin, found) != pattern::Result::match ||
        found.span.begin >= block.owned().end) {
      continue;
    }
    folded_.assign(text.substr(found.span.begin, found.span.end - found.span.begin));
    model::Hit hit = make_hit(block, sighting, std::move(found));
    hit.fixed_bytes = pattern.fixed_bytes_in(folded_.text());
    if (kept.line == 0) {
      kept = std::move(hit);
    } else {
      merge(kept, std::move(hit));
    }
  }
  return kept;
}

}  // namespace errkb::match
