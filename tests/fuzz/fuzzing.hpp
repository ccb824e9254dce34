// What the libFuzzer targets share. scripts/fuzz runs them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fuzz {

/// Each target defines this. An exception that leaves it is a finding.
void run(std::string_view input);

/// Ends the process with a finding, unless the promise holds.
void require(bool holds, const char* promise);

bool is_utf8(std::string_view text);

/// Removes the first byte and gives it, to choose options by.
unsigned take_byte(std::string_view& input);
std::string_view take_line(std::string_view& input);

/// Chunks of up to `largest` bytes, each in memory of its own, so that ASan sees a read past one.
std::vector<std::vector<char>> chunks_of(std::string_view bytes, std::size_t largest);
inline std::string_view view_of(const std::vector<char>& bytes) {
  return {bytes.data(), bytes.size()};
}

/// A path in a folder that goes when the process ends.
std::string scratch_path(const std::string& name);

}  // namespace fuzz
