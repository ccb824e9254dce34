#include "text/traced_text.hpp"

#include <unicode/utf8.h>

#include <array>

namespace errkb::text {

void TracedText::append_character(TracedView source, char32_t character) {
  std::array<char, U8_MAX_LENGTH> encoded{};
  char* bytes = encoded.data();
  std::size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, character);
  for (std::size_t at = 0; at < length; ++at) append_in_place_of(source, bytes[at]);
}

}  // namespace errkb::text
