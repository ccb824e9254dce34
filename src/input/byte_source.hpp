// Bytes that are pulled, wherever they come from.
#pragma once

#include <cstddef>
#include <span>

namespace errkb::input {

class ByteSource {
 public:
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  /// Fills the start of `into`, which is not empty, and gives the count: 0 only at the end.
  /// Throws model::Error of Fault::io, whose summary is the bare cause.
  virtual std::size_t read(std::span<char> into) = 0;
};

}  // namespace errkb::input
