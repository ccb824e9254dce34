#include "input/tails.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "input/content.hpp"
#include "input/format.hpp"
#include "input/open_file.hpp"
#include "model/ascii.hpp"

namespace errkb::input {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t head_bytes = 4096;
constexpr std::size_t mark_bytes = 256;
constexpr std::size_t tail_chunk_bytes = std::size_t{128} * 1024;
/// A program may go on writing to a file for a while after it has been moved away.
constexpr std::chrono::seconds grace{60};

bool agree(std::string_view left, std::string_view right) {
  return !left.empty() && !right.empty() && (left.starts_with(right) || right.starts_with(left));
}

/// For app.log: app.log.1, app.log-20250306, app.log.old or app.1.log.
bool is_rotated_name(std::string_view name, std::string_view original) {
  const auto is_rotation_mark = [](std::string_view mark) {
    return mark == ".old" || mark == ".bak" ||
           (mark.size() >= 2 && mark.find_first_of(".-_") == 0 && model::is_digit(mark[1]));
  };
  if (name.starts_with(original)) return is_rotation_mark(name.substr(original.size()));
  const std::size_t dot = original.rfind('.');
  return dot != std::string_view::npos && name.size() > original.size() &&
         name.starts_with(original.substr(0, dot)) && name.ends_with(original.substr(dot)) &&
         is_rotation_mark(name.substr(dot, name.size() - original.size()));
}

}  // namespace

struct Tails::Tail {
  explicit Tail(File found) : file(std::move(found)), bytes(file.path) {}

  /// Whether `other` has the first and the last of the bytes read so far, in their places.
  bool is_held_by(const OpenFile& other, std::string& buffer) const {
    return other.read(offset - mark.size(), mark.size(), buffer) == mark &&
           other.read(0, head.size(), buffer) == head;
  }

  File file;
  OpenFile bytes;
  std::uint64_t number = 0;
  std::uint64_t offset = 0;
  std::string head;
  std::string former_head;  ///< Before the last truncation.
  std::string mark;         ///< The last bytes read, to tell a file that was refilled meanwhile.
  Clock::time_point last_growth = Clock::now();
};

Tails::Tails(std::vector<std::string> paths, const Selection& selection, Listener listener)
    : paths_(std::move(paths)), selection_(&selection), listener_(std::move(listener)) {}

Tails::~Tails() = default;

/// logrotate's copytruncate leaves what has been read already under a longer name.
bool Tails::is_copy(const File& file, std::string_view head) const {
  return !is_first_poll_ && std::ranges::any_of(tails_, [&](const Tail& tail) {
    if (!is_rotated_name(file.path, tail.file.path)) return false;
    std::string buffer;
    const std::string_view original = tail.bytes.read(0, head_bytes, buffer);
    // Only where the original has been truncated can a copy have more than it.
    return original.starts_with(head) || agree(head, tail.former_head) ||
           (!original.starts_with(tail.head) && agree(head, tail.head));
  });
}

/// What was written between the last poll and the truncation is now in the copy alone.
void Tails::read_rest_from_copy(const Tail& tail) {
  for (const auto& [identity, passed] : passed_over_) {
    if (!passed.is_copy || passed.file.size <= tail.offset ||
        !is_rotated_name(passed.file.path, tail.file.path)) {
      continue;
    }
    std::optional<OpenFile> copy;
    try {
      if (!tail.is_held_by(copy.emplace(passed.file.path), buffer_)) continue;
    } catch (const model::Error&) {
      continue;  // It has been compressed meanwhile.
    }
    for (std::uint64_t offset = tail.offset;;) {
      const std::string_view bytes = copy->read(offset, tail_chunk_bytes, buffer_);
      if (bytes.empty()) return;
      offset += bytes.size();
      listener_.on_bytes(tail.number, tail.file, bytes);
    }
  }
}

void Tails::consider(const File& file, std::size_t typed_bytes) {
  found_.insert(file.identity);
  if (followed_.contains(file.identity)) return;
  const bool is_selected = selection_->includes(file.path, typed_bytes);
  if (const auto passed = passed_over_.find(file.identity); passed != passed_over_.end()) {
    File& judged = passed->second.file;
    judged.path = file.path;
    if (judged.size == file.size && judged.modified_s == file.modified_s) return;
    passed_over_.erase(passed);
  }
  // At first, an archive may hold members that are selected.
  if (!is_selected && !is_first_poll_) return;
  if (!file.is_regular) {
    throw model::Error(model::Fault::io,
                       model::say("only regular files can be followed", "只能跟踪普通文件"));
  }
  std::list<Tail> opened;
  Tail& tail = opened.emplace_back(file);
  const struct stat status = tail.bytes.status();
  const std::string_view head = tail.bytes.read(0, head_bytes, buffer_);
  // What is still empty, or was just replaced, is judged at the next poll.
  if ((head.empty() && !file.is_named) || Identity(status.st_dev, status.st_ino) != file.identity) {
    return;
  }
  const bool is_packed = format_of(head) != Format::plain || (is_binary(head) && !file.is_named);
  if (is_packed || is_copy(file, head)) {
    const bool is_missed =
        !is_first_poll_ && format_of(head) != Format::plain &&
        std::ranges::none_of(tails_, [&](const Tail& other) {
          const std::string_view name = file.path;
          const std::string_view unpacked = name.substr(0, name.rfind('.'));
          return unpacked == other.file.path || is_rotated_name(unpacked, other.file.path);
        });
    passed_over_.emplace(file.identity, PassedOver{file, !is_packed, is_missed});
    if (is_packed && is_first_poll_) listener_.on_packed(file, typed_bytes);
    return;
  }
  if (!is_selected) return;
  followed_.insert(file.identity);
  tail.number = ++tails_started_;
  tails_.splice(tails_.end(), opened);
}

void Tails::find_files() {
  found_.clear();
  problems_.clear();
  for (const std::string& path : paths_) {
    Walker walker(path,
                  [&](std::string_view name) { return selection_->excludes(name, path.size()); });
    while (auto found = walker.next()) {
      if (auto* problem = std::get_if<model::Problem>(&*found)) {
        // A path is briefly absent in the midst of a rotation.
        if (!paths_seen_.contains(problem->file)) problems_.push_back(std::move(*problem));
        continue;
      }
      const File& file = std::get<File>(*found);
      try {
        consider(file, path.size());
        if (file.is_named) paths_seen_.insert(path);
      } catch (const model::Error& error) {
        if (error.fault() != model::Fault::io) throw;
        problems_.push_back({error.summary(), file.path});
      }
    }
  }
  std::erase_if(passed_over_,
                [this](const auto& passed) { return !found_.contains(passed.first); });
  for (const auto& [identity, passed] : passed_over_) {
    if (!passed.is_missed) continue;
    problems_.push_back({model::say("an archive that appears while following is not read",
                                    "跟踪期间出现的压缩包不会被读取"),
                         passed.file.path});
  }
  is_first_poll_ = false;
}

bool Tails::read_on(Tail& tail) {
  const struct stat status = tail.bytes.status();
  if (!tail.is_held_by(tail.bytes, buffer_)) {
    read_rest_from_copy(tail);
    listener_.on_end(std::exchange(tail.number, ++tails_started_));
    tail.former_head = std::exchange(tail.head, {});
    tail.mark.clear();
    tail.offset = 0;
  }
  // Only up to the size just seen, so that one busy file does not starve the others.
  while (std::cmp_less(tail.offset, status.st_size)) {
    const std::string_view bytes = tail.bytes.read(tail.offset, tail_chunk_bytes, buffer_);
    if (bytes.empty()) break;
    tail.head += bytes.substr(0, head_bytes - tail.head.size());
    tail.mark += bytes.substr(bytes.size() - std::min(bytes.size(), mark_bytes));
    tail.mark.erase(0, tail.mark.size() - std::min(tail.mark.size(), mark_bytes));
    tail.offset += bytes.size();
    tail.last_growth = Clock::now();
    listener_.on_bytes(tail.number, tail.file, bytes);
  }
  if (found_.contains(tail.file.identity)) tail.last_growth = Clock::now();
  return status.st_nlink > 0 && Clock::now() - tail.last_growth < grace;
}

void Tails::poll() {
  find_files();
  for (auto tail = tails_.begin(); tail != tails_.end();) {
    bool is_kept = false;
    try {
      is_kept = read_on(*tail);
    } catch (const model::Error& error) {
      if (error.fault() != model::Fault::io) throw;
      problems_.push_back({error.summary(), tail->file.path});
      is_kept = found_.contains(tail->file.identity);
    }
    if (!is_kept) {
      followed_.erase(tail->file.identity);
      listener_.on_end(tail->number);
    }
    tail = is_kept ? std::next(tail) : tails_.erase(tail);
  }
}

}  // namespace errkb::input
