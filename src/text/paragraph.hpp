// Pasted lines with no divider between them, and what their shape says of where a terminal or a
// mail client has broken one line into several. Shape is seldom proof, so this only makes offers.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "text/line_shape.hpp"
#include "text/paste_marks.hpp"

namespace errkb::text {

/// How a line may have been broken.
enum class Break : std::uint8_t {
  at_words,   ///< At spaces and hyphens, and within a word too long for any line.
  at_column,  ///< At the last column, whatever stands there.
  at_spaces,  ///< At spaces alone.
};

/// Lines of a paragraph, from `first` up to but without `end`.
struct Stretch {
  std::size_t first;
  std::size_t end;
};

/// What shows that a line was cut at a column, where a word may go on in the next line.
struct LineEnd {
  bool is_full = false;         ///< No line is wider.
  bool is_repeated = false;     ///< It is full, and so is another.
  bool is_suspect = false;      ///< It is full, and as wide as a terminal or before a lone word.
  bool is_usual = false;        ///< It is full, and too many are for that to be chance.
  bool is_in_quotes = false;    ///< Within a quoted word, which a later line closes.
  bool precedes_start = false;  ///< The next line looks like the start of something else.
};

class Paragraph {
 public:
  /// The lines must outlive it.
  explicit Paragraph(std::span<const TracedView> lines);

  [[nodiscard]] TracedView without_margins(std::size_t line) const;
  /// The longest stretch from this line in which no line had room for the next one's first word.
  [[nodiscard]] Stretch stretch_from(std::size_t first) const;
  /// Whether the line opens as a message does, with a time, a level or a name and a colon.
  [[nodiscard]] bool opens_message(std::size_t line) const;
  /// Whether the line opens with a plain word in lower case.
  [[nodiscard]] bool carries_on_sentence(std::size_t line) const;
  /// Whether the stretch fills the paragraph's width, and so do enough lines to rule out chance.
  [[nodiscard]] bool is_plainly_broken(Stretch stretch) const;
  /// Whether all its lines but the last end at a column that looks like a terminal's last.
  [[nodiscard]] bool ends_at_one_column(Stretch stretch) const;
  /// One for each line.
  [[nodiscard]] std::vector<LineEnd> line_ends() const;

  /// One line, without margins and the paragraph's indentation. Before each of the lines `parted`
  /// goes text that no message has, which tells whether a pattern minds what stands there.
  [[nodiscard]] TracedText joined(Stretch stretch, Break kind,
                                  std::span<const std::size_t> parted = {}) const;
  /// The joined text without the quotes around it, or around the paragraph.
  [[nodiscard]] TracedView unquoted(Stretch stretch, TracedView joined) const;

 private:
  struct Line {
    TracedView text;
    Margins margins;
    std::size_t indent;  // After the margin, as far as its neighbours share it.
    Widths width;        // Up to the last character that shows.
    Widths first_word;
    bool is_one_word;
  };

  [[nodiscard]] std::string_view words_of(std::size_t line) const;
  [[nodiscard]] std::size_t width_needed(std::size_t line, Measure measure) const;
  [[nodiscard]] std::size_t width_of(Stretch stretch, Measure measure) const;
  [[nodiscard]] std::size_t end_from(std::size_t first, Measure measure) const;
  [[nodiscard]] std::size_t last_column(std::size_t line) const;
  [[nodiscard]] std::size_t end_of_quoted_word(std::size_t line) const;
  [[nodiscard]] bool starts_anew(std::size_t line) const;
  [[nodiscard]] bool is_full(Stretch stretch, std::size_t line) const;
  [[nodiscard]] bool is_broken_in_word(Stretch stretch, std::size_t line) const;

  std::vector<Line> lines_;
  std::size_t width_ = 0;
  std::size_t full_lines_ = 0;
};

}  // namespace errkb::text
