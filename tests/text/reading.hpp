// Reads bytes as the scanner does, and keeps what the blocks said.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "text/block_reader.hpp"

namespace reading {

struct Segment {
  std::uint64_t line = 0;
  std::string text;
  std::uint64_t byte_offset = 0;
  std::uint64_t byte_length = 0;
  bool operator==(const Segment&) const = default;
};

struct Wrapped {
  std::string text;
  std::string time;
  bool has_remainder = false;
  bool operator==(const Wrapped&) const = default;
};

struct Result {
  std::vector<Segment> segments;  ///< Without the empty ones.
  std::vector<Wrapped> wrapped;
  std::vector<Segment> found;  ///< Each place of the word that was asked for.
  bool operator==(const Result&) const = default;

  /// Each segment as `line:text`, with an LF after it.
  [[nodiscard]] std::string listing() const;
};

struct Options {
  std::string_view word = {};
  bool is_notebook = false;
};

/// Checks on the way that blocks are clean, and that random chunkings give the same.
Result read(std::string_view bytes, const Options& options = {});

/// The raw bytes behind the only place of `word`.
std::string raw_of(std::string_view bytes, std::string_view word, bool is_notebook = false);

/// Little-endian, with a byte order mark.
std::string utf16(std::string_view utf8);

/// With a few bytes changed, added or dropped.
std::string damaged(std::string bytes, std::mt19937& random);

}  // namespace reading
