// Cleaned text that remembers where it came from.
//
// Patterns are matched against segments: the runs of text between CRs and LFs. A progress bar that
// rewrites itself with CR is one line of many segments, and an error that it overwrote is still
// seen. So is a wrapped line: its decoded message has a CR for each line break.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/hit.hpp"
#include "text/cleaner.hpp"
#include "text/rewritten_text.hpp"
#include "text/unwrapper.hpp"

namespace errkb::text {

/// Whole segments, or one window of a segment too long to hold. Refers to the raw bytes, and copies
/// them only if some segment needs cleaning or unwrapping.
class Block {
 public:
  /// A line that was taken out of its envelope.
  struct Wrapped {
    model::Span text;            ///< Its segments.
    std::string_view time;       ///< The outermost envelope's, as written, or empty.
    bool has_remainder = false;  ///< Whether the last segment is the JSON itself.
  };

  /// Decides the fate of a message that may go on after the raw bytes.
  enum class Ending : std::uint8_t {
    open,  ///< It is left for the next block.
    full,  ///< The same, unless it comes first and so could never fit.
    last,  ///< It is taken as it is.
  };

  explicit Block(const Encoding& encoding);

  /// Returns how many of the raw bytes it has taken.
  std::size_t assign(std::string_view raw, std::uint64_t first_line, std::uint64_t byte_offset,
                     Form form = Form::lines, Ending ending = Ending::last);
  /// Makes this piece a window, responsible for matches that start in the given raw bytes.
  void restrict_to(model::Span owned_raw);

  /// Valid UTF-8, with no NUL and no terminal escapes.
  [[nodiscard]] std::string_view text() const { return narrow_.text(); }
  [[nodiscard]] std::uint64_t first_line() const { return first_line_; }
  [[nodiscard]] std::size_t line_feeds() const { return line_feeds_; }
  [[nodiscard]] bool is_window() const { return is_window_; }
  /// Whether the text is the raw bytes themselves.
  [[nodiscard]] bool is_verbatim() const { return !is_wide() && narrow_.is_verbatim(); }
  /// Where in the text a match may start. The rest of a window is context.
  [[nodiscard]] model::Span owned() const { return owned_; }
  /// The first line that is in another encoding than its input, or 0.
  [[nodiscard]] std::uint64_t foreign_line() const { return foreign_line_; }
  /// In the order of the text.
  [[nodiscard]] std::span<const Wrapped> wrapped() const { return wrapped_; }
  /// The offset and length in the input of a span within one segment.
  [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> origin_of(model::Span span) const;

 private:
  [[nodiscard]] bool is_wide() const { return wide_cleaner_.encoding().unit_bytes > 1; }
  void rewrite_wide(std::string_view raw);
  std::size_t rewrite_narrow(std::string_view raw, Ending ending);
  void note_if_foreign(std::string_view segment, std::string_view text_before);
  TracedView transcode(TracedView segment) const;
  [[nodiscard]] RewrittenText::Retrace retrace_wide() const;
  [[nodiscard]] RewrittenText::Retrace retrace_narrow() const;

  // UTF-16 and UTF-32 first become UTF-8, which is then read like any 8-bit input.
  mutable Cleaner wide_cleaner_;
  mutable TracedText transcoded_;
  RewrittenText wide_;
  mutable Unwrapper unwrapper_;
  RewrittenText narrow_;

  std::vector<Wrapped> wrapped_;
  std::string times_;
  std::vector<std::size_t> time_ends_;
  Form form_ = Form::lines;
  std::uint64_t first_line_ = 1;
  std::size_t line_feeds_ = 0;
  std::uint64_t byte_offset_ = 0;
  std::uint64_t foreign_line_ = 0;
  model::Span owned_;
  bool is_window_ = false;
};

}  // namespace errkb::text
