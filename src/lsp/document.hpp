// The text that an editor has open, and its places as byte offsets and as positions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace errkb::lsp {

enum class PositionEncoding : std::uint8_t { utf8, utf16, utf32 };

/// How the client counts.
struct Counting {
  PositionEncoding encoding = PositionEncoding::utf16;
  bool lone_cr_ends_line = true;
};

/// Both from 0.
struct Position {
  std::size_t line;
  std::size_t character;
};

/// In bytes.
struct Span {
  std::size_t begin;
  std::size_t end;
};

class Document {
 public:
  /// The text is valid UTF-8.
  Document(std::string_view text, Counting counting);

  [[nodiscard]] std::string_view text() const { return text_; }
  /// Returns the offset of the first byte that differs, as editors often send some that do not.
  std::size_t replace(Span span, std::string_view text);

  [[nodiscard]] std::size_t line_count() const { return line_starts_.size(); }
  /// Without its line end.
  [[nodiscard]] Span span_of_line(std::size_t line) const;
  [[nodiscard]] bool starts_line(std::size_t offset) const;
  /// A position past the end of its line or of the text means that end.
  [[nodiscard]] std::size_t offset_of(Position position) const;
  [[nodiscard]] Position position_of(std::size_t offset) const;

 private:
  [[nodiscard]] std::size_t units_of(char byte) const;

  Counting counting_;
  std::string text_;
  std::vector<std::size_t> line_starts_{0};
};

}  // namespace errkb::lsp
