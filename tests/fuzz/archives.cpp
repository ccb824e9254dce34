// Compressed files and archives, at any depth.
#include <algorithm>
#include <array>

#include "fuzz/fuzzing.hpp"
#include "input/unpacker.hpp"

namespace {

using namespace errkb::input;

class Memory final : public ByteSource {
 public:
  Memory(std::string_view bytes, std::size_t largest_read)
      : rest_(bytes), largest_read_(largest_read) {}

  std::size_t read(std::span<char> into) override {
    const std::size_t count = rest_.copy(into.data(), std::min(into.size(), largest_read_));
    rest_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view rest_;
  std::size_t largest_read_;
};

}  // namespace

void fuzz::run(std::string_view input) {
  constexpr Limits limits{.expansion_floor_bytes = 1U << 20U, .expansion_ratio = 10};
  static std::array<char, 4096> buffer;
  Memory file(input, input.size() % 2 == 0 ? SIZE_MAX : 61);
  const Selection everything({}, {});
  Unpacker unpacker("bundle", 0, file, everything, 0, limits);
  std::uint64_t unpacked = 0;
  while (const auto entry = unpacker.next()) {
    require(entry->name.starts_with("bundle"), "a member is named after its file");
    while (const std::size_t count = unpacker.read(buffer)) {
      unpacked += count;
      require(unpacked <= 2 * limits.expansion_floor_bytes, "unpacking stops at the limit");
    }
  }
  require(unpacker.take_problems().size() <= limits.problems + 1, "problems stop at the limit");
}
