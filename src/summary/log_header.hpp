// What a logger puts before a message, read without knowing the logger.
#pragma once

#include <cstdint>
#include <string_view>

namespace errkb::summary {

enum class Level : std::uint8_t { none, routine, warning, error };

struct LogHeader {
  Level level = Level::none;
  /// Where the message starts. A program's or logger's name just before it counts as message.
  std::size_t message = 0;
};

LogHeader read_header(std::string_view line);

/// Whether a key of JSON or logfmt holds the message or its cause.
bool is_message_key(std::string_view key);

/// "Mar" or "Thu".
bool is_calendar_name(std::string_view word);

}  // namespace errkb::summary
