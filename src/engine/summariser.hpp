// Counts a scan's hits, and words the summary with the records' advice.
#pragma once

#include <map>

#include "engine/explain.hpp"
#include "engine/line_search.hpp"
#include "intake/source.hpp"
#include "summary/summary_json.hpp"

namespace errkb::engine {

/// A file that `scan --summary --json` wrote. Throws model::Error.
summary::SavedSummary load_summary(const intake::Source& source);

/// A copy goes its own way, which is how a scanner looks ahead.
class Summariser {
 public:
  /// A log's hits so far, by record.
  using LogCounts = std::map<std::uint32_t, std::uint64_t>;

  /// The knowledge must outlive it.
  Summariser(const CompiledKnowledge& compiled, bool with_unknown);

  /// The harvest's lines and times are the log's own by now.
  void take(const Log& log, const Harvest& harvest, LogCounts& counts);
  void end_log(const Log& log, const LogCounts& counts, std::uint64_t lines);
  void add(const summary::Summary& other) { summary_.add(other); }
  /// Leaves the summariser unfit for use.
  summary::Summary release() { return std::move(summary_); }

  /// Gives the report its summary, and a match for each record, the most frequent first.
  void conclude(model::Report& report, const Circumstances& circumstances, bool redact,
                const summary::Summary* baseline) const;

 private:
  /// Points into the summary beside it, so a copy starts empty.
  struct Shortcuts {
    Shortcuts() = default;
    Shortcuts(const Shortcuts& /*other*/) {}
    Shortcuts(Shortcuts&&) = default;
    Shortcuts& operator=(const Shortcuts&) = delete;
    Shortcuts& operator=(Shortcuts&&) = default;
    ~Shortcuts() = default;

    std::vector<summary::RecordCount*> records;
    std::vector<std::uint32_t> counts;  // Within one harvest.
  };

  summary::RecordCount& count_of(std::uint32_t record);

  const CompiledKnowledge* compiled_;
  summary::Summary summary_;
  Shortcuts shortcuts_;
};

}  // namespace errkb::engine
