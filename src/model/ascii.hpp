// ASCII helpers that, unlike <cctype>, ignore the host program's locale.
#pragma once

#include <string>
#include <string_view>

namespace errkb::model {

inline constexpr std::size_t npos = std::string_view::npos;

constexpr bool is_digit(char32_t character) { return character >= U'0' && character <= U'9'; }
constexpr bool is_letter(char32_t character) {
  return (character | 0x20U) >= U'a' && (character | 0x20U) <= U'z';
}
constexpr bool is_word(char32_t character) {
  return is_digit(character) || is_letter(character) || character == U'_';
}
constexpr bool is_digit(char byte) { return is_digit(static_cast<char32_t>(byte)); }
constexpr bool is_letter(char byte) { return is_letter(static_cast<char32_t>(byte)); }
constexpr bool is_word(char byte) { return is_word(static_cast<char32_t>(byte)); }

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) {
    if (byte >= 'A' && byte <= 'Z') byte = static_cast<char>(byte - 'A' + 'a');
  }
  return lower;
}

constexpr std::string_view trimmed(std::string_view text, std::string_view edges = " \t\r\n") {
  const std::size_t first = text.find_first_not_of(edges);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(edges) - first + 1);
}

}  // namespace errkb::model
