#include "render/time_axis.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>

#include "model/ascii.hpp"

namespace errkb::render {
namespace {

namespace chrono = std::chrono;
using Step = TimeAxis::Step;
using Minute = chrono::sys_time<chrono::minutes>;

constexpr std::int64_t most_columns = 100;
constexpr std::int64_t shortest_break = 50;
constexpr std::size_t most_breaks = 3;

constexpr int hour = 60;
constexpr int day = 24 * hour;
constexpr int week = 7 * day;
constexpr int year = 12;
// The last is long enough for any four-digit years to fit.
constexpr auto tick_steps = std::to_array<Step>({{1, 0},
                                                 {2, 0},
                                                 {5, 0},
                                                 {10, 0},
                                                 {15, 0},
                                                 {30, 0},
                                                 {hour, 0},
                                                 {2 * hour, 0},
                                                 {3 * hour, 0},
                                                 {6 * hour, 0},
                                                 {12 * hour, 0},
                                                 {day, 0},
                                                 {week, 0},
                                                 {0, 1},
                                                 {0, 3},
                                                 {0, year},
                                                 {0, 10 * year},
                                                 {0, 100 * year}});

// A Monday before any time in a log, so that weeks begin on Mondays and no step is negative.
constexpr chrono::sys_days origin = chrono::year{-399} / 1 / 1;

std::optional<Minute> parse_bucket(std::string_view bucket) {
  std::string time = "0000-01-01T00:00";
  if (bucket.size() < 4 || bucket.size() > time.size()) return std::nullopt;
  for (std::size_t at = 0; at < bucket.size(); ++at) {
    if (model::is_digit(bucket[at]) != model::is_digit(time[at])) return std::nullopt;
    time[at] = bucket[at];
  }
  const auto field = [&](std::size_t at) { return std::stoi(time.substr(at, at == 0 ? 4 : 2)); };
  const chrono::year_month_day date = chrono::year{field(0)} / field(5) / field(8);
  if (!date.month().ok()) return std::nullopt;
  return chrono::sys_days(date) + chrono::hours(field(11)) + chrono::minutes(field(14));
}

std::int64_t steps_until(Minute time, Step step) {
  if (step.minutes > 0) return (time - origin).count() / step.minutes;
  const chrono::year_month_day date(chrono::floor<chrono::days>(time));
  return (date.year() / date.month() - chrono::year{0} / 1).count() / step.months;
}

std::string time_after(std::int64_t count, Step step) {
  const Minute time =
      step.minutes > 0
          ? origin + chrono::minutes(count * step.minutes)
          : chrono::sys_days(chrono::year{0} / 1 / 1 + chrono::months(count * step.months));
  const chrono::sys_days midnight = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date(midnight);
  const auto minutes = (time - midnight).count();
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     minutes / hour, minutes % hour);
}

bool is_finer_than(Step step, std::string_view unit) {
  if (unit == "year") return step.months < year;
  if (step.months > 0 || unit == "minute") return false;
  return unit == "month" || step.minutes < (unit == "day" ? day : hour);
}

/// Nothing where they would be too many. The longest gaps become breaks, so that one stray date
/// does not squeeze everything else into a single column.
std::vector<TimeAxis::Column> columns_for(const std::vector<Minute>& times, Step step) {
  std::vector<std::int64_t> taken;
  std::vector<std::int64_t> gaps;
  for (const Minute time : times) {
    const std::int64_t count = steps_until(time, step);
    if (!taken.empty() && count == taken.back()) continue;
    if (!taken.empty()) gaps.push_back(count - taken.back() - 1);
    taken.push_back(count);
  }
  std::ranges::sort(gaps, std::greater());
  const std::int64_t longest_drawn =
      std::max(shortest_break - 1, gaps.size() > most_breaks ? gaps[most_breaks] : 0);

  std::vector<TimeAxis::Column> columns;
  std::int64_t at = taken.front();
  for (const std::int64_t next : taken) {
    while (at <= next) {
      if (std::ssize(columns) == most_columns) return {};
      const bool is_break = next - at > longest_drawn;
      const std::int64_t end = is_break ? next : at + 1;
      columns.push_back({at, time_after(at, step), time_after(end, step), is_break});
      at = end;
    }
  }
  return columns;
}

}  // namespace

TimeAxis::TimeAxis(const std::set<std::string>& buckets, std::string_view unit) {
  std::vector<Minute> times;
  for (const std::string& bucket : buckets) {
    if (const std::optional<Minute> time = parse_bucket(bucket)) times.push_back(*time);
  }
  if (times.empty()) return;
  std::ranges::sort(times);
  for (const Step step : tick_steps) {
    if (is_finer_than(step, unit)) continue;
    step_ = step;
    columns_ = columns_for(times, step);
    if (!columns_.empty()) break;
  }
}

std::optional<std::size_t> TimeAxis::column_of(std::string_view bucket) const {
  const std::optional<Minute> time = parse_bucket(bucket);
  if (!time) return std::nullopt;
  const auto found =
      std::ranges::lower_bound(columns_, steps_until(*time, step_), {}, &Column::step);
  if (found == columns_.end()) return std::nullopt;
  return static_cast<std::size_t>(found - columns_.begin());
}

std::string TimeAxis::label_of(std::string_view time) const {
  std::string_view form = "YYYY-MM-DD hh:mm";
  if (step_.minutes >= day) form = "YYYY-MM-DD";
  if (step_.months > 0) form = step_.months < year ? "YYYY-MM" : "YYYY";
  return time_in_words(time.substr(0, form.size()));
}

std::string TimeAxis::step_in_words(Wording say) const {
  const auto words = [&](int count, std::string_view en, std::string_view zh) {
    return count == 1 ? say(en, zh) : say("{0} {1}s", " {0} {2}", count, en, zh);
  };
  if (step_.months >= year) return words(step_.months / year, "year", "年");
  if (step_.months > 0) return words(step_.months, "month", "个月");
  if (step_.minutes == week) return say("week", "周");
  if (step_.minutes == day) return say("day", "天");
  if (step_.minutes >= hour) return words(step_.minutes / hour, "hour", "小时");
  return words(step_.minutes, "minute", "分钟");
}

}  // namespace errkb::render
