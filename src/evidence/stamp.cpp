#include "evidence/stamp.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <utility>

#include "evidence/fields.hpp"
#include "model/ascii.hpp"

namespace errkb::evidence {
namespace {

using model::npos;

using model::is_digit;

constexpr std::size_t stamp_reach_bytes = 128;
constexpr double day_s = 86400;
constexpr int common_year = 2001;
constexpr int leap_year = 2004;

/// In `shape`, 9 stands for a digit and - for a date's separator. Unrolled for each literal, as it
/// runs several times on every line with a time.
template <std::size_t Size>
[[gnu::always_inline]] inline bool ends_like(
    std::string_view text, const char (&shape)[Size]) {  // NOLINT(*-avoid-c-arrays)
  constexpr std::size_t length = Size - 1;
  if (text.size() < length) return false;
  const char* const start = text.data() + text.size() - length;
  const auto agrees = [](char is, char want) {
    if (want == '-') return is == '-' || is == '/';
    return want == '9' ? is_digit(is) : is == want;
  };
  return [&]<std::size_t... At>(std::index_sequence<At...>) {
    return (agrees(start[At], shape[At]) && ...);
  }(std::make_index_sequence<length>());
}

int digits(std::string_view text, std::size_t at, std::size_t count) {
  int number = 0;
  for (const char byte : text.substr(at, count)) {
    if (!is_digit(byte)) break;
    number = (10 * number) + (byte - '0');
  }
  return number;
}

std::size_t start_of_last_digits(std::string_view text) {
  while (!text.empty() && is_digit(text.back())) text.remove_suffix(1);
  return text.size();
}

/// 0 for anything but "Jan" to "Dec".
int month_named(std::string_view name) {
  const std::size_t at = std::string_view("JanFebMarAprMayJunJulAugSepOctNovDec").find(name);
  return at == npos || at % 3 != 0 ? 0 : static_cast<int>(at / 3) + 1;
}

std::optional<FoundStamp> named_month_ending(std::string_view text) {
  const std::size_t day = start_of_last_digits(text);
  const std::size_t name_end = text.substr(0, day).find_last_not_of(' ') + 1;
  if (name_end < 3 || name_end == day) return {};
  const int month = month_named(text.substr(name_end - 3, 3));
  if (month == 0) return {};
  return FoundStamp{{0, month, digits(text, day, 3)}, name_end - 3};
}

/// "06/Mar/2025" and "06 Mar 2025", or "Mar 06, 2025".
std::optional<FoundStamp> named_month_with_year(std::string_view text) {
  constexpr std::size_t length = 11;
  if (text.size() < length || !ends_like(text, "9999") || is_digit(text[text.size() - 5])) {
    return {};
  }
  const int year = digits(text, text.size() - 4, 4);
  const std::size_t begin = text.size() - length;
  if (const int month = month_named(text.substr(begin + 3, 3)); month != 0) {
    return FoundStamp{{year, month, digits(text, begin, 2)}, begin};
  }
  auto found = named_month_ending(text.substr(0, text.size() - (text[begin + 5] == ',' ? 6 : 5)));
  if (found) found->stamp.year = year;
  return found;
}

/// The month comes first, unless that number is too large for one.
Stamp with_year_last(int first, int second, int year) {
  return first > 12 ? Stamp{year, second, first} : Stamp{year, first, second};
}

/// Without padding, as Windows and .NET write them: "2025/3/6", "3/6/2025", "2025年3月6日".
std::optional<FoundStamp> unpadded_date_ending(std::string_view text) {
  const bool is_chinese = text.ends_with("日");
  const std::array<std::string_view, 3> marks =
      is_chinese ? std::array<std::string_view, 3>{"年", "月", "日"}
                 : std::array<std::string_view, 3>{"/", "/", ""};
  std::array<int, 3> fields{};
  for (std::size_t index = fields.size(); index-- > 0;) {
    if (!text.ends_with(marks.at(index))) return {};
    text.remove_suffix(marks.at(index).size());
    const std::size_t begin = start_of_last_digits(text);
    if (begin == text.size() || text.size() - begin > 4) return {};
    fields.at(index) = digits(text, begin, 4);
    text = text.substr(0, begin);
  }
  const auto [first, second, third] = fields;
  if (first >= 1970) return FoundStamp{{first, second, third}, text.size()};
  if (is_chinese || third < 10 || (third >= 100 && third < 1970)) return {};
  return FoundStamp{with_year_last(first, second, third < 100 ? 2000 + third : third), text.size()};
}

/// The date with which `text` ends.
std::optional<FoundStamp> date_ending(std::string_view text) {
  const std::size_t end = text.size();
  const auto field = [&](std::size_t back, std::size_t count) {
    return digits(text, end - back, count);
  };
  if (ends_like(text, "9999-99-99") || ends_like(text, "9999.99.99")) {
    return FoundStamp{{field(10, 4), field(5, 2), field(2, 2)}, end - 10};
  }
  if (ends_like(text, "99-99-9999")) {
    return FoundStamp{with_year_last(field(10, 2), field(7, 2), field(4, 4)), end - 10};
  }
  if (ends_like(text, "99.99.9999")) {
    return FoundStamp{{field(4, 4), field(7, 2), field(10, 2)}, end - 10};
  }
  if (ends_like(text, "99-99-99")) {
    // Spark puts the year first and the C locale the month. Few logs are from before 2013.
    return FoundStamp{field(8, 2) > 12 ? Stamp{2000 + field(8, 2), field(5, 2), field(2, 2)}
                                       : Stamp{2000 + field(2, 2), field(8, 2), field(5, 2)},
                      end - 8};
  }
  if (auto found = unpadded_date_ending(text)) return found;
  if (ends_like(text, "99-99")) return FoundStamp{{0, field(5, 2), field(2, 2)}, end - 5};
  if (auto found = named_month_with_year(text)) return found;
  // glog: a level's letter, then the month, unpadded in PyTorch, and the day.
  const std::size_t level = start_of_last_digits(text) - 1;
  if (level != npos && std::string_view("IWEFV").find(text[level]) != npos) {
    const int date = digits(text, level + 1, 8);
    if (date > 100) return FoundStamp{{date / 10000, date / 100 % 100, date % 100}, level};
  }
  if (ends_like(text, "20999999") && (end == 8 || !is_digit(text[end - 9]))) {
    return FoundStamp{{field(8, 4), field(4, 2), field(2, 2)}, end - 8};
  }
  return named_month_ending(text);
}

std::size_t read_fraction(std::string_view line, std::size_t at, double& second) {
  if (at + 1 >= line.size() || (line[at] != '.' && line[at] != ',') || !is_digit(line[at + 1])) {
    return at;
  }
  double unit = 1;
  for (++at; at < line.size() && is_digit(line[at]); ++at) {
    unit *= 0.1;
    second += unit * (line[at] - '0');
  }
  return at;
}

/// "Z", "+08:00" or "-0500".
std::optional<int> zone_in(std::string_view text) {
  if (text.starts_with('Z')) return 0;
  if (!text.starts_with('+') && !text.starts_with('-')) return {};
  const bool has_colon = ends_like(text.substr(1, 5), "99:99");
  if (!has_colon && !ends_like(text.substr(1, 4), "9999")) return {};
  const int seconds = 3600 * digits(text, 1, 2) + 60 * digits(text, has_colon ? 4 : 3, 2);
  return text.front() == '+' ? seconds : -seconds;
}

bool is_in_calendar(const Stamp& stamp) {
  if (stamp.month < 1 || stamp.month > 12 || stamp.day < 1 || stamp.day > 31) return false;
  return stamp.day <= 28 ||
         (std::chrono::year(stamp.year != 0 ? stamp.year : leap_year) / stamp.month / stamp.day)
             .ok();
}

bool read_half_of_day(std::string_view rest, double& second) {
  if (!(rest.starts_with(" AM") || rest.starts_with(" PM")) ||
      (rest.size() > 3 && model::is_word(rest[3]))) {
    return false;
  }
  second = std::fmod(second, day_s / 2) + (rest[1] == 'P' ? day_s / 2 : 0);
  return true;
}

/// As in "[Mar  6 17:42:19 2025]", and in "Thu Mar  6 17:42:19 UTC 2025" from ctime and `date`.
void read_year_after(std::string_view line, FoundStamp& found) {
  const bool has_weekday =
      found.begin >= 4 &&
      std::string_view("Mon Tue Wed Thu Fri Sat Sun ").find(line.substr(found.begin - 4, 4)) % 4 ==
          0;
  std::size_t at = found.end;
  if (has_weekday && !ends_like(line.substr(at, 2), " 9")) {
    constexpr std::size_t longest_zone = 5;
    at = line.find(' ', at + 1);
    if (at > found.end + 1 + longest_zone) return;
  }
  if (!ends_like(line.substr(at, 5), " 9999")) return;
  const int year = digits(line, at + 1, 4);
  const char next = at + 5 < line.size() ? line[at + 5] : ' ';
  if (next != ']' && (!has_weekday || model::is_word(next) || year < 1970 || year > 2099)) return;
  found.stamp.year = year;
  found.end = at + (next == ']' ? 6 : 5);
}

std::optional<FoundStamp> find_uptime(std::string_view line) {
  const std::size_t start = line.find_first_not_of(' ', 1);
  const std::size_t point = line.find_first_not_of("0123456789", start);
  if (point == npos || point == start || line[point] != '.') return {};
  const std::size_t end = line.find_first_not_of("0123456789", point + 1);
  if (end == npos || end == point + 1 || !line.substr(end).starts_with("] ")) return {};
  return FoundStamp{{0, 0, 0, static_cast<double>(leading_number(line.substr(start)))}, 0, end + 1};
}

std::chrono::sys_days day_of(const Stamp& stamp, int year) {
  return std::chrono::year(year) / stamp.month / stamp.day;
}

double seconds_of(const Stamp& stamp, int year) {
  return static_cast<double>(day_of(stamp, year).time_since_epoch().count()) * day_s + stamp.second;
}

}  // namespace

double operator-(const Stamp& later, const Stamp& earlier) {
  if (later.is_uptime() || earlier.is_uptime()) return later.second - earlier.second;
  if (later.year != 0 && earlier.year != 0) {
    const int apart_s = later.zone_s && earlier.zone_s ? *later.zone_s - *earlier.zone_s : 0;
    return seconds_of(later, later.year) - seconds_of(earlier, earlier.year) - apart_s;
  }
  const int year = std::max({later.year, earlier.year, common_year});
  const int months = later.month - earlier.month;
  const int turn = (months < -6 ? 1 : 0) - (months > 6 ? 1 : 0);
  return later.year != 0 ? seconds_of(later, year) - seconds_of(earlier, year - turn)
                         : seconds_of(later, year + turn) - seconds_of(earlier, year);
}

Stamp operator+(const Stamp& stamp, double seconds) {
  if (stamp.is_uptime()) return {0, 0, 0, stamp.second + seconds};
  const double days = std::floor((stamp.second + seconds) / day_s);
  const std::chrono::year_month_day date =
      day_of(stamp, stamp.year != 0 ? stamp.year : common_year) +
      std::chrono::days(static_cast<int>(days));
  return {stamp.year != 0 ? static_cast<int>(date.year()) : 0,
          static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day())),
          stamp.second + seconds - days * day_s, stamp.zone_s};
}

std::string to_text(const Stamp& stamp) {
  const auto second = static_cast<int>(stamp.second);
  return fmt::format("{}{:02}-{:02} {:02}:{:02}:{:02}",
                     stamp.year != 0 ? fmt::format("{}-", stamp.year) : "", stamp.month, stamp.day,
                     second / 3600, second / 60 % 60, second % 60);
}

std::optional<FoundStamp> find_stamp(std::string_view line) {
  if (line.starts_with('[')) {
    if (auto uptime = find_uptime(line)) return uptime;
  }
  const std::string_view start = line.substr(0, stamp_reach_bytes);
  for (std::size_t colon = start.find(':', 6); colon != npos; colon = start.find(':', colon + 1)) {
    if (!ends_like(line.substr(colon - 1, 7), "9:99:99")) continue;
    const bool is_padded = is_digit(line[colon - 2]);
    const std::size_t hour = colon - (is_padded ? 2 : 1);
    std::optional<FoundStamp> found = date_ending(line.substr(0, hour - 1));
    // A progress bar's "10/20 0:00:12" is no date.
    if (!found || !is_in_calendar(found->stamp) || (!is_padded && found->stamp.year == 0)) continue;
    Stamp& stamp = found->stamp;
    const int minute = digits(line, colon + 1, 2);
    const int second = digits(line, colon + 4, 2);
    if (minute > 59 || second > 60) continue;
    stamp.second = 3600 * digits(line, hour, 2) + 60 * minute + second;
    found->end = read_fraction(line, colon + 6, stamp.second);
    if (read_half_of_day(line.substr(found->end), stamp.second)) found->end += 3;
    stamp.zone_s = zone_in(line.substr(found->end));
    if (stamp.year == 0) read_year_after(line, *found);
    return found;
  }
  return {};
}

std::optional<Stamp> parse_stamp(std::string_view text) {
  for (const char* rest : {"", ":00", " 00:00:00"}) {
    const std::string whole = std::string(model::trimmed(text)) + rest;
    const auto found = find_stamp(whole);
    if (found && found->begin == 0 && found->end == whole.size() && !found->stamp.is_uptime() &&
        found->stamp.second < day_s) {
      return found->stamp;
    }
  }
  return {};
}

}  // namespace errkb::evidence
