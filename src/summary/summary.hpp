// Counts of hits over many inputs. Everything here is a sum, a minimum or a maximum, so summaries
// merge exactly and in any order. What to advise is left to other layers.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/hit.hpp"
#include "summary/shape_counts.hpp"

namespace errkb::summary {

struct FileCount {
  std::string file;
  std::uint64_t count = 0;
};

struct RecordCount {
  static constexpr std::size_t most_samples = 3;
  static constexpr std::size_t most_files = 10;

  std::uint64_t count = 0;
  Period period;
  Timeline timeline;
  std::uint64_t file_count = 0;
  std::vector<FileCount> files;     ///< Those with the most hits.
  std::vector<model::Hit> samples;  ///< The first by file name and line.
  /// From a saved summary, for a record that is not at hand.
  std::string signature;
  model::Severity severity = model::Severity::error;

  void add_file(const FileCount& file);
  void add_sample(const model::Hit& hit);
};

struct Totals {
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
  std::uint64_t lines = 0;
  std::uint64_t binary_files = 0;
  std::uint64_t guessed_years = 0;
};

class Summary {
 public:
  /// The timeline's unit is the finest in which all hits fall into so many buckets.
  static constexpr std::size_t most_buckets = 1500;

  Totals totals;
  std::map<std::string, RecordCount> records;  ///< By id.
  std::optional<ShapeCounts> unknown;          ///< Absent where it was not looked for.
  bool is_redacted = false;

  /// `record` is one of `records`.
  void count(RecordCount& record, model::LogTime time);
  void add_to_timeline(RecordCount& record, std::int64_t seconds, std::uint64_t count);
  void add(const Summary& other);
  /// For the summary of one stretch of a log, which turns out to follow so many `lines`. What came
  /// before the stretch's first time takes `time`.
  void shift(std::uint64_t lines, model::LogTime time);
  void redact();

  [[nodiscard]] TimeUnit unit() const { return unit_; }
  /// Never makes the unit finer.
  void coarsen_to(TimeUnit unit);

 private:
  TimeUnit unit_ = TimeUnit::minute;
  std::set<std::int64_t> buckets_;
};

}  // namespace errkb::summary
