// The input of a container, block by block.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "input/budget.hpp"

namespace errkb::input {

class Feed {
 public:
  /// Compressed input is charged to the `budget`; give none for a tar.
  Feed(ByteSource& source, Budget* budget) : source_(&source), budget_(budget) {}

  /// Empty at the end. Valid until the next call.
  std::string_view pull() {
    const std::size_t count = has_ended_ ? 0 : source_->read(buffer_->bytes);
    has_ended_ = count == 0;
    pulled_bytes_ += count;
    if (budget_ != nullptr) budget_->spend_on_input(count);
    return {buffer_->bytes.data(), count};
  }

  [[nodiscard]] std::uint64_t pulled_bytes() const { return pulled_bytes_; }
  /// Whether more was asked for than there is.
  [[nodiscard]] bool has_ended() const { return has_ended_; }

 private:
  struct alignas(4096) Buffer {
    std::array<char, std::size_t{128} * 1024> bytes;
  };

  ByteSource* source_;
  Budget* budget_;
  std::unique_ptr<Buffer> buffer_ = std::make_unique_for_overwrite<Buffer>();
  std::uint64_t pulled_bytes_ = 0;
  bool has_ended_ = false;
};

}  // namespace errkb::input
