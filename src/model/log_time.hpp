// When a line was logged, to the second, as the log's own clock showed it. Zones are left aside.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace errkb::model {

struct LogTime {
  static constexpr std::int64_t unknown = std::numeric_limits<std::int64_t>::min();

  std::int64_t seconds = unknown;  ///< Since 1970 on that clock.
  bool is_year_guessed = false;

  [[nodiscard]] bool is_known() const { return seconds != unknown; }
  [[nodiscard]] LogTime or_else(LogTime earlier) const { return is_known() ? *this : earlier; }
  bool operator==(const LogTime&) const = default;
};

/// "2025-03-06T17:42:19", or "" where it is not known.
std::string to_text(LogTime time);

/// Reads to_text(), or its start, such as "2025-03". Unknown for anything else.
LogTime time_from_text(std::string_view text);

}  // namespace errkb::model
