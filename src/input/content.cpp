#include "input/content.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>

namespace errkb::input {
namespace {

using namespace std::string_view_literals;

/// Formats whose first bytes may be too few, or too much like text, for counting to tell.
constexpr std::array binary_magics{"\177ELF"sv, "\x89PNG"sv, "\xff\xd8\xff"sv, "GIF87a"sv,
                                   "GIF89a"sv, "%PDF-1."sv, "%PDF-2."sv, "LPKSHHRH"sv,
                                   "\x93NUMPY"sv, "SQLite format 3\0"sv, "\x89HDF"sv, "!<arch>\n"sv,
                                   // Pickles, from protocol 2.
                                   "\x80\x02"sv, "\x80\x03"sv, "\x80\x04"sv, "\x80\x05"sv};

constexpr std::array wide_boms{"\xff\xfe"sv, "\xfe\xff"sv, "\0\0\xfe\xff"sv};

/// Text may have a few odd characters, or one in so many. Random bytes have one in eleven.
constexpr std::size_t few_odd = 3;
constexpr std::size_t characters_per_odd = 20;
constexpr std::size_t least_line_bytes = 16;

bool starts_with_any(std::string_view head, const auto& starts) {
  return std::ranges::any_of(starts, [&](auto start) { return head.starts_with(start); });
}

/// A control character that terminals have no use for. Those from BEL to SI, and ESC, they have.
bool is_odd(unsigned char byte) {
  return byte < '\a' || (byte > 0x0f && byte < ' ' && byte != 0x1b);
}

bool is_narrow_text(std::string_view head) {
  // Nearly every log passes here, in a loop that compilers vectorize.
  unsigned char any_odd = 0;
  for (const unsigned char byte : head) any_odd |= static_cast<unsigned char>(is_odd(byte));
  if (any_odd == 0) return true;

  std::size_t characters = 0;
  std::size_t odd = 0;
  std::uint32_t odd_kinds = 0;
  std::size_t clean_run = 0;
  std::size_t bytes_in_lines = 0;
  unsigned char previous = 0;
  for (const unsigned char byte : head) {
    // A run of NULs counts once.
    if (std::exchange(previous, byte) == 0 && byte == 0) continue;
    ++characters;
    if (is_odd(byte)) {
      ++odd;
      odd_kinds |= 1U << byte;
      clean_run = 0;
    } else if (++clean_run >= least_line_bytes && byte == '\n') {
      bytes_in_lines += std::exchange(clean_run, 0);
    }
  }
  const bool has_only_separators =
      std::popcount(odd_kinds) <= 2 && head.find('\n') != std::string_view::npos;
  return odd <= few_odd || odd * characters_per_odd <= characters || has_only_separators ||
         bytes_in_lines * 2 >= characters;
}

/// Covers about half of the 16-bit values, so that other data soon strays outside.
bool is_common_character(char32_t unit) {
  constexpr std::array<std::pair<char32_t, char32_t>, 8> ranges{{
      {0xa0, 0x6ff},       // Latin to Arabic
      {0x2000, 0x27ff},    // Punctuation and symbols
      {0x3000, 0x30ff},    // CJK punctuation and kana
      {0x4e00, 0x9fff},    // Han
      {0xac00, 0xd7a3},    // Hangul
      {0xd83c, 0xdfff},    // Emoji in UTF-16
      {0xff00, 0xffef},    // Full-width forms
      {0x1f000, 0x1faff},  // Emoji
  }};
  if (unit < 0x80) return !is_odd(static_cast<unsigned char>(unit));
  return std::ranges::any_of(
      ranges, [&](const auto& range) { return unit >= range.first && unit <= range.second; });
}

bool is_wide_text(std::string_view head, std::size_t unit_bytes, bool big_endian) {
  constexpr std::u32string_view breaks = U" \n，。";
  std::size_t characters = 0;
  std::size_t odd = 0;
  bool has_break = false;
  char32_t previous = 0;
  for (std::size_t at = 0; at + unit_bytes <= head.size(); at += unit_bytes) {
    char32_t unit = 0;
    for (std::size_t index = 0; index < unit_bytes; ++index) {
      const char byte = head[at + (big_endian ? index : unit_bytes - 1 - index)];
      unit = (unit << 8U) | static_cast<unsigned char>(byte);
    }
    if (std::exchange(previous, unit) == 0 && unit == 0) continue;
    ++characters;
    odd += is_common_character(unit) ? 0 : 1;
    has_break = has_break || breaks.find(unit) != std::u32string_view::npos;
  }
  return has_break && odd * characters_per_odd <= characters;
}

}  // namespace

bool is_binary(std::string_view head) {
  if (starts_with_any(head, binary_magics)) return true;
  return !starts_with_any(head, wide_boms) && !is_narrow_text(head) &&
         !is_wide_text(head, 2, false) && !is_wide_text(head, 2, true) &&
         !is_wide_text(head, 4, false) && !is_wide_text(head, 4, true);
}

bool starts_with_text_line(std::string_view head) {
  const std::size_t end = head.find('\n');
  if (end == std::string_view::npos) return false;
  if (starts_with_any(head, wide_boms)) return true;
  const std::size_t start = head.find_first_not_of('\0');
  return std::ranges::none_of(head.substr(start, end - start), is_odd) && !is_binary(head);
}

}  // namespace errkb::input
