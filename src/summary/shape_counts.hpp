// How often each shape of unknown line was seen, in bounded memory.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "summary/timeline.hpp"

namespace errkb::summary {

struct SampleLine {
  std::string file;
  std::uint64_t line = 0;
  model::LogTime time;
  std::string text;
};

struct ShapeCount {
  std::uint64_t count = 0;
  Period period;
  SampleLine sample;  ///< The first by file name and line, so that the order of merging is free.

  void add(const ShapeCount& other);
};

/// Shapes that belong together.
struct TemplateCount {
  std::string text;
  ShapeCount total;
  std::vector<std::pair<std::string_view, const ShapeCount*>> shapes;  ///< In order of text.
};

class ShapeCounts {
 public:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard's name.
  };
  using Counts = std::unordered_map<std::string, ShapeCount, Hash, std::equal_to<>>;

  /// Past this, the rarer half is dropped and its lines are only counted.
  static constexpr std::size_t most_shapes = 20'000;

  void add_line(std::string_view shape, const std::string& file, std::uint64_t line,
                model::LogTime time, std::string_view text);
  void add(std::string_view shape, const ShapeCount& count);
  void add(const ShapeCounts& other);
  void add_ungrouped(std::uint64_t lines) { ungrouped_ += lines; }
  /// As Summary::shift().
  void shift(std::uint64_t lines, model::LogTime time);
  [[nodiscard]] ShapeCounts redacted() const;

  [[nodiscard]] std::uint64_t ungrouped() const { return ungrouped_; }
  [[nodiscard]] const Counts& counts() const { return counts_; }
  /// 0 for a shape that is not here.
  [[nodiscard]] std::uint64_t count_of(std::string_view shape) const;
  /// The most frequent first. They refer to these counts.
  [[nodiscard]] std::vector<TemplateCount> templates() const;

 private:
  ShapeCount& entry_for(std::string_view shape);
  void drop_rarer_half();

  Counts counts_;
  std::uint64_t ungrouped_ = 0;
};

}  // namespace errkb::summary
