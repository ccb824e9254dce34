// A file held open and read by offset, so that it can be followed after it has been moved.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "input/files.hpp"

namespace errkb::input {

class OpenFile {
 public:
  explicit OpenFile(const std::string& path)
      : descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_ < 0) fail_with_errno();
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { ::close(descriptor_); }

  [[nodiscard]] struct stat status() const {
    struct stat status{};
    if (::fstat(descriptor_, &status) != 0) fail_with_errno();
    return status;
  }

  std::string_view read(std::uint64_t offset, std::size_t most, std::string& buffer) const {
    buffer.resize(std::max(buffer.size(), most));
    while (true) {
      const ssize_t count = ::pread(descriptor_, buffer.data(), most, static_cast<off_t>(offset));
      if (count >= 0) return {buffer.data(), static_cast<std::size_t>(count)};
      if (errno != EINTR) fail_with_errno();
    }
  }

 private:
  int descriptor_;
};

}  // namespace errkb::input
