// How wide a line is and how it opens, which is what tells a wrapped one from a whole one.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace errkb::text {

/// The widths that lines are believed to be wrapped to.
constexpr std::size_t narrowest_wrap = 30;
constexpr std::size_t widest_wrap = 320;

/// Terminals count a Chinese character as two columns, and most other programs as one.
enum Measure : std::uint8_t { columns, characters };
using Widths = std::array<std::size_t, 2>;

Widths widths_of(std::string_view text);

inline std::string_view first_word_of(std::string_view words) {
  return words.substr(0, words.find(' '));
}

/// As the lines of one logger do, whatever their times and ranks.
bool open_alike(std::string_view one, std::string_view other);

/// With a time, a level, or a name and a colon.
bool opens_as_message(std::string_view words);

}  // namespace errkb::text
