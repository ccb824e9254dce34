// Keeps a scan from reading what it writes.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace errkb::cli {

/// Where stdout is a still empty file below one of the folders, the glob that excludes just it.
std::optional<std::string> glob_of_own_output(const std::vector<std::string>& paths);

}  // namespace errkb::cli
