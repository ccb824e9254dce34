// Lays the buckets of timelines out as a chart's columns: few enough to see, of equal duration.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "render/wording.hpp"

namespace errkb::render {

class TimeAxis {
 public:
  struct Column {
    std::int64_t step;  ///< How many steps from the calendar's origin it begins.
    std::string begin;  ///< As "2025-03-06T17:42".
    std::string end;    ///< The first minute after it.
    bool is_break;      ///< It stands for a long stretch without hits.
  };

  /// A column's duration. One of the two is zero.
  struct Step {
    int minutes;
    int months;
  };

  /// `buckets` are times cut to `unit`, which is minute, hour, day, month or year.
  TimeAxis(const std::set<std::string>& buckets, std::string_view unit);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  /// Nothing for a bucket that is no time.
  [[nodiscard]] std::optional<std::size_t> column_of(std::string_view bucket) const;
  /// A column's `begin` or `end`, to the precision that the step calls for.
  [[nodiscard]] std::string label_of(std::string_view time) const;
  /// "hour", "6 hours"
  [[nodiscard]] std::string step_in_words(Wording say) const;

 private:
  Step step_{1, 0};
  std::vector<Column> columns_;
};

}  // namespace errkb::render
