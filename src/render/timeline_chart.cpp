#include "render/timeline_chart.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace errkb::render {
namespace {

using model::Json;
using model::member;
using model::string_member;

constexpr std::size_t colours = 5;
// Fewer columns than this are centred rather than made wider.
constexpr std::size_t fewest_slots = 12;
constexpr std::size_t most_time_labels = 6;
constexpr std::size_t longest_legend_id = 80;

std::set<std::string> buckets_of(const Json& summary) {
  std::set<std::string> buckets;
  for (const Json& record : member(summary, "signatures")) {
    for (const auto& bucket : member(record, "timeline").items()) buckets.insert(bucket.key());
  }
  return buckets;
}

std::uint64_t sum_of(const std::map<std::size_t, std::uint64_t>& hits) {
  std::uint64_t sum = 0;
  for (const auto& entry : hits) sum += entry.second;
  return sum;
}

/// The top of the axis: a round number whose half is whole. web/chart.js has the same rule.
std::uint64_t scale_for(std::uint64_t peak) {
  for (std::uint64_t power = 1; power <= UINT64_MAX / 16; power *= 10) {
    for (const std::uint64_t factor : {2, 4, 6, 8, 10, 12, 16}) {
      if (factor * power >= peak) return factor * power;
    }
  }
  return peak;
}

double percent_of(std::uint64_t part, std::uint64_t whole) {
  return 100 * static_cast<double>(part) / static_cast<double>(whole);
}

std::string percent(double value) { return fmt::format("{:.2f}%", value); }

Html rectangle(const std::string& css_class, double x, double y, double width, double height) {
  return tag("rect", {{"class", css_class},
                      {"x", percent(x)},
                      {"y", percent(y)},
                      {"width", percent(width)},
                      {"height", percent(height)}});
}

Html grid(std::uint64_t scale) {
  Html lines;
  for (const std::uint64_t hits : {scale, scale / 2, std::uint64_t{0}}) {
    const std::string y = percent(100 - percent_of(hits, scale));
    lines += tag("line", {{"class", "grid"}, {"x2", "100%"}, {"y1", y}, {"y2", y}});
    lines += tag("text", {{"class", "level"}, {"x", "-8"}, {"y", y}, {"dy", "4"}}, grouped(hits));
  }
  return lines;
}

}  // namespace

TimelineChart::TimelineChart(const Json& summary, Wording say)
    : summary_(&summary),
      say_(say),
      axis_(buckets_of(summary), string_member(summary, "timeline_unit")),
      column_percent_(percent_of(1, std::max(axis_.columns().size(), fewest_slots))),
      stacks_(axis_.columns().size()) {
  for (const Json& record : member(summary, "signatures")) {
    const std::size_t index = record_hits_.size();
    auto& hits = record_hits_.emplace_back();
    for (const auto& bucket : member(record, "timeline").items()) {
      if (const std::optional<std::size_t> at = axis_.column_of(bucket.key())) {
        hits[*at] += bucket.value().get<std::uint64_t>();
      }
    }
    if (!hits.empty() && coloured_records_.size() < colours) coloured_records_.push_back(index);
    for (const auto& [at, count] : hits) stacks_[at][series_of(index)] += count;
  }
}

std::size_t TimelineChart::series_of(std::size_t record) const {
  const auto found = std::ranges::find(coloured_records_, record);
  if (found == coloured_records_.end()) return colours;
  return static_cast<std::size_t>(found - coloured_records_.begin());
}

double TimelineChart::left_percent(std::size_t column) const {
  const double from_middle = static_cast<double>(column) - static_cast<double>(stacks_.size()) / 2;
  return 50 + from_middle * column_percent_;
}

Html TimelineChart::column(std::size_t index, std::uint64_t scale) const {
  const TimeAxis::Column& period = axis_.columns()[index];
  const double left = left_percent(index);
  std::string label = axis_.label_of(period.begin);
  Html shapes = rectangle("slot", left, 0, column_percent_, 100);
  if (period.is_break) {
    label += " – " + axis_.label_of(period.end);
    const std::string x = percent(left + column_percent_ / 2);
    shapes += tag("line", {{"class", "break"}, {"x1", x}, {"x2", x}, {"y2", "100%"}});
  }
  double top = 100;
  for (const auto& [series, hits] : stacks_[index]) {
    // A single hit stays visible beside thousands.
    const double height = std::max(percent_of(hits, scale), 0.6);
    top -= height;
    shapes += rectangle(fmt::format("bar series-{}", series), left + 0.1 * column_percent_, top,
                        0.8 * column_percent_, height);
  }
  return tag("g",
             {{"class", "column"},
              {"data-begin", period.begin},
              {"data-end", period.end},
              {"data-label", label}},
             tag("title", {}, label + " · " + grouped(sum_of(stacks_[index]))), shapes);
}

Html TimelineChart::time_labels() const {
  const std::vector<TimeAxis::Column>& columns = axis_.columns();
  std::size_t stride = 24;
  for (const std::size_t shorter : {12, 6, 4, 3, 2}) {
    if (shorter * most_time_labels >= columns.size()) stride = shorter;
  }
  // Labels fall on round times where there are enough columns to choose from.
  const bool has_choice = columns.size() > fewest_slots;
  Html labels;
  std::size_t next_free = 0;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const bool is_round = columns[index].step % static_cast<std::int64_t>(stride) == 0;
    if (index < next_free || columns[index].is_break || (has_choice && !is_round)) continue;
    next_free = index + stride - stride / 4;
    const std::string x = percent(left_percent(index) + column_percent_ / 2);
    const std::string label = axis_.label_of(columns[index].begin);
    const std::size_t space = label.find(' ');
    // The time of day goes above the date, so that a label is never wider than a date.
    Html rows = tag("tspan", {{"x", x}, {"dy", "18"}}, label.substr(space + 1));
    if (space != std::string::npos) {
      rows += tag("tspan", {{"x", x}, {"dy", "14"}}, label.substr(0, space));
    }
    labels += tag("text", {{"y", "100%"}}, rows);
  }
  return box("g", "times", labels);
}

Html TimelineChart::legend() const {
  const auto entry = [](std::size_t series, const std::string& name) {
    return box("li", fmt::format("series-{}", series), name);
  };
  Html entries;
  for (const std::size_t record : coloured_records_) {
    const std::string id = string_member(member(*summary_, "signatures")[record], "id");
    entries += entry(series_of(record), clip_end(id, longest_legend_id));
  }
  if (std::ranges::any_of(stacks_, [](const auto& stack) { return stack.contains(colours); })) {
    entries += entry(colours, say_("others", "其他"));
  }
  return box("ul", "legend", entries);
}

Html TimelineChart::notes() const {
  std::string text = say_("Hits per {}, by the logs' own clocks. ",
                          "每{}的命中次数，时间以日志为准。", axis_.step_in_words(say_));
  for (const TimeAxis::Column& period : axis_.columns()) {
    if (!period.is_break) continue;
    text += say_("A dashed line skips {} to {}. ", "虚线处略去了 {} 至 {}。",
                 axis_.label_of(period.begin), axis_.label_of(period.end));
  }
  std::uint64_t dated = 0;
  for (const auto& stack : stacks_) dated += sum_of(stack);
  if (const std::uint64_t hits = count_member(*summary_, "hits"); hits > dated) {
    text += say_.counted(hits - dated, "Not drawn for lack of a time: {} hit",
                         "另有 {} 次命中没有时间，未画出");
    text += say_(". ", "。");
  }
  if (const std::uint64_t guessed = count_member(*summary_, "guessed_years"); guessed > 0) {
    text += say_.counted(guessed, "The year comes from the file's date for {} hit",
                         "有 {} 次命中的年份取自文件日期");
    text += say_(". ", "。");
  }
  return box("figcaption", "", text);
}

Html TimelineChart::figure() const {
  if (empty()) return {};
  std::uint64_t peak = 0;
  for (const auto& stack : stacks_) peak = std::max(peak, sum_of(stack));
  const std::uint64_t scale = scale_for(peak);
  Html columns;
  for (std::size_t index = 0; index < stacks_.size(); ++index) columns += column(index, scale);
  const std::string description =
      say_("Hits over time, at most {} per {}", "命中次数随时间的变化，每{1}最多 {0} 次",
           grouped(peak), axis_.step_in_words(say_));
  // Positions are percentages and there is no viewBox, so text keeps its size at any width.
  const Html plot = tag("svg", {{"class", "plot"}, {"role", "img"}, {"aria-label", description}},
                        grid(scale), columns, time_labels());
  return box("figure", "chart", box("div", "frame", plot), legend(), notes());
}

Html TimelineChart::sparkline(std::size_t record) const {
  const auto& hits = record_hits_.at(record);
  if (hits.empty() || stacks_.size() < 2) return {};
  std::uint64_t peak = 1;
  for (const auto& entry : hits) peak = std::max(peak, entry.second);
  std::string path;
  for (const auto& [at, count] : hits) {
    path += fmt::format("M{} 100v-{:.0f}h1V100z", at, std::max(percent_of(count, peak), 10.0));
  }
  return tag("svg",
             {{"class", fmt::format("sparkline series-{}", series_of(record))},
              {"viewBox", fmt::format("0 0 {} 100", stacks_.size())},
              {"preserveAspectRatio", "none"},
              {"aria-hidden", "true"}},
             tag("path", {{"d", path}}));
}

std::string TimelineChart::hits_by_column(std::size_t record) const {
  std::string pairs;
  for (const auto& [at, count] : record_hits_.at(record)) {
    pairs += fmt::format("{}[{},{}]", pairs.empty() ? "" : ",", at, count);
  }
  return "[" + pairs + "]";
}

}  // namespace errkb::render
