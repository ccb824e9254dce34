#include "summary/line_clock.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>

#include "evidence/stamp.hpp"
#include "text/byte_search.hpp"

namespace errkb::summary {
namespace {

namespace chrono = std::chrono;

constexpr std::int64_t day_s = 86'400;
constexpr int first_year = 1970;
constexpr int last_year = 2200;

/// A date after words, as in "certificate expired on …", is part of the message.
bool is_prose(std::string_view before) {
  std::size_t words = 0;
  std::size_t letters = 0;
  for (const char byte : before) {
    words += byte == ' ' && letters >= 2 ? 1 : 0;
    letters = byte >= 'a' && byte <= 'z' ? letters + 1 : 0;
  }
  return words >= 2;
}

/// Seconds since 1970, or their thousandths, millionths or billionths, from 2001 to 2100.
model::LogTime from_epoch(std::string_view text) {
  constexpr double least = 1e9;
  constexpr double most = 4.1e9;
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return {};
  for (int step = 0; step < 3 && value > most; ++step) value /= 1000;
  return value >= least && value <= most ? model::LogTime{static_cast<std::int64_t>(value)}
                                         : model::LogTime();
}

}  // namespace

void LineClock::start_block(const text::Block& block, std::int64_t modified_s) {
  constexpr std::int64_t latest_plausible_s = day_s * 365 * (last_year - first_year);
  // The log's clock may be in any zone.
  latest_s_ = std::clamp<std::int64_t>(modified_s, 0, latest_plausible_s) + day_s;
  const chrono::year_month_day date(chrono::sys_days(chrono::days(latest_s_ / day_s)));
  year_ = static_cast<int>(date.year());
  block_ = &block;
  envelopes_read_ = 0;
  // A later window of a long line starts in the midst of it.
  read_to_ = block.owned().begin > 0 ? block.text().size() : 0;
}

model::LogTime LineClock::time_on(std::string_view line) const {
  const std::optional<evidence::FoundStamp> found = evidence::find_stamp(line);
  if (!found || found->stamp.is_uptime() || found->stamp.second > day_s ||
      is_prose(line.substr(0, found->begin))) {
    return {};
  }
  const evidence::Stamp& stamp = found->stamp;
  const auto seconds_in = [&](int year) {
    const chrono::sys_days day = chrono::year(year) / stamp.month / stamp.day;
    return (day.time_since_epoch().count() * day_s) + static_cast<std::int64_t>(stamp.second);
  };
  if (stamp.year == 0) {
    int year = seconds_in(year_) > latest_s_ ? year_ - 1 : year_;
    while (stamp.month == 2 && stamp.day == 29 && !chrono::year(year).is_leap()) --year;
    return {seconds_in(year), true};
  }
  return stamp.year >= first_year && stamp.year <= last_year
             ? model::LogTime{seconds_in(stamp.year)}
             : model::LogTime();
}

void LineClock::read_envelopes(std::size_t end) {
  const auto wrapped = block_->wrapped();
  const std::size_t first = envelopes_read_;
  while (envelopes_read_ < wrapped.size() && wrapped[envelopes_read_].text.begin < end) {
    ++envelopes_read_;
  }
  for (std::size_t index = envelopes_read_; index-- > first;) {
    const auto& line = wrapped[index];
    if (const auto time = time_on(line.time).or_else(from_epoch(line.time)); time.is_known()) {
      last_ = time;
      read_to_ = std::max(read_to_, line.text.end);
      return;
    }
  }
}

model::LogTime LineClock::at(std::size_t segment_end) {
  read_envelopes(segment_end);
  if (segment_end <= read_to_) return last_;
  std::string_view unread = block_->text().substr(read_to_, segment_end - read_to_);
  read_to_ = segment_end;
  for (std::size_t colon = text::find_last_clock(unread); colon != std::string_view::npos;
       colon = text::find_last_clock(unread)) {
    const std::size_t begin = text::segment_begin(unread, colon);
    const model::LogTime time =
        time_on(unread.substr(begin, text::segment_end(unread, colon) - begin));
    if (time.is_known()) return last_ = time;
    unread = unread.substr(0, begin);
  }
  return last_;
}

}  // namespace errkb::summary
