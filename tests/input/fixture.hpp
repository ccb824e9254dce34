// Makes archives in memory, and reads them back as a scan would.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "input/unpacker.hpp"

namespace errkb::input::fixture {

constexpr std::int64_t file_time_s = 1'700'000'000;
constexpr std::int64_t member_time_s = 1'600'000'000;

struct Item {
  std::string name;
  std::string bytes = {};
  std::int64_t modified_s = member_time_s;
  std::string hard_link = {};
  std::string soft_link = {};
  std::int64_t hole_bytes = 0;  ///< Before the bytes.
};

/// `format`, `filter` and `options` are in libarchive's words.
std::string pack(const std::string& format, const std::vector<Item>& items,
                 const std::string& options = "");
std::string compress(const std::string& filter, const std::string& bytes);

std::string log_lines(int count);
std::string noise(std::size_t size);
std::string repeat(const std::string& bytes, int times);
std::string flipped(std::string bytes, std::size_t offset);
/// Four bytes, the lowest first.
std::string field(std::size_t value);

class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::string all) : bytes(std::move(all)) {}
  std::size_t read(std::span<char> into) override;

  std::string bytes;
  std::size_t position = 0;
  std::size_t step_bytes = std::numeric_limits<std::size_t>::max();
  std::function<void()> at_end = [] {};
};

struct Result {
  std::vector<Entry> entries;
  std::vector<std::string> contents;
  std::vector<model::Problem> problems;

  /// Joined by spaces.
  [[nodiscard]] std::string names() const;
  /// Whether there is just one problem, in this file and with these words.
  [[nodiscard]] bool complains(std::string_view file, std::string_view words) const;
};

/// The outermost file is named "f".
Result unpack(ByteSource& source, const Selection& selection = {}, const Limits& limits = {});
Result unpack(const std::string& bytes, const Selection& selection = {}, const Limits& limits = {});

}  // namespace errkb::input::fixture
