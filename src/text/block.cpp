#include "text/block.hpp"

#include "text/byte_search.hpp"
#include "text/lane_search.hpp"
#include "text/wrapping.hpp"

namespace errkb::text {
namespace {

/// The start of the next segment that may need rewriting, else the size.
std::size_t next_to_rewrite(std::string_view raw, std::size_t from, Form form) {
  if (form != Form::lines && form != Form::plain_piece) {
    return lanes::find(raw, from,
                       [](lanes::Bytes each) { return (each != '\r') & (each != '\n'); });
  }
  const std::size_t at = find_notable_byte(raw, from);
  return at < raw.size() ? segment_begin(raw, at) : at;
}

}  // namespace

Block::Block(const Encoding& encoding)
    : wide_cleaner_(encoding), unwrapper_(encoding.unit_bytes == 1 ? encoding : Encoding{}) {}

std::size_t Block::assign(std::string_view raw, std::uint64_t first_line, std::uint64_t byte_offset,
                          Form form, Ending ending) {
  form_ = form;
  first_line_ = first_line;
  byte_offset_ = byte_offset;
  foreign_line_ = 0;
  owned_ = {0, std::string_view::npos};
  is_window_ = false;
  if (!is_wide()) return rewrite_narrow(raw, ending);
  rewrite_wide(raw);
  const std::size_t taken = rewrite_narrow(wide_.text(), ending);
  return taken == wide_.text().size() ? raw.size() : wide_.raw_start(taken);
}

void Block::note_if_foreign(std::string_view segment, std::string_view text_before) {
  if (foreign_line_ == 0 && is_foreign_to(wide_cleaner_.encoding(), segment)) {
    foreign_line_ = first_line_ + count_line_feeds(text_before);
  }
}

std::size_t Block::rewrite_narrow(std::string_view raw, Ending ending) {
  using Outcome = Unwrapper::Outcome;
  narrow_.start(raw);
  wrapped_.clear();
  times_.clear();
  time_ends_.clear();
  std::size_t begin = next_to_rewrite(raw, 0, form_);
  while (begin < raw.size()) {
    const bool may_wait = ending == Ending::open || (ending == Ending::full && begin > 0);
    const Unwrapper::Line line = unwrapper_.read({raw.substr(begin)}, form_, may_wait);
    if (line.outcome == Outcome::unfinished) break;
    const model::Span stretch{begin, begin + line.raw_bytes};
    if (line.outcome == Outcome::cleaned) {
      narrow_.replace(stretch, line.text.bytes);
      note_if_foreign(raw.substr(begin, line.raw_bytes), narrow_.text());
    } else if (line.outcome == Outcome::unwrapped) {
      wrapped_.push_back({narrow_.replace(stretch, line.text.bytes), {}, line.has_remainder});
      if (line.joined_lines > 0) narrow_.end_with(line.joined_lines, '\n');
      times_ += line.time;
      time_ends_.push_back(times_.size());
    }
    begin = next_to_rewrite(raw, stretch.end, form_);
  }
  narrow_.finish(begin);
  line_feeds_ = count_line_feeds(narrow_.text());
  // Only now have the times stopped moving.
  for (std::size_t index = 0, at = 0; index < wrapped_.size(); at = time_ends_[index++]) {
    wrapped_[index].time = std::string_view(times_).substr(at, time_ends_[index] - at);
  }
  return begin;
}

TracedView Block::transcode(TracedView segment) const {
  transcoded_.clear();
  wide_cleaner_.append_cleaned(segment, transcoded_);
  return transcoded_.view();
}

void Block::rewrite_wide(std::string_view raw) {
  const Encoding& encoding = wide_cleaner_.encoding();
  wide_.start(raw);
  std::size_t begin = 0;
  const auto rewrite_up_to = [&](std::size_t end, std::size_t next) {
    const std::string_view segment = raw.substr(begin, end - begin);
    wide_.replace({begin, next}, transcode({segment}).bytes);
    note_if_foreign(segment, wide_.text());
    begin = next;
  };
  for (std::size_t at = 0; at + encoding.unit_bytes <= raw.size(); at += encoding.unit_bytes) {
    const char32_t unit = encoding.unit_at(raw, at);
    if (unit != U'\n' && unit != U'\r') continue;
    rewrite_up_to(at, at + encoding.unit_bytes);
    wide_.end_with(1, static_cast<char>(unit));
  }
  rewrite_up_to(raw.size(), raw.size());
  wide_.finish(raw.size());
}

RewrittenText::Retrace Block::retrace_wide() const {
  return [this](TracedView raw) {
    const Encoding& encoding = wide_cleaner_.encoding();
    const std::size_t size = raw.bytes.size();
    const bool has_whole_units = size > 0 && size % encoding.unit_bytes == 0;
    const char32_t last =
        has_whole_units ? encoding.unit_at(raw.bytes, size - encoding.unit_bytes) : 0;
    if (last == U'\n' || last == U'\r') raw.bytes.remove_suffix(encoding.unit_bytes);
    return transcode(raw);
  };
}

RewrittenText::Retrace Block::retrace_narrow() const {
  return [this](TracedView raw) { return unwrapper_.read(raw, form_, false).text; };
}

void Block::restrict_to(model::Span owned_raw) {
  // A window is one segment, even where a line break was written as \u000a.
  if (!wrapped_.empty()) narrow_.join_segments();
  const std::string_view all = text();
  const auto text_offset = [&](std::size_t offset) {
    if (offset == 0 || offset == std::string_view::npos) return offset;
    if (is_wide()) offset = wide_.text_offset(offset, retrace_wide());
    offset = narrow_.text_offset(offset, retrace_narrow());
    while (offset < all.size() && (static_cast<unsigned char>(all[offset]) & 0xc0U) == 0x80) {
      ++offset;
    }
    return offset;
  };
  owned_ = {text_offset(owned_raw.begin), text_offset(owned_raw.end)};
  is_window_ = true;
}

std::pair<std::uint64_t, std::uint64_t> Block::origin_of(model::Span span) const {
  span = narrow_.raw_span(span, retrace_narrow());
  if (is_wide()) span = wide_.raw_span(span, retrace_wide());
  return {byte_offset_ + span.begin, span.end - span.begin};
}

}  // namespace errkb::text
