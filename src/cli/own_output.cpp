#include "cli/own_output.hpp"

#include <filesystem>

namespace errkb::cli {

std::optional<std::string> glob_of_own_output(const std::vector<std::string>& paths) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path output = fs::canonical("/dev/stdout", error);
  // One that is appended to may be a log in its own right.
  if (error || !fs::is_regular_file(output, error) || !fs::is_empty(output, error)) return {};
  for (const std::string& path : paths) {
    const fs::path below = output.lexically_relative(fs::canonical(path, error));
    if (error || below.empty() || *below.begin() == ".." || below == ".") continue;
    std::string glob = "/";
    for (const char byte : (path / below).string()) {
      if (std::string_view("*?[\\").find(byte) != std::string_view::npos) glob += '\\';
      glob += byte;
    }
    return glob;
  }
  return {};
}

}  // namespace errkb::cli
