#include "lsp/document.hpp"

#include <algorithm>

namespace errkb::lsp {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

}  // namespace

Document::Document(std::string_view text, Counting counting) : counting_(counting) {
  // Room to grow, so that the first line appended does not move all the others.
  text_.reserve(text.size() + (text.size() / 2));
  replace({0, 0}, text);
  line_starts_.reserve(line_starts_.size() + (line_starts_.size() / 2));
}

std::size_t Document::replace(Span span, std::string_view text) {
  const std::string_view old = this->text().substr(span.begin, span.end - span.begin);
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(old, text).in1 - old.begin());
  if (same == old.size() && same == text.size()) return text_.size();
  const std::size_t begin = span.begin + same;
  text.remove_prefix(same);
  text_.replace(begin, span.end - begin, text);

  const std::size_t end = begin + text.size();
  std::vector<std::size_t> added;
  for (std::size_t offset = std::max<std::size_t>(begin, 1); offset <= end; ++offset) {
    if (starts_line(offset)) added.push_back(offset);
  }
  const auto first = std::lower_bound(line_starts_.begin() + 1, line_starts_.end(), begin);
  const auto last = std::upper_bound(first, line_starts_.end(), span.end);
  std::for_each(last, line_starts_.end(), [&](std::size_t& start) { start += end - span.end; });
  line_starts_.insert(line_starts_.erase(first, last), added.begin(), added.end());
  return begin;
}

bool Document::starts_line(std::size_t offset) const {
  if (offset == 0 || text_[offset - 1] == '\n') return true;
  return text_[offset - 1] == '\r' && counting_.lone_cr_ends_line && text_[offset] != '\n';
}

Span Document::span_of_line(std::size_t line) const {
  if (line >= line_count()) return {text_.size(), text_.size()};
  if (line + 1 == line_count()) return {line_starts_[line], text_.size()};
  const std::size_t begin = line_starts_[line];
  const std::size_t next = line_starts_[line + 1];
  return {begin, next - (text().substr(begin, next - begin).ends_with("\r\n") ? 2 : 1)};
}

/// A character's units all count at its first byte.
std::size_t Document::units_of(char byte) const {
  if (counting_.encoding == PositionEncoding::utf8) return 1;
  if (continues_character(byte)) return 0;
  const bool is_astral = static_cast<unsigned char>(byte) >= 0xf0;
  return is_astral && counting_.encoding == PositionEncoding::utf16 ? 2 : 1;
}

std::size_t Document::offset_of(Position position) const {
  const Span line = span_of_line(position.line);
  std::size_t offset = line.begin;
  for (std::size_t units = 0; offset < line.end; ++offset) {
    units += units_of(text_[offset]);
    if (units > position.character) break;
  }
  while (offset > line.begin && continues_character(text_[offset])) --offset;
  return offset;
}

Position Document::position_of(std::size_t offset) const {
  const auto start = std::ranges::upper_bound(line_starts_, offset) - 1;
  Position position{static_cast<std::size_t>(start - line_starts_.begin()), 0};
  for (const char byte : text().substr(*start, offset - *start)) {
    position.character += units_of(byte);
  }
  return position;
}

}  // namespace errkb::lsp
