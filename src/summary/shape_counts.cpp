#include "summary/shape_counts.hpp"

#include <algorithm>
#include <tuple>

#include "summary/redaction.hpp"
#include "summary/templates.hpp"

namespace errkb::summary {

void ShapeCount::add(const ShapeCount& other) {
  const auto order = [](const SampleLine& line) { return std::tie(line.file, line.line); };
  if (count == 0 || order(other.sample) < order(sample)) sample = other.sample;
  count += other.count;
  period.add(other.period);
}

void ShapeCounts::drop_rarer_half() {
  std::vector<decltype(counts_)::iterator> entries;
  entries.reserve(counts_.size());
  for (auto entry = counts_.begin(); entry != counts_.end(); ++entry) entries.push_back(entry);
  const auto half = entries.begin() + static_cast<std::ptrdiff_t>(entries.size() / 2);
  std::ranges::nth_element(entries, half, {},
                           [](auto entry) { return std::tie(entry->second.count, entry->first); });
  std::for_each(entries.begin(), half, [this](auto entry) {
    ungrouped_ += entry->second.count;
    counts_.erase(entry);
  });
}

ShapeCount& ShapeCounts::entry_for(std::string_view shape) {
  if (const auto known = counts_.find(shape); known != counts_.end()) return known->second;
  if (counts_.size() >= most_shapes) drop_rarer_half();
  return counts_[std::string(shape)];
}

void ShapeCounts::add_line(std::string_view shape, const std::string& file, std::uint64_t line,
                           model::LogTime time, std::string_view text) {
  ShapeCount& entry = entry_for(shape);
  if (++entry.count == 1 || std::tie(file, line) < std::tie(entry.sample.file, entry.sample.line)) {
    entry.sample = {file, line, time, std::string(text)};
  }
  entry.period.add(time);
}

void ShapeCounts::add(std::string_view shape, const ShapeCount& count) {
  entry_for(shape).add(count);
}

void ShapeCounts::add(const ShapeCounts& other) {
  for (const auto& [shape, count] : other.counts_) add(shape, count);
  ungrouped_ += other.ungrouped_;
}

void ShapeCounts::shift(std::uint64_t lines, model::LogTime time) {
  for (auto& [shape, count] : counts_) {
    count.sample.line += lines;
    // The sample is the first line, so it lacks a time if any does.
    count.sample.time = count.sample.time.or_else(time);
    count.period.add(count.sample.time);
  }
}

ShapeCounts ShapeCounts::redacted() const {
  ShapeCounts masked;
  masked.ungrouped_ = ungrouped_;
  for (auto [shape, count] : counts_) {
    const std::string masked_shape = redacted_shape(shape, count.sample.text);
    count.sample.text = summary::redacted(count.sample.text);
    masked.add(masked_shape, count);
  }
  return masked;
}

std::uint64_t ShapeCounts::count_of(std::string_view shape) const {
  const auto known = counts_.find(shape);
  return known == counts_.end() ? 0 : known->second.count;
}

std::vector<TemplateCount> ShapeCounts::templates() const {
  std::vector<std::string_view> shapes;
  shapes.reserve(counts_.size());
  for (const auto& [shape, count] : counts_) shapes.emplace_back(shape);
  std::ranges::sort(shapes);
  std::vector<TemplateCount> templates;
  for (Template& group : group_shapes(shapes)) {
    TemplateCount& counted = templates.emplace_back();
    counted.text = std::move(group.text);
    std::ranges::sort(group.members);
    for (const std::size_t member : group.members) {
      const ShapeCount& count = counts_.find(shapes[member])->second;
      counted.shapes.emplace_back(shapes[member], &count);
      counted.total.add(count);
    }
  }
  std::ranges::stable_sort(templates, [](const TemplateCount& left, const TemplateCount& right) {
    return std::tie(right.total.count, left.text) < std::tie(left.total.count, right.text);
  });
  return templates;
}

}  // namespace errkb::summary
