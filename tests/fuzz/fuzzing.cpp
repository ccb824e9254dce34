#include "fuzz/fuzzing.hpp"

#include <unicode/ustring.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace fuzz {
namespace {

struct ScratchFolder {
  ScratchFolder() { require(mkdtemp(path.data()) != nullptr, "there is a temporary folder"); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::string path = std::filesystem::temp_directory_path() / "errkb-fuzz-XXXXXX";
};

}  // namespace

void require(bool holds, const char* promise) {
  if (holds) return;
  static_cast<void>(std::fprintf(stderr, "broken promise: %s\n", promise));
  std::abort();
}

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

unsigned take_byte(std::string_view& input) {
  if (input.empty()) return 0;
  const auto byte = static_cast<unsigned char>(input.front());
  input.remove_prefix(1);
  return byte;
}

std::string_view take_line(std::string_view& input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

std::vector<std::vector<char>> chunks_of(std::string_view bytes, std::size_t largest) {
  std::vector<std::vector<char>> chunks;
  for (std::size_t step = bytes.size(); !bytes.empty(); step += 7919) {
    const std::string_view chunk = bytes.substr(0, 1 + (step % largest));
    chunks.emplace_back(chunk.begin(), chunk.end());
    bytes.remove_prefix(chunk.size());
  }
  return chunks;
}

std::string scratch_path(const std::string& name) {
  static const ScratchFolder folder;
  return folder.path + "/" + name;
}

}  // namespace fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  fuzz::run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
