// Rewrites one line of 8-bit text to the clean segments that patterns are to see.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "text/cleaner.hpp"
#include "text/json_line.hpp"
#include "text/traced_text.hpp"
#include "text/wrapping.hpp"

namespace errkb::text {

/// What some raw bytes are known to be. A piece is part of a segment too long for one block.
enum class Form : std::uint8_t {
  lines,         ///< Wrapped or not, each by itself.
  quoted_lines,  ///< The same, after any `>` marks.
  strings,       ///< JSON strings in their quotes.
  plain_piece,   ///< Only to be cleaned.
  object_piece,  ///< Of a JSON line. Its escapes are decoded where they stand.
  string_piece,  ///< Of a JSON string.
};

class Unwrapper {
 public:
  enum class Outcome : std::uint8_t { unchanged, cleaned, unwrapped, unfinished };

  /// Its views last until the next call.
  struct Line {
    Outcome outcome = Outcome::unchanged;
    std::size_t raw_bytes = 0;  ///< Up to the CR or LF that ends it.
    TracedView text = {};       ///< Segments, with CRs between them.
    std::size_t joined_lines = 0;
    std::string_view time = {};
    bool has_remainder = false;
  };

  explicit Unwrapper(Encoding encoding) : raw_cleaner_(std::move(encoding)) {}

  /// Reads the first of the whole segments in `rest`, and those that belong to it. With `may_wait`,
  /// the outcome is `unfinished` if more of them could follow `rest`.
  Line read(TracedView rest, Form form, bool may_wait);

 private:
  static constexpr std::size_t deepest_wrapping = 4;

  /// Working memory for one envelope, while those inside it are read.
  struct Level {
    TracedText cleaned;
    JsonLine json;
    TracedText decoded;
  };

  struct Segment {
    TracedView text;
    std::size_t raw_bytes;
    bool is_changed;
  };

  Segment first_segment(TracedView rest, Cleaner& cleaner, std::size_t depth);
  Line read_cri(TracedView rest, CriPrefix prefix, bool may_wait);
  Line read_docker_parts(TracedView rest, Segment part, bool may_wait);
  Line read_escaped(const Segment& segment, Form form);
  [[nodiscard]] Line unwrapped(std::size_t raw_bytes, std::size_t joined_lines) const;

  void add_text(TracedView text, Cleaner& cleaner, std::size_t depth);
  void add_object(TracedView line, std::size_t depth);
  void add_value(TracedView line, const JsonValue& value, std::size_t depth);
  void add_remainder(TracedView line, const JsonLine& json);

  Cleaner raw_cleaner_;
  Cleaner decoded_cleaner_{{"UTF-8"}};
  std::array<Level, deepest_wrapping + 1> levels_;
  TracedText joined_;
  TracedText segments_;
  std::string time_;
  bool has_remainder_ = false;
};

}  // namespace errkb::text
