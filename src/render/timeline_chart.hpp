// A summary's hits over time, as static SVG that web/chart.css styles and web/chart.js can redraw.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/json.hpp"
#include "render/html.hpp"
#include "render/time_axis.hpp"
#include "render/wording.hpp"

namespace errkb::render {

/// A `record` is an index into the summary's `signatures`. The summary must outlive the chart.
class TimelineChart {
 public:
  TimelineChart(const model::Json& summary, Wording say);

  [[nodiscard]] bool empty() const { return axis_.columns().empty(); }

  /// Stacked columns, with a legend and notes on what they leave out.
  [[nodiscard]] Html figure() const;
  /// One record's hits along the same axis, in its colour.
  [[nodiscard]] Html sparkline(std::size_t record) const;
  /// Its hits for a script, as a JSON list of [column, hits].
  [[nodiscard]] std::string hits_by_column(std::size_t record) const;
  /// The most frequent records have a colour each; the others share the last.
  [[nodiscard]] std::size_t series_of(std::size_t record) const;

 private:
  [[nodiscard]] double left_percent(std::size_t column) const;
  [[nodiscard]] Html column(std::size_t index, std::uint64_t scale) const;
  [[nodiscard]] Html time_labels() const;
  [[nodiscard]] Html legend() const;
  [[nodiscard]] Html notes() const;

  const model::Json* summary_;
  Wording say_;
  TimeAxis axis_;
  double column_percent_;
  std::vector<std::map<std::size_t, std::uint64_t>> record_hits_;  // By record, then column.
  std::vector<std::map<std::size_t, std::uint64_t>> stacks_;       // By column, then series.
  std::vector<std::size_t> coloured_records_;
};

}  // namespace errkb::render
