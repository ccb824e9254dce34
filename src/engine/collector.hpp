// Takes the harvests of a scan in input order, and keeps what the report needs of them.
#pragma once

#include <functional>
#include <map>

#include "engine/findings.hpp"
#include "engine/paste.hpp"
#include "engine/summariser.hpp"

namespace errkb::engine {

/// A copy goes its own way, which is how a scanner looks ahead.
class Collector {
 public:
  struct Options {
    LineSearch::Options search;
    Circumstances circumstances = {};
    bool with_similar = true;
    bool redact = false;
    std::shared_ptr<const summary::Summary> baseline = {};
  };
  using Announce = std::function<void(const model::Hit&)>;

  /// Both must outlive it.
  Collector(const CompiledKnowledge& compiled, const Options& options);

  /// `announce` may be empty. Only a summary may have several logs open at once.
  void take(const std::shared_ptr<const Log>& log, Harvest& harvest, const Announce& announce);
  /// For a lookup. Some hits wait for a later block, or for end_paste().
  void take_paste(const std::shared_ptr<const Log>& log, const text::Block& block, Harvest& harvest,
                  const Announce& announce);
  void end_paste(const std::shared_ptr<const Log>& log, const Announce& announce);
  void end_log(const std::shared_ptr<const Log>& log);
  void add_problem(model::Problem problem);
  void add_summary(summary::SavedSummary saved);
  void mark_as_partial() { has_partial_summary_ = true; }

  /// For a summary: gives up all that was counted, and says how far the one open log has come.
  summary::SavedSummary release(LogPlace& place);
  /// What another collector released, of the next stretch of this log. `counts` are its summary's.
  void add_stretch(const std::shared_ptr<const Log>& log, summary::SavedSummary found,
                   const Summariser::LogCounts& counts, const LogPlace& length);

  /// For the hit that is being announced.
  [[nodiscard]] model::Match explain(const model::Hit& hit) const;
  /// Ends the logs that are still open.
  model::Report report(bool partial);

 private:
  struct OpenLog {
    std::uint64_t number = 0;
    LogPlace place;
    Summariser::LogCounts counts;
  };

  void place(const Log& log, OpenLog& open, Harvest& harvest);
  OpenLog& open_log(const std::shared_ptr<const Log>& log);
  Paste::Take taker_for(const std::shared_ptr<const Log>& log, const Announce& announce);
  void take_segment(std::span<model::Hit> hits, const evidence::TracebackLine& traceback,
                    const OpenLog& open, const Announce& announce);
  void warn_of_unmet_fixes(model::Report& report) const;

  const CompiledKnowledge* compiled_;
  const Options* options_;
  Findings findings_;
  Summariser summariser_;
  Paste paste_;
  std::map<std::shared_ptr<const Log>, OpenLog> open_logs_;
  std::uint64_t logs_opened_ = 0;
  std::vector<model::Problem> problems_;
  std::uint64_t problems_left_out_ = 0;
  std::map<std::string, model::Problem> warnings_;  // By what they are about, to give each once.
  bool has_partial_summary_ = false;
};

}  // namespace errkb::engine
