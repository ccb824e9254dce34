#include "store/stamp.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>

#include "model/error.hpp"
#include "store/sqlite.hpp"

namespace errkb::store {
namespace {

/// The header counts commits, which file times are too coarse for. The rest shows another file in
/// the store's place.
std::string state_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return fmt::format("error {}", errno);
  if (!S_ISREG(status.st_mode)) return "no regular file";
  std::string header;
  try {
    header = Connection::to_file(path, Connection::Open::existing).header();
  } catch (const model::Error&) {
    return "unreadable";
  }
  // Once more, as NFS renews a file's times when it is opened.
  stat(path.c_str(), &status);
  return fmt::format("{} {} {} {}.{} {}", status.st_dev, status.st_ino, status.st_size,
                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec, header);
}

}  // namespace

Stamp::Stamp(std::string path) : path_(std::move(path)), state_(state_of(path_)) {}

bool Stamp::is_current() const { return state_of(path_) == state_; }

}  // namespace errkb::store
