#include "summary/timeline.hpp"

#include <algorithm>
#include <chrono>

namespace errkb::summary {

namespace chrono = std::chrono;

std::int64_t bucket_of(std::int64_t seconds, TimeUnit unit) {
  const chrono::sys_seconds time{chrono::seconds(seconds)};
  const auto start = [](chrono::sys_seconds moment) { return moment.time_since_epoch().count(); };
  if (unit == TimeUnit::minute) return start(chrono::floor<chrono::minutes>(time));
  if (unit == TimeUnit::hour) return start(chrono::floor<chrono::hours>(time));
  const chrono::sys_days day = chrono::floor<chrono::days>(time);
  if (unit == TimeUnit::day) return start(day);
  const chrono::year_month_day date(day);
  return start(chrono::sys_days(date.year() /
                                (unit == TimeUnit::month ? date.month() : chrono::January) / 1));
}

bool Timeline::add(std::int64_t bucket, std::uint64_t count) {
  // Logs run forwards, so the bucket is mostly the one last used, or the next.
  for (const std::size_t index : {last_used_, last_used_ + 1}) {
    if (index >= buckets_.size() || buckets_[index].first != bucket) continue;
    buckets_[last_used_ = index].second += count;
    return false;
  }
  auto place = std::ranges::lower_bound(buckets_, bucket, {}, &Bucket::first);
  const bool is_new = place == buckets_.end() || place->first != bucket;
  if (is_new) place = buckets_.emplace(place, bucket, 0);
  place->second += count;
  last_used_ = static_cast<std::size_t>(place - buckets_.begin());
  return is_new;
}

Timeline Timeline::coarsened(TimeUnit unit) const {
  Timeline coarser;
  for (const auto& [bucket, count] : buckets_) coarser.add(bucket_of(bucket, unit), count);
  return coarser;
}

std::string bucket_name(std::int64_t bucket, TimeUnit unit) {
  constexpr std::array<std::size_t, 5> lengths{16, 13, 10, 7, 4};
  return model::to_text(model::LogTime{bucket})
      .substr(0, lengths.at(static_cast<std::size_t>(unit)));
}

}  // namespace errkb::summary
