#include "engine/part_reader.hpp"

#include <array>
#include <limits>

#include "engine/cuts.hpp"
#include "model/digest.hpp"

namespace errkb::engine {
namespace {

using model::say;

constexpr std::size_t kept_head_bytes = 4096;

/// Short only at the end or before a failure, so nothing depends on how the caller's reads fall.
/// Keeps the head, which is looked at several times.
class FileBytes final : public input::ByteSource {
 public:
  explicit FileBytes(const CallersFile& file)
      : file_(&file),
        size_(file.chosen.file.size == 0 ? std::numeric_limits<std::uint64_t>::max()
                                         : file.chosen.file.size) {}

  FileBytes& from(std::uint64_t offset) {
    offset_ = offset;
    failure_ = nullptr;
    return *this;
  }

  std::size_t read(std::span<char> into) override {
    if (failure_) std::rethrow_exception(failure_);
    std::size_t filled = 0;
    try {
      while (filled < into.size()) {
        const std::size_t count = read_some(into.subspan(filled));
        if (count == 0) break;
        filled += count;
        offset_ += count;
      }
    } catch (const model::Error& error) {
      if (filled == 0 || error.fault() != model::Fault::io) throw;
      failure_ = std::current_exception();
    }
    return filled;
  }

  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  /// As much of it as has been read.
  [[nodiscard]] std::string_view head() const { return head_; }

 private:
  std::size_t read_some(std::span<char> into) {
    if (offset_ < head_.size()) return head_.copy(into.data(), into.size(), offset_);
    if (offset_ >= size_) return 0;
    const std::size_t count =
        file_->read(offset_, into.first(std::min<std::uint64_t>(into.size(), size_ - offset_)));
    if (offset_ == head_.size()) {
      head_.append(into.data(), std::min(count, kept_head_bytes - offset_));
    }
    return count;
  }

  const CallersFile* file_;
  std::uint64_t size_;
  std::uint64_t offset_ = 0;
  std::string head_;
  std::exception_ptr failure_;
};

class PartReader {
 public:
  PartReader(const CallersFile& file, const input::Selection& selection,
             const std::string& encoding, Watch& watch, const PartVisitor& visitor)
      : chosen_(&file.chosen),
        selection_(&selection),
        encoding_(&encoding),
        watch_(&watch),
        visitor_(&visitor),
        bytes_(file) {}

  Extent read(ByteRange range) {
    Extent extent{chosen_->file.path, chosen_->file.size, range};
    try {
      if (const auto log = range.begin == 0 && extent.ends_file() ? nullptr : log_to_cut()) {
        extent.head_digest = model::digest(bytes_.head());
        read_range(log, extent);
        return extent;
      }
    } catch (const model::Error& error) {
      if (error.fault() != model::Fault::io) throw;
      // Before the first part has begun, reading the whole reports it as any scan does.
      if (range.begin > 0 || !extent.head_digest.empty()) {
        const std::uint64_t offset = std::max(bytes_.offset(), range.begin);
        visitor_->on_problem({say("reading failed at byte {}: {}", "读到第 {} 字节时出错：{}",
                                  offset, error.summary()),
                              extent.file});
        extent.is_last = true;
        return extent;
      }
    }
    if (range.begin == 0) read_whole();
    extent.is_last = range.begin == 0;
    return extent;
  }

 private:
  /// Null for a file that is not to be read, or that can be read only from its start.
  std::shared_ptr<const Log> log_to_cut() {
    if (selection_->excludes(chosen_->file.path, chosen_->typed_bytes)) return nullptr;
    if (input::Lookahead(bytes_.from(0)).sniff() != input::Format::plain) return nullptr;
    Watch unwatched({});
    const std::shared_ptr<const Log> log =
        LogSource(*chosen_, *selection_, unwatched, &bytes_.from(0)).next();
    return log && !log->is_skipped() && !log->is_notebook ? log : nullptr;
  }

  void read_whole() {
    LogSource source(*chosen_, *selection_, *watch_, &bytes_.from(0));
    const auto on_log = [this](const std::shared_ptr<const Log>& log) {
      visitor_->on_log(log, log->new_reader(*encoding_));
      return !log->is_skipped();
    };
    visit_logs(source, {on_log, visitor_->on_bytes, visitor_->on_problem});
  }

  /// In one pass, as a remote file is slow to seek in.
  void read_range(const std::shared_ptr<const Log>& log, const Extent& extent) {
    const text::Encoding encoding =
        text::detect_encoding(*encoding_, bytes_.head(), true).value_or(text::Encoding());
    const auto aligned = [&](std::uint64_t offset) {
      return offset - (offset % encoding.unit_bytes);
    };
    const std::uint64_t end =
        extent.ends_file() ? std::numeric_limits<std::uint64_t>::max() : aligned(extent.range.end);
    bytes_.from(aligned(extent.range.begin));
    CutFinder first(encoding, bytes_.offset());
    CutFinder last(encoding, end);
    bool has_started = false;
    const auto start_at = [&](std::uint64_t offset) {
      visitor_->on_log(log, {encoding, text::Wrapping::by_line, offset});
      has_started = true;
    };
    if (extent.range.begin == 0) start_at(0);
    const auto chunk = std::make_unique_for_overwrite<Chunk>();
    // Once the first finder has passed the end, both would come to the same cut.
    for (std::optional<std::size_t> stop; !stop && (has_started || first.passed() < end);) {
      watch_->check();
      const std::uint64_t offset = bytes_.offset();
      std::string_view bytes(chunk->bytes.data(), bytes_.read(chunk->bytes));
      if (bytes.empty()) return;
      watch_->add_read(bytes.size());
      if (offset + bytes.size() > end) {
        const std::size_t before = end - std::min(end, offset);
        stop = last.find(bytes.substr(before));
        if (stop) bytes = bytes.substr(0, before + *stop);
      }
      if (!has_started) {
        const std::optional<std::size_t> start = first.find(bytes);
        if (!start) continue;
        start_at(offset + *start);
        bytes.remove_prefix(*start);
      }
      visitor_->on_bytes(bytes);
    }
  }

  const ChosenFile* chosen_;
  const input::Selection* selection_;
  const std::string* encoding_;
  Watch* watch_;
  const PartVisitor* visitor_;
  FileBytes bytes_;
};

}  // namespace

void require_range(const CallersFile& file, ByteRange range) {
  const input::File& about = file.chosen.file;
  if (about.size == 0 ? range.begin == 0 : range.begin < std::min(range.end, about.size)) return;
  throw model::Error(model::Fault::argument,
                     say("{}: no byte from {} to {} is within its size of {}",
                         "{0}：从 {1} 到 {2} 没有任何字节位于其大小 {3} 之内", about.path,
                         range.begin, range.end, about.size));
}

Extent read_part(const CallersFile& file, ByteRange range, const input::Selection& selection,
                 const std::string& encoding, Watch& watch, const PartVisitor& visitor) {
  return PartReader(file, selection, encoding, watch, visitor).read(range);
}

}  // namespace errkb::engine
