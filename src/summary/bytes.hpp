// Tests of single bytes, and runs of bytes that pass them, for reading the words of a line.
#pragma once

#include <algorithm>
#include <string_view>

#include "model/ascii.hpp"

namespace errkb::summary {

// Objects, since an overloaded function cannot be passed as a test.
inline constexpr auto is_digit = [](char byte) { return model::is_digit(byte); };
inline constexpr auto is_letter = [](char byte) { return model::is_letter(byte); };
inline constexpr auto is_word = [](char byte) { return model::is_word(byte); };

constexpr bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
constexpr bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
constexpr bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }
constexpr bool is_beyond_ascii(char byte) { return static_cast<unsigned char>(byte) > 0x7f; }
constexpr char folded(char byte) { return is_upper(byte) ? static_cast<char>(byte | 0x20) : byte; }

constexpr bool equals_folded(std::string_view text, std::string_view lower) {
  return std::ranges::equal(text, lower, {}, folded);
}

/// A space outside the text, on either side, so that its ends need no case of their own.
constexpr char byte_at(std::string_view text, std::size_t at) {
  return at < text.size() ? text[at] : ' ';
}

/// Unrolled, so that a literal `bytes` becomes a few comparisons.
[[gnu::always_inline]] constexpr bool is_among(char byte, std::string_view bytes) {
  bool is_found = false;
#pragma GCC unroll 16
  for (const char other : bytes) is_found = is_found || byte == other;
  return is_found;
}

[[gnu::always_inline]] constexpr bool starts_with_any(std::string_view text, auto... starts) {
  return ((byte_at(text, 0) == starts[0] && text.starts_with(starts)) || ...);
}

[[gnu::always_inline]] constexpr bool ends_with_any(std::string_view text, auto... ends) {
  return (text.ends_with(ends) || ...);
}

/// The end of the run of bytes that starts at `at` and satisfies `belongs`.
constexpr std::size_t run_end(std::string_view text, std::size_t at, auto belongs) {
  while (at < text.size() && belongs(text[at])) ++at;
  return at;
}

/// The start of the run of bytes that ends at `at` and satisfies `belongs`.
constexpr std::size_t run_begin(std::string_view text, std::size_t at, auto belongs) {
  while (at > 0 && belongs(text[at - 1])) --at;
  return at;
}

}  // namespace errkb::summary
