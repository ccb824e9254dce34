// All the work of a scan that needs no knowledge of earlier lines, and so can go on in any thread.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/knowledge.hpp"
#include "engine/logs.hpp"
#include "match/finder.hpp"
#include "summary/error_lines.hpp"
#include "summary/line_clock.hpp"

namespace errkb::engine {

/// What some consecutive blocks of one log hold. Lines count from its own start, and a time is
/// unknown until it has shown one.
struct Harvest {
  struct Mark {
    std::uint64_t line;
    model::LogTime time;
    std::uint32_t record;
  };
  struct UnknownLine {
    std::uint64_t line;
    model::LogTime time;
    model::Span shape;  ///< Both within `texts`.
    model::Span text;
  };

  std::vector<model::Hit> hits;
  std::vector<std::size_t> segment_starts;  ///< The first of the hits of each segment.
  std::vector<Mark> marks;  ///< For a summary: every hit, of which `hits` may be just samples.
  std::vector<UnknownLine> unknown;
  std::string texts;
  std::vector<Mark> gave_up;  ///< The first line of each record.
  std::uint64_t foreign_line = 0;
  std::uint64_t line_feeds = 0;
  std::uint64_t bytes = 0;
  model::LogTime last_time;
  std::optional<bool> ends_within_line;

  /// Roughly, the memory that it takes.
  [[nodiscard]] std::size_t weight() const;
};

enum class ScanMode : std::uint8_t {
  lookup,  ///< Of pasted text.
  advise,  ///< Logs, with advice that goes by the rest of the log.
  summary  ///< Logs, counted.
};

class LineSearch {
 public:
  struct Options {
    ScanMode mode;
    model::Severity least_severity;
    bool wants_all_hits;
    bool wants_unknown;
  };

  /// The knowledge must outlive the search.
  LineSearch(const CompiledKnowledge& compiled, const Options& options);

  /// The next block starts a line of this log, and need not follow the last.
  void start(const std::shared_ptr<const Log>& log);
  void search(const text::Block& block, Harvest& harvest);
  /// Calls `search`, then forgets the lines that it saw.
  void tentatively(const std::function<void()>& step);

 private:
  enum class Need : std::uint8_t { undecided, every_hit, last_hit };

  struct Memory {
    summary::LineClock clock;
    std::vector<std::uint8_t> samples;  // By record, how many this log has given.
    std::uint64_t settled_line = 0;     // The last one that was known, or taken as unknown.
  };

  [[nodiscard]] bool is_shown(std::uint32_t record) const {
    return severities_[record] <= options_.least_severity;
  }
  bool needs_only_last_hit(std::uint32_t record);
  void drop_stale_context();
  void take(const text::Block& block, const match::Sighting& sighting, Harvest& harvest);
  void take_unknown(const text::Block& block, model::Span segment, std::uint64_t line,
                    Harvest& harvest);
  [[nodiscard]] std::optional<model::Span> message_to_show(const text::Block& block,
                                                           model::Span segment) const;

  const CompiledKnowledge* compiled_;
  Options options_;
  match::Finder finder_;
  std::optional<summary::ErrorLineFinder> error_finder_;
  std::vector<model::Severity> severities_;  // By record, as is the next.
  std::vector<Need> needs_;
  std::shared_ptr<const Log> log_;
  Memory memory_;
  std::uint64_t line_shift_ = 0;      // From the block's lines to the harvest's.
  std::size_t last_segment_end_ = 0;  // Of the block's last hit.
  std::vector<match::Sighting> sightings_;
  std::vector<model::Span> error_lines_;
};

}  // namespace errkb::engine
