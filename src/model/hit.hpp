#pragma once

#include <cstdint>
#include <string>

#include "model/log_time.hpp"
#include "model/record.hpp"

namespace errkb::model {

/// A half-open range of bytes.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
  bool operator==(const Span&) const = default;
};

/// One line that one record matches.
struct Hit {
  std::uint32_t record = 0;  ///< Index into the matcher's records.
  std::string file;
  std::uint64_t line = 0;         ///< From 1, counting line feeds.
  std::string text;               ///< The line, decoded and cleaned.
  Span span;                      ///< What matched, within `text`.
  std::uint64_t byte_offset = 0;  ///< What matched, in the caller's own bytes.
  std::uint64_t byte_length = 0;
  Captures captures;
  std::size_t fixed_bytes = 0;  ///< What the pattern spells out; 0 if any line would match.
  LogTime time = {};
  bool operator==(const Hit&) const = default;
};

/// The hit as one line of `scan --format jsonl`. Written directly: a scan can have millions.
std::string json_line(const Hit& hit, const Outline& record);

}  // namespace errkb::model
