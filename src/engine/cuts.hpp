// Where a log may be cut, so that both sides read as they do in the whole: after a line that no
// other continues.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "text/encoding.hpp"

namespace errkb::engine {

/// The last such place in bytes that start with a line, else 0.
std::size_t last_cut(std::string_view bytes, const text::Encoding& encoding);

/// Finds a cut after any offset, from the bytes after it alone: the end of the first whole line
/// that will do. A later offset never gives an earlier cut.
class CutFinder {
 public:
  /// `offset` is at the start of a code unit.
  CutFinder(text::Encoding encoding, std::uint64_t offset)
      : encoding_(std::move(encoding)), offset_(offset) {}

  /// Takes the next bytes, in whole code units, and gives the cut if it is in or just after them.
  std::optional<std::size_t> find(std::string_view bytes);
  /// A finder from any offset up to this one comes to the same cut.
  [[nodiscard]] std::uint64_t passed() const { return line_feed_.value_or(offset_); }

 private:
  text::Encoding encoding_;
  std::uint64_t offset_;
  std::optional<std::uint64_t> line_feed_;  // Before `line_`; absent while a line is passed over.
  std::string line_;
};

}  // namespace errkb::engine
