#include "engine/paste.hpp"

#include <algorithm>
#include <utility>

#include "text/byte_search.hpp"

namespace errkb::engine {
namespace {

constexpr std::size_t lines_kept = 40;
constexpr std::size_t longest_line_kept = 1000;
constexpr std::size_t most_lines_held = 200;
/// More than this is a log rather than a paste, and is read as fast as one.
constexpr std::uint64_t mended_bytes = std::uint64_t{128} * 1024;

}  // namespace

void Paste::read(const text::Block& block, std::span<model::Hit> hits, const Take& take) {
  if (block.is_window()) {
    release(take);
    if (std::exchange(last_number_, block.first_line()) != block.first_line()) ++place_;
    if (!hits.empty()) take(hits, {.chain_line = place_});
    return;
  }
  const std::string_view text = block.text();
  std::uint64_t number = block.first_line();
  auto next = hits.begin();
  auto wrapped = block.wrapped().begin();
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = text::segment_end(text, begin);
    if (const std::string_view segment = text.substr(begin, end - begin); !segment.empty()) {
      const auto first = next;
      while (next != hits.end() && next->line == number && next->text == segment) ++next;
      while (wrapped != block.wrapped().end() && wrapped->text.end <= begin) ++wrapped;
      const bool is_in_envelope = wrapped != block.wrapped().end() && wrapped->text.begin <= begin;
      hold_or_pass(block, {begin, end}, number, is_in_envelope, {first, next}, take);
    }
    if (text.substr(end).starts_with('\n') && number++ > last_number_) release(take);
  }
}

void Paste::hold_or_pass(const text::Block& block, model::Span segment, std::uint64_t number,
                         bool is_in_envelope, std::span<model::Hit> hits, const Take& take) {
  const std::uint64_t lines_on = number - std::exchange(last_number_, number);
  const bool is_as_printed = is_in_envelope || lines_on == 0;
  if (!is_past_mending_ && !is_as_printed) {
    is_past_mending_ = block.origin_of({segment.begin, segment.begin}).first >= mended_bytes;
  }
  const bool may_mend = !is_past_mending_ && !is_as_printed;
  if (!may_mend || lines_on > 1 || held_.size() == most_lines_held) release(take);
  if (may_mend) {
    hold(block, segment, number, hits);
  } else {
    if (lines_on > 0 || !is_in_envelope) ++place_;
    pass(block.text().substr(segment.begin, segment.end - segment.begin), hits, take);
  }
}

void Paste::hold(const text::Block& block, model::Span segment, std::uint64_t number,
                 std::span<model::Hit> hits) {
  const auto origin_at = [&](std::size_t at) {
    const auto [offset, length] = block.origin_of({at, at + 1});
    return text::Origin{static_cast<std::uint32_t>(offset),
                        static_cast<std::uint32_t>(offset + length)};
  };
  Held& line = held_.emplace_back(
      Held{number,
           std::string(block.text().substr(segment.begin, segment.end - segment.begin)),
           origin_at(segment.begin).begin,
           {},
           Hits(std::move_iterator(hits.begin()), std::move_iterator(hits.end()))});
  if (block.is_verbatim()) return;
  for (std::size_t at = segment.begin; at < segment.end; ++at) {
    line.origins.push_back(origin_at(at));
  }
}

void Paste::release(const Take& take) {
  if (held_.empty()) return;
  // Taken first, since `take` may throw to stop the scan.
  std::vector<Held> held = std::exchange(held_, {});
  if (held.size() == 1 && !text::may_have_marks(held.front().text)) {
    ++place_;
    pass(held.front().text, held.front().hits, take);
    return;
  }
  std::vector<PastedLine> lines;
  for (Held& line : held) {
    for (auto at = static_cast<std::uint32_t>(line.origins.size()); at < line.text.size(); ++at) {
      line.origins.push_back({line.byte_offset + at, line.byte_offset + at + 1});
    }
    lines.push_back({line.number, {}, std::move(line.hits)});
    lines.back().text.append({line.text, line.origins.data()});
  }
  if (!reader_) reader_ = std::make_shared<PasteReader>(*matcher_);
  for (Reading& reading : reader_->read(std::move(lines), tracebacks_, effort_)) {
    ++place_;
    pass(reading.text, reading.hits, take);
  }
}

void Paste::pass(std::string_view text, std::span<model::Hit> hits, const Take& take) {
  evidence::TracebackLine traceback = tracebacks_.read(text, place_);
  if (traceback.chain_line == 0) traceback.chain_line = place_;
  if (traceback.kind != evidence::TracebackLine::Kind::source && !text.empty()) {
    std::string kept;
    if (last_lines_.size() == lines_kept) {
      kept = std::move(last_lines_.front());  // Its memory serves again.
      last_lines_.pop_front();
    }
    last_lines_.push_back(std::move(kept.assign(text.substr(0, longest_line_kept))));
  }
  if (!hits.empty()) take(hits, traceback);
}

void Paste::end_input(const Take& take) {
  release(take);
  tracebacks_ = {};
  place_ = last_number_ = 0;
  effort_ = 0;
  is_past_mending_ = false;
}

}  // namespace errkb::engine
