// A fixed list of words, hashed at compile time, to be asked once for each word of a line.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "summary/bytes.hpp"

namespace errkb::summary {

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
