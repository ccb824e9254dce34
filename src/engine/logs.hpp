// Paths and streams as the logs that they hold.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "engine/watch.hpp"
#include "input/files.hpp"
#include "input/unpacker.hpp"
#include "model/log_time.hpp"
#include "text/block_reader.hpp"
#include "text/notebook.hpp"

namespace errkb::engine {

/// A file, an archive's member, or bytes that are fed.
struct Log {
  std::string name;
  std::optional<std::int64_t> modified_s = {};  ///< Absent for one that may be being written.
  bool is_named = true;                         ///< The user asked for this very input.
  bool is_binary = false;
  bool is_notebook = false;

  /// What was asked for by name is read whatever it looks like.
  [[nodiscard]] bool is_skipped() const { return is_binary && !is_named; }
  /// `encoding` is the user's, or empty.
  [[nodiscard]] text::BlockReader new_reader(const std::string& encoding) const;
};

/// How far the reading of a log, or of a stretch of one, has come.
struct LogPlace {
  std::uint64_t line_feeds = 0;
  model::LogTime last_time;
  std::optional<bool> ends_within_line;  ///< Absent while there has been no text.

  void advance(const LogPlace& by) {
    line_feeds += by.line_feeds;
    last_time = by.last_time.or_else(last_time);
    if (by.ends_within_line) ends_within_line = by.ends_within_line;
  }
  [[nodiscard]] std::uint64_t lines() const {
    return line_feeds + (ends_within_line.value_or(false) ? 1 : 0);
  }
};

/// Page-aligned: on some CPUs the kernel copies four times slower into anything else.
struct alignas(4096) Chunk {
  std::array<char, std::size_t{128} * 1024> bytes;
};

std::int64_t seconds_now();

constexpr std::size_t packed_head_bytes = 16;
/// Why bytes with this start cannot be fed chunk by chunk, if they cannot.
std::optional<model::Text> refusal_of_fed(std::string_view head);

/// A file to open.
struct ChosenFile {
  input::File file;
  std::size_t typed_bytes = 0;  ///< How much of its path the user gave.
};

/// The selected files below some paths.
class FileQueue {
 public:
  /// Both must outlive the queue.
  FileQueue(const std::vector<std::string>& paths, const input::Selection& selection)
      : paths_(paths), selection_(&selection) {}

  std::optional<std::variant<ChosenFile, model::Problem>> next();

 private:
  std::span<const std::string> paths_;
  const input::Selection* selection_;
  std::optional<input::Walker> walker_;
  std::size_t typed_bytes_ = 0;
};

/// Gives a watch with a listener the size of all that is to be read.
void measure(const std::vector<std::string>& paths, const input::Selection& selection,
             Watch& watch);

/// The logs in one file or stream, one after the other. Only Stop is thrown for what they hold.
class LogSource {
 public:
  /// `bytes` gives the file, where it is not to be opened by its path.
  LogSource(const ChosenFile& chosen, const input::Selection& selection, Watch& watch,
            input::ByteSource* bytes = nullptr);
  LogSource(const std::string& name, input::ByteSource& stream, const input::Selection& selection,
            Watch& watch);

  /// Null after the last.
  std::shared_ptr<const Log> next();
  /// Of the current log; 0 at its end. Of a notebook, all but the cells' outputs is blanked.
  std::size_t read(std::span<char> into);
  std::vector<model::Problem> take_problems() { return unpacker_.take_problems(); }

 private:
  /// Opens a file when first read, and lets the watch see every read.
  class Watched final : public input::ByteSource {
   public:
    Watched(std::string path, input::ByteSource* stream, Watch& watch)
        : path_(std::move(path)), source_(stream), watch_(&watch) {}
    std::size_t read(std::span<char> into) override;

   private:
    std::string path_;
    std::optional<input::FileSource> file_;
    input::ByteSource* source_;
    Watch* watch_;
  };

  void read_ahead();

  Watched bytes_;
  input::Unpacker unpacker_;
  Watch* watch_;
  bool is_named_;
  bool is_stream_ = false;
  std::string ahead_;
  std::size_t ahead_given_ = 0;
  std::optional<text::NotebookFilter> notebook_;
};

struct LogVisitor {
  /// Returns whether its bytes are wanted.
  std::function<bool(const std::shared_ptr<const Log>&)> on_log;
  std::function<void(std::string_view)> on_bytes;
  std::function<void(model::Problem)> on_problem;
};

/// Passes on each chunk as soon as it arrives.
void visit_logs(LogSource& source, const LogVisitor& visitor);
void visit_logs(const std::vector<std::string>& paths, const input::Selection& selection,
                Watch& watch, const LogVisitor& visitor);

}  // namespace errkb::engine
