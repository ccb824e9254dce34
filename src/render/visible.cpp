#include "render/visible.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace errkb::render {

std::uint32_t next_character(std::string_view text, std::size_t& at) {
  const auto lead = static_cast<unsigned char>(text[at++]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return lead;
  if (length == 1 || length > 4 || at + length - 1 > text.size()) return replacement_character;
  std::uint32_t character = lead & (0x7fU >> length);
  for (const char byte : text.substr(at, length - 1)) {
    if (!is_continuation(byte)) return replacement_character;
    character = character << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
  }
  constexpr std::array<std::uint32_t, 3> least_of_length{0x80, 0x800, 0x10000};
  if (character < least_of_length.at(length - 2) || character > 0x10ffff ||
      (character >= 0xd800 && character <= 0xdfff)) {
    return replacement_character;
  }
  at += length - 1;
  return character;
}

bool is_deceptive(std::uint32_t character) {
  const auto within = [&](std::uint32_t low, std::uint32_t high) {
    return character >= low && character <= high;
  };
  if (character < 0x7f) return character < ' ' && character != '\t';
  return character < 0xa0 || character == 0x61c || character == 0x200b || within(0x200e, 0x200f) ||
         within(0x2028, 0x202e) || within(0x2060, 0x206f) || character == 0xfeff ||
         within(0xe0000, 0xe007f);
}

std::string escape_of(std::uint32_t character) {
  if (character <= 0xff) return fmt::format("\\x{:02x}", character);
  if (character <= 0xffff) return fmt::format("\\u{:04x}", character);
  return fmt::format("\\U{:08x}", character);
}

std::string visible(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; })) {
    return std::string(text);
  }
  std::string shown;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    const std::uint32_t character = next_character(text, at);
    if (is_deceptive(character)) {
      shown += escape_of(character);
    } else {
      shown += character == replacement_character ? "\ufffd" : text.substr(begin, at - begin);
    }
  }
  return shown;
}

}  // namespace errkb::render
