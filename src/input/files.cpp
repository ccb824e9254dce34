#include "input/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <limits>
#include <memory>

namespace errkb::input {
namespace {

namespace fs = std::filesystem;
using model::Error;
using model::Fault;

constexpr std::size_t chunk_bytes = std::size_t{128} * 1024;
constexpr std::uint64_t no_bound = std::numeric_limits<std::uint64_t>::max();

/// Page-aligned: on some CPUs the kernel copies four times slower into anything else.
struct alignas(4096) Buffer {
  std::array<char, chunk_bytes> bytes;
};

[[noreturn]] void fail(std::error_code error) { throw Error(Fault::io, {error.message(), {}}); }

/// Does not wait for a FIFO's writer.
int open_for_reading(const std::string& path) {
  for (int no_wait = O_NONBLOCK;;) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY | no_wait);
    if (descriptor >= 0) return descriptor;
    // A file server's lease is only given up to a caller that waits.
    if (errno == EWOULDBLOCK && std::exchange(no_wait, 0) != 0) continue;
    if (errno != EINTR) fail_with_errno();
  }
}

bool becomes_readable(int descriptor) {
  constexpr int patience_ms = 50;
  pollfd waited{descriptor, POLLIN, 0};
  return ::poll(&waited, 1, patience_ms) > 0;
}

/// Files in /proc claim to be empty, so a size of 0 is no bound.
std::uint64_t size_bound(int descriptor) {
  struct stat status{};
  return ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0
             ? static_cast<std::uint64_t>(status.st_size)
             : no_bound;
}

}  // namespace

void fail_with_errno() { fail({errno, std::generic_category()}); }

Walker::Walker(std::string path, Filter skips)
    : named_path_(std::move(path)), skips_(std::move(skips)) {}

std::optional<std::variant<File, model::Problem>> Walker::next() {
  while (const std::optional<std::string> path = next_path()) {
    try {
      if (std::optional<File> file = visit(*path)) return std::move(*file);
    } catch (const Error& error) {
      return model::Problem{error.summary(), *path};
    }
  }
  return std::nullopt;
}

std::optional<std::string> Walker::next_path() {
  if (named_path_) return std::exchange(named_path_, std::nullopt);
  while (!ancestors_.empty()) {
    std::vector<std::string>& paths = ancestors_.back().paths_left;
    if (paths.empty()) {
      ancestors_.pop_back();
      continue;
    }
    std::string path = std::move(paths.back());
    paths.pop_back();
    if (!skips_ || !skips_(path)) return path;
  }
  return std::nullopt;
}

std::optional<File> Walker::visit(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) fail_with_errno();
  const Identity identity{status.st_dev, status.st_ino};
  if (S_ISDIR(status.st_mode)) {
    enter(path, identity);
    return std::nullopt;
  }
  const bool is_named = ancestors_.empty();
  const bool is_regular = S_ISREG(status.st_mode);
  if (!is_named && !is_regular) return std::nullopt;
  const auto size = static_cast<std::uint64_t>(status.st_size);
  return File{path, is_named, is_regular, size, status.st_mtime, identity};
}

void Walker::enter(const std::string& path, Identity identity) {
  if (std::ranges::find(ancestors_, identity, &Folder::identity) != ancestors_.end()) {
    throw Error(Fault::io,
                model::say("a link to a folder that contains it", "该链接指向了它的上级目录"));
  }
  if (!visited_.insert(identity).second) return;
  std::vector<std::string> children;
  std::error_code error;
  for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    children.push_back(entry->path());
  }
  if (error) fail(error);
  std::ranges::sort(children, std::greater{});
  ancestors_.push_back({identity, std::move(children)});
}

FileSource::FileSource(const std::string& path, std::function<void()> while_waiting)
    : while_waiting_(std::move(while_waiting)),
      descriptor_(open_for_reading(path)),
      bytes_left_(size_bound(descriptor_)),
      may_wait_(bytes_left_ == no_bound) {}

FileSource::~FileSource() { ::close(descriptor_); }

std::size_t FileSource::read(std::span<char> into) {
  while (bytes_left_ > 0) {
    if (may_wait_ && !becomes_readable(descriptor_)) {
      if (while_waiting_) while_waiting_();
      continue;
    }
    const ssize_t count =
        ::read(descriptor_, into.data(), std::min<std::uint64_t>(bytes_left_, into.size()));
    if (count >= 0) {
      bytes_left_ -= static_cast<std::uint64_t>(count);
      return static_cast<std::size_t>(count);
    }
    may_wait_ = may_wait_ || errno == EAGAIN;
    if (errno != EINTR && errno != EAGAIN) fail_with_errno();
  }
  return 0;
}

void walk(const std::string& path, const Visitor& visitor) {
  Walker walker(path);
  while (auto found = walker.next()) {
    const File* file = std::get_if<File>(&*found);
    if (file == nullptr) {
      visitor.on_problem(std::get<model::Problem>(std::move(*found)));
      continue;
    }
    try {
      visitor.on_file(file->path, file->is_named);
    } catch (const Error& error) {
      if (error.fault() != Fault::io) throw;
      visitor.on_problem({error.summary(), file->path});
    }
  }
}

void read_chunks(const std::string& path, const std::function<void(std::string_view)>& on_chunk) {
  FileSource file(path);
  const auto buffer = std::make_unique_for_overwrite<Buffer>();
  while (const std::size_t count = file.read(buffer->bytes)) {
    on_chunk({buffer->bytes.data(), count});
  }
}

std::string read_file(const std::string& path) {
  const auto require_small = [](std::uint64_t size) {
    constexpr std::uint64_t largest_bytes = std::uint64_t{1} << 30U;
    if (size <= largest_bytes) return;
    throw Error(Fault::io, model::say("over {} GiB, too large to read whole",
                                      "超过 {} GiB，无法整个读入", largest_bytes >> 30U));
  };
  struct stat status{};
  if (::stat(path.c_str(), &status) == 0) require_small(static_cast<std::uint64_t>(status.st_size));
  std::string bytes;
  read_chunks(path, [&](std::string_view chunk) {
    require_small(bytes.size() + chunk.size());
    bytes += chunk;
  });
  return bytes;
}

}  // namespace errkb::input
