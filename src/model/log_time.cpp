#include "model/log_time.hpp"

#include <fmt/compile.h>

#include <charconv>
#include <chrono>

namespace errkb::model {

namespace chrono = std::chrono;

std::string to_text(LogTime time) {
  if (!time.is_known()) return {};
  const chrono::sys_seconds moment{chrono::seconds(time.seconds)};
  const chrono::sys_days day = chrono::floor<chrono::days>(moment);
  const chrono::year_month_day date(day);
  const auto second = (moment - day).count();
  return fmt::format(FMT_COMPILE("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}"),
                     static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()), second / 3600, second / 60 % 60,
                     second % 60);
}

LogTime time_from_text(std::string_view text) {
  constexpr std::string_view earliest = "0000-01-01T00:00:00";
  if (text.size() < 4 || text.size() > earliest.size()) return {};
  const std::string whole = std::string(text).append(earliest.substr(text.size()));
  const auto field = [&](std::size_t at, std::size_t digits) {
    unsigned value = 0;
    std::from_chars(whole.data() + at, whole.data() + at + digits, value);
    return value;
  };
  const chrono::sys_days day = chrono::year(static_cast<int>(field(0, 4))) /
                               chrono::month(field(5, 2)) / chrono::day(field(8, 2));
  const LogTime time{chrono::sys_seconds(day).time_since_epoch().count() +
                     ((field(11, 2) * 3600) + (field(14, 2) * 60) + field(17, 2))};
  return to_text(time) == whole ? time : LogTime();
}

}  // namespace errkb::model
