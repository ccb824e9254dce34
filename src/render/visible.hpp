// Makes text safe to look at: no character in it hides or reorders others.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace errkb::render {

constexpr std::uint32_t replacement_character = 0xfffd;

inline bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80;
}

/// Reads the character at `at` and moves past it. A broken one takes a single byte.
std::uint32_t next_character(std::string_view text, std::size_t& at);

/// Whether the character could hide or reorder what the reader sees.
bool is_deceptive(std::uint32_t character);
std::string escape_of(std::uint32_t character);

/// Valid UTF-8, with an escape for each deceptive character.
std::string visible(std::string_view text);

}  // namespace errkb::render
