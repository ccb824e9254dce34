// One search of one or more inputs: bytes to blocks, blocks to hits, hits to a report.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <unordered_map>

#include "engine/collector.hpp"
#include "engine/part.hpp"
#include "engine/part_reader.hpp"
#include "render/hit_list.hpp"

namespace errkb::engine {

class Scanner {
 public:
  struct Options {
    ScanMode mode = ScanMode::lookup;
    bool with_similar = true;
    model::Severity least_severity = model::Severity::warning;
    Circumstances circumstances = {};
    std::string encoding = {};
    input::Selection selection = {};
    unsigned threads = 1;  ///< 0 for as many as there are cores.
    bool redact = false;
    bool with_unknown = true;  ///< This and the next are for a summary.
    std::shared_ptr<const summary::Summary> baseline = {};
    /// These return whether to go on.
    std::function<bool(const model::Hit&)> on_hit = {};
    std::function<bool(std::string_view)> on_output = {};
    Watch::Listener on_progress = {};
    render::ListFormat output_format = render::ListFormat::jsonl;
  };

  Scanner(std::shared_ptr<const CompiledKnowledge> compiled, Options options);
  Scanner(const Scanner&) = delete;
  Scanner& operator=(const Scanner&) = delete;
  ~Scanner() = default;

  void feed(std::string_view bytes);
  void start_input(std::string name);
  void feed_paths(const std::vector<std::string>& paths);
  void feed_stream(const std::string& name, input::ByteSource& stream);
  /// Returns only once it is stopped.
  void follow(const std::vector<std::string>& paths);
  void add_summary(const intake::Source& source);
  /// For a summary, as is the next. Gives the part's text, or nothing once it is stopped.
  std::optional<std::string> search_part(const CallersFile& file, ByteRange range);
  void add_part(std::string_view text);
  model::Report peek();
  /// The hits that finish() would announce, each with the collector that can explain it.
  void peek_hits(const std::function<void(const model::Hit&, const Collector&)>& on_hit);
  /// Leaves the scanner as new.
  model::Report finish();

  /// For the hit that `on_hit` has been handed.
  [[nodiscard]] model::Match explain(const model::Hit& hit) const {
    return collector_.explain(hit);
  }

  [[nodiscard]] bool has_hit_callback() const { return static_cast<bool>(options_.on_hit); }
  [[nodiscard]] bool is_summary() const { return options_.mode == ScanMode::summary; }
  /// Once stopped, it takes no more input until finish().
  [[nodiscard]] bool is_stopped() const { return stopped_; }

 private:
  /// A log that is searched on the calling thread, as its bytes come.
  struct Stream {
    std::shared_ptr<const Log> log;
    text::BlockReader blocks;
  };

  /// A file of which some parts have been added.
  struct PartedFile {
    std::shared_ptr<const Log> log;
    Extent extent;
  };

  [[nodiscard]] Stream new_stream(std::shared_ptr<const Log> log) const;
  void read(Stream& stream, std::string_view bytes);
  void end(const Stream& stream);
  void end_fed_input();
  void read_logs(LogSource& source);
  void read_files(const std::vector<std::string>& paths, Watch& watch);
  text::BlockReader::Sink sink_into(Collector& collector, const Stream& stream,
                                    Collector::Announce announce);
  void take(const std::shared_ptr<const Log>& log, Harvest& harvest);
  void announce(const model::Hit& hit);
  Collector::Announce announcer();
  void write_output();
  std::uint32_t index_of(const std::string& id);
  void take_part(Part& part);
  void end_parted_file();
  void unless_stopped(const std::function<void()>& step);

  std::shared_ptr<const CompiledKnowledge> compiled_;
  Options options_;
  Collector::Options collecting_;
  LineSearch search_;
  Collector collector_;
  const Log* searched_log_ = nullptr;  // The one that `search_` was last started on.
  std::optional<Stream> fed_;
  std::string fed_head_;  // Its first bytes, enough to know a compressed file by.
  bool is_fed_packed_ = false;
  std::optional<PartedFile> parted_;
  std::unordered_map<std::string_view, std::uint32_t> indexes_;  // By id, filled on first use.
  render::HitList hit_list_;
  std::vector<std::shared_ptr<const model::Record>> records_;  // By index, loaded on first use.
  bool stopped_ = false;
};

}  // namespace errkb::engine
