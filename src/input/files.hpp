// Files and folders as named streams of bytes; unpacker.hpp opens those that hold others.
// What the bytes mean is left to other layers.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "input/byte_source.hpp"
#include "model/error.hpp"

namespace errkb::input {

[[noreturn]] void fail_with_errno();

struct File {
  std::string path;
  bool is_named = false;  ///< The path that was asked for, not one found in a folder.
  bool is_regular = false;
  std::uint64_t size = 0;
  std::int64_t modified_s = 0;
  std::pair<std::uint64_t, std::uint64_t> identity;  ///< Device and inode.
};

/// Gives a file, or every regular file below a folder in order of name, following links.
/// A folder that several paths lead to is visited once, by the first of them.
class Walker {
 public:
  using Filter = std::function<bool(std::string_view path)>;

  /// What `skips` is true for, below `path`, is neither given nor entered.
  explicit Walker(std::string path, Filter skips = {});

  std::optional<std::variant<File, model::Problem>> next();

 private:
  using Identity = decltype(File::identity);
  struct Folder {
    Identity identity;
    std::vector<std::string> paths_left;  ///< The next one is last.
  };

  std::optional<std::string> next_path();
  std::optional<File> visit(const std::string& path);
  void enter(const std::string& path, Identity identity);

  std::optional<std::string> named_path_;
  Filter skips_;
  std::vector<Folder> ancestors_;
  std::set<Identity> visited_;
};

/// Stops at the size that a regular file had when it was opened, which ends a scan whose own
/// output is being appended to the file. Opening fails as reading does.
class FileSource final : public ByteSource {
 public:
  /// `while_waiting` is called now and then while a pipe has nothing to give. It may throw.
  explicit FileSource(const std::string& path, std::function<void()> while_waiting = {});
  ~FileSource() override;

  std::size_t read(std::span<char> into) override;

 private:
  std::function<void()> while_waiting_;
  int descriptor_;
  std::uint64_t bytes_left_;
  bool may_wait_;
};

struct Visitor {
  /// `named` is true for the path that was asked for, false for a file found in a folder.
  /// A model::Error of Fault::io that it throws goes to `on_problem`.
  std::function<void(const std::string& path, bool named)> on_file;
  std::function<void(model::Problem)> on_problem;
};

/// Passes on all that a Walker gives.
void walk(const std::string& path, const Visitor& visitor);

/// Passes on the file's bytes, chunk by chunk. Throws model::Error, whose summary is the bare
/// cause.
void read_chunks(const std::string& path, const std::function<void(std::string_view)>& on_chunk);

/// Throws as read_chunks() does, and for a file too large to hold.
std::string read_file(const std::string& path);

}  // namespace errkb::input
