// How a log's bytes stand for characters, given by name or told from its first bytes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace errkb::text {

inline constexpr char32_t replacement_character = 0xfffd;

struct Encoding {
  /// An ICU converter's name. Empty means UTF-8 or GB18030, decided line by line: a Chinese Windows
  /// log often has both.
  std::string name;
  std::size_t unit_bytes = 1;
  bool big_endian = false;

  /// The code unit that starts at `offset`.
  [[nodiscard]] char32_t unit_at(std::string_view bytes, std::size_t offset) const;
};

/// ICU's name for an encoding that the user asked for. Throws model::Error if it cannot be used.
std::string canonical_encoding(const std::string& name);

/// Nothing while more of the input must be seen. The answer never depends on how much has arrived.
/// `requested` is a canonical name, or empty.
std::optional<Encoding> detect_encoding(const std::string& requested, std::string_view head,
                                        bool at_end);

/// A whole file, transcoded if it is UTF-16 or UTF-32. Throws model::Error rather than replace
/// what cannot be decoded.
std::string to_utf8(std::string_view bytes);

/// Whether a line that is not valid UTF-8 is Chinese text rather than damaged UTF-8.
bool looks_like_gb18030(std::string_view line);

/// Whether a segment is 8-bit text in a wide file, or UTF-16 beyond ASCII in an 8-bit one, as where
/// cmd and PowerShell have written to the same log.
bool is_foreign_to(const Encoding& encoding, std::string_view segment);

}  // namespace errkb::text
