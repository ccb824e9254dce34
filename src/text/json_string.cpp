#include "text/json_string.hpp"

#include <unicode/utf16.h>

#include <charconv>
#include <optional>

#include "text/encoding.hpp"
#include "text/lane_search.hpp"

namespace errkb::text {
namespace {

constexpr std::size_t unit_escape_bytes = 6;

/// The UTF-16 unit of a `\uXXXX` at the start.
std::optional<char32_t> escaped_unit(std::string_view text) {
  if (text.size() < unit_escape_bytes || !text.starts_with("\\u")) return std::nullopt;
  std::uint32_t unit = 0;
  const std::string_view digits = text.substr(2, 4);
  const char* end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), digits.data() + digits.size(), unit, 16).ptr != end) {
    return std::nullopt;
  }
  return unit;
}

/// What a backslash and this letter stand for, else NUL.
char escaped_byte(char letter) {
  switch (letter) {
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'b': return '\b';
    case 'f': return '\f';
    case '"':
    case '/':
    case '\\': return letter;
    default: return '\0';
  }
}

/// `rest` starts with a backslash. Returns how many of its bytes were used.
std::size_t append_escape(TracedView rest, TracedText& text) {
  if (const char byte = rest.bytes.size() > 1 ? escaped_byte(rest.bytes[1]) : '\0'; byte != '\0') {
    text.append_in_place_of(rest.slice(0, 2), byte);
    return 2;
  }
  const std::optional<char32_t> unit = escaped_unit(rest.bytes);
  if (!unit) {
    text.append(rest.slice(0, 1));
    return 1;
  }
  char32_t character = U16_IS_SURROGATE(*unit) ? replacement_character : *unit;
  std::size_t length = unit_escape_bytes;
  if (U16_IS_LEAD(*unit)) {
    const char32_t trail = escaped_unit(rest.bytes.substr(length)).value_or(0);
    if (U16_IS_TRAIL(trail)) {
      character = U16_GET_SUPPLEMENTARY(*unit, trail);
      length += unit_escape_bytes;
    }
  }
  text.append_character(rest.slice(0, length), character);
  return length;
}

}  // namespace

bool is_escaped(std::string_view text, std::size_t position) {
  std::size_t backslashes = 0;
  while (backslashes < position && text[position - backslashes - 1] == '\\') ++backslashes;
  return backslashes % 2 == 1;
}

void append_unescaped(TracedView escaped, TracedText& text) {
  const std::string_view bytes = escaped.bytes;
  for (std::size_t at = 0; at < bytes.size();) {
    if (bytes[at] == '\\') {
      at += append_escape(escaped.from(at), text);
      continue;
    }
    const std::size_t end = lanes::find(bytes, at, [](lanes::Bytes each) { return each == '\\'; });
    text.append(escaped.slice(at, end));
    at = end;
  }
}

void append_byte_values(TracedView numbers, TracedText& text) {
  const std::string_view bytes = numbers.bytes;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const std::size_t begin = at;
    unsigned value = 0;
    for (; at < bytes.size() && bytes[at] >= '0' && bytes[at] <= '9'; ++at) {
      value = (value * 10) + static_cast<unsigned>(bytes[at] - '0');
    }
    if (at > begin) text.append_in_place_of(numbers.slice(begin, at), static_cast<char>(value));
  }
}

}  // namespace errkb::text
