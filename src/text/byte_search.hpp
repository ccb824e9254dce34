// The passes that touch every byte of a log.
#pragma once

#include <string>
#include <string_view>

namespace errkb::text {

std::size_t count_line_feeds(std::string_view bytes);

/// The first NUL, escape or non-ASCII byte at `from` or later, else the size.
std::size_t find_special_byte(std::string_view bytes, std::size_t from);

/// Just past the last CR or LF before `position`, else 0.
std::size_t segment_begin(std::string_view bytes, std::size_t position);

/// The first CR or LF at `position` or later, else the size.
std::size_t segment_end(std::string_view bytes, std::size_t position);

/// The last place with colons three bytes apart, as in a time of day, else npos.
std::size_t find_last_clock(std::string_view bytes);

/// A copy of a line with its ASCII in lower case, to be searched for many short strings.
class FoldedLine {
 public:
  void assign(std::string_view line);
  [[nodiscard]] std::string_view text() const { return {padded_.data(), size_}; }
  /// `word` is in lower case and not empty.
  [[nodiscard]] bool contains(std::string_view word) const;

 private:
  std::string padded_;  // Longer than the line, so that whole vectors can be read.
  std::size_t size_ = 0;
};

}  // namespace errkb::text
