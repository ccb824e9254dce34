// Counts over time, in bounded memory.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "model/log_time.hpp"

namespace errkb::summary {

/// The first and last of some times.
struct Period {
  model::LogTime first;
  model::LogTime last;

  void add(model::LogTime time) {
    if (!time.is_known()) return;
    if (!first.is_known() || time.seconds < first.seconds) first = time;
    if (time.seconds > last.seconds) last = time;
  }
  void add(const Period& other) {
    add(other.first);
    add(other.last);
  }
};

enum class TimeUnit : std::uint8_t { minute, hour, day, month, year };
inline constexpr std::array<std::string_view, 5> time_unit_names{"minute", "hour", "day", "month",
                                                                 "year"};

/// The second at which the bucket of this time starts.
std::int64_t bucket_of(std::int64_t seconds, TimeUnit unit);

class Timeline {
 public:
  using Bucket = std::pair<std::int64_t, std::uint64_t>;

  /// Returns whether the bucket is new.
  bool add(std::int64_t bucket, std::uint64_t count);
  [[nodiscard]] Timeline coarsened(TimeUnit unit) const;
  /// In order of time.
  [[nodiscard]] const std::vector<Bucket>& buckets() const { return buckets_; }

 private:
  std::vector<Bucket> buckets_;
  std::size_t last_used_ = 0;
};

/// A time cut to the unit, such as "2025-03-06T17".
std::string bucket_name(std::int64_t bucket, TimeUnit unit);

}  // namespace errkb::summary
