#include "text/line_shape.hpp"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "model/ascii.hpp"

namespace errkb::text {
namespace {

constexpr std::size_t telling_prefix_bytes = 6;

bool starts_with_time(std::string_view word) {
  const std::size_t digits = word.find_first_not_of("0123456789");
  if (digits == std::string_view::npos || digits + 3 >= word.size()) return false;
  const char separator = word[digits];
  return word[digits + 3] == separator &&
         ((digits == 4 && (separator == '-' || separator == '/')) ||
          (digits == 2 && separator == ':'));
}

}  // namespace

Widths widths_of(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  Widths widths{};
  for (std::size_t at = 0; at < text.size(); ++widths[characters]) {
    UChar32 character = 0;
    U8_NEXT_OR_FFFD(bytes, at, text.size(), character);
    const std::int32_t kind =
        character < 0x80 ? U_EA_NARROW : u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    widths[columns] += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return widths;
}

bool open_alike(std::string_view one, std::string_view other) {
  const auto is_alike = [](char left, char right) {
    return left == right || (model::is_digit(left) && model::is_digit(right));
  };
  return one.size() >= telling_prefix_bytes &&
         std::ranges::equal(one.substr(0, telling_prefix_bytes),
                            other.substr(0, telling_prefix_bytes), is_alike);
}

bool opens_as_message(std::string_view words) {
  const std::string_view word = first_word_of(words);
  const auto is_capital = [](char byte) { return byte >= 'A' && byte <= 'Z'; };
  for (const std::string_view ending : {"Error", "Exception", "Interrupt", "Traceback"}) {
    if (word.ends_with(ending)) return true;
  }
  return word.starts_with('[') || word.ends_with(':') || starts_with_time(word) ||
         (word.size() > 3 && std::ranges::all_of(word, is_capital)) ||
         words.starts_with("File \"") || words.starts_with("Caused by");
}

}  // namespace errkb::text
