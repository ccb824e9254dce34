// A fixed list of words, hashed at compile time, to be asked once for each word of a line.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace errkb::summary {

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

/// Ignores the case of ASCII letters. A list with more words than `Slots` does not compile.
template <std::size_t Slots = 128>
class WordSet {
 public:
  /// `words` are in lower case, with one space between them.
  consteval explicit WordSet(std::string_view words) {
    while (!words.empty()) {
      const std::string_view word = words.substr(0, words.find(' '));
      slots_[slot_of(word)] = word;
      sizes_ |= std::uint64_t{1} << word.size();
      words.remove_prefix(std::min(words.size(), word.size() + 1));
    }
  }

  [[nodiscard]] constexpr bool contains(std::string_view word) const {
    return word.size() < 64 && ((sizes_ >> word.size()) & 1U) != 0 &&
           !slots_[slot_of(word)].empty();
  }

 private:
  [[nodiscard]] constexpr std::size_t slot_of(std::string_view word) const {
    const auto part = [&](std::size_t at) { return static_cast<unsigned char>(word[at]) | 0x20U; };
    std::size_t slot =
        (part(0) * 131 + part(word.size() / 2) * 29 + part(word.size() - 1) * 7 + word.size()) %
        Slots;
    while (!slots_[slot].empty() && !equals_folded(word, slots_[slot])) slot = (slot + 1) % Slots;
    return slot;
  }

  std::array<std::string_view, Slots> slots_{};
  std::uint64_t sizes_ = 0;  // A bit for each length that occurs.
};

}  // namespace errkb::summary
