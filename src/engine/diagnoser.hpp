// One diagnosis: the inputs of a job to observations, and those to a report with a verdict.
#pragma once

#include <memory>
#include <optional>
#include <set>

#include "diagnose/log_reader.hpp"
#include "engine/findings.hpp"
#include "engine/hard_wraps.hpp"
#include "engine/logs.hpp"
#include "match/finder.hpp"
#include "text/block_reader.hpp"

namespace errkb::engine {

/// From the user's words. Throws model::Error.
diagnose::Bounds read_bounds(const std::string& since, const std::string& until,
                             const std::string& nodes);

class Diagnoser {
 public:
  struct Options {
    Circumstances circumstances = {};
    std::string encoding = {};
    diagnose::Bounds bounds = {};
    input::Selection selection = {};
    Watch::Listener on_progress = {};
  };

  Diagnoser(std::shared_ptr<const CompiledKnowledge> compiled, Options options);
  Diagnoser(const Diagnoser&) = delete;
  Diagnoser& operator=(const Diagnoser&) = delete;
  ~Diagnoser() = default;

  void feed(std::string_view bytes);
  void start_input(std::string name);
  void feed_paths(const std::vector<std::string>& paths);
  void feed_stream(const std::string& name, input::ByteSource& stream);
  model::Report peek();
  /// Leaves the diagnoser as new. `applied` gets the ids of the rules that applied.
  model::Report finish(std::set<std::string>* applied = nullptr);

  /// Once stopped, it takes no more input until finish().
  [[nodiscard]] bool is_stopped() const { return progress_.is_stopped; }

 private:
  enum class Content : std::uint8_t { undecided, log, dump, error_file, skipped };

  /// All that input changes, so that peek() can work on a copy.
  struct Progress {
    Findings versions;
    diagnose::Observations job = {};
    std::vector<model::Problem> problems = {};
    std::vector<model::Problem> warnings = {};
    std::set<std::uint32_t> warned_records = {};
    Log input = {};
    bool is_stopped = false;
    Content content = Content::undecided;
    std::string held = {};  ///< The start of the input, or all of one that is read whole.
    std::optional<diagnose::LogReader> log = {};
    text::WrapGauge gauge = {};
    std::set<std::string> whole_runs = {};
    bool has_wrapped_log = false;
  };

  void read_logs(const std::vector<std::string>& named,
                 const std::function<void(Watch&, const LogVisitor&)>& visit);
  void decide(Progress& progress);
  void open_log(Progress& progress, bool is_fatal);
  void read_block(Progress& progress, const text::Block& block);
  void read_whole(Progress& progress);
  void end_input(Progress& progress);
  static void skip(Progress& progress, model::Text cause);
  [[nodiscard]] text::BlockReader::Sink sink_into(Progress& progress);
  [[nodiscard]] model::Report report(Progress progress, std::set<std::string>* applied) const;

  std::shared_ptr<const CompiledKnowledge> compiled_;
  Options options_;
  match::Finder finder_;
  PasteReader joiner_;
  Progress progress_;
  text::BlockReader blocks_;  // Started anew for each log, so a peek may use it before that.
  std::vector<std::shared_ptr<const model::Record>> records_;  // By index, loaded on first use.
  std::vector<diagnose::KnownHit> hits_;
};

}  // namespace errkb::engine
