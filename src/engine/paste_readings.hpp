// Reads pasted lines again as they may have been printed: without a chat's marks, and joined where
// they were wrapped. The records decide between the readings, and in doubt the text stays as it is.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evidence/traceback.hpp"
#include "match/finder.hpp"
#include "text/paragraph.hpp"

namespace errkb::engine {

using Hits = std::vector<model::Hit>;

/// One segment of pasted text.
struct PastedLine {
  std::uint64_t number = 0;
  text::TracedText text;  ///< Its origins count from the start of the input.
  Hits hits;
};

/// What stands for one or more pasted lines.
struct Reading {
  std::uint64_t number = 0;
  std::string text;  ///< Without margins, but indented as it was.
  Hits hits;
  std::size_t lines = 1;
};

/// For one thread. It keeps nothing from one call to the next.
class PasteReader {
 public:
  /// The matcher must outlive the reader.
  explicit PasteReader(const match::Matcher& matcher) : matcher_(&matcher) {}

  /// `tracebacks` has read all that came before the lines. `effort` adds up over an input, from 0.
  std::vector<Reading> read(std::vector<PastedLine> lines, evidence::TracebackReader tracebacks,
                            std::size_t& effort);
  /// The hits of one line as it stands.
  Hits search(text::TracedView text, std::uint64_t number);
  /// Whether `one` gains something, and loses nothing more exact than what it has.
  [[nodiscard]] bool is_better(const Hits& one, const Hits& other) const;

 private:
  struct Passage {
    const text::Paragraph& shape;
    std::span<PastedLine> lines;
  };

  [[nodiscard]] bool is_context(const model::Hit& hit) const;
  [[nodiscard]] const model::Hit* gain_of(const Hits& reading, const Hits& rival) const;

  std::vector<PastedLine> unescaped(const PastedLine& line);
  Hits best_hits(const Passage& passage, text::Stretch stretch, const text::TracedText& joined);
  void read_past_marks(const Passage& passage, std::size_t index, text::TracedView shown);
  [[nodiscard]] std::vector<std::size_t> doubtful_lines(const Passage& passage,
                                                        text::Stretch stretch) const;
  std::optional<Reading> joined_for_record(const Passage& passage, text::Stretch stretch);
  std::optional<Reading> joined_for_shape(const Passage& passage, text::Stretch stretch,
                                          bool is_in_traceback);
  void mend_captures(const Passage& passage, std::span<const text::LineEnd> ends,
                     text::Stretch stretch, Hits& hits);
  void read_paragraph(std::span<PastedLine> lines, std::span<const text::TracedText> shown,
                      evidence::TracebackReader& tracebacks, std::vector<Reading>& readings);

  const match::Matcher* matcher_;
  std::optional<match::Finder> finder_;  // Made on first use, since most pastes need none.
  text::Block block_{text::Encoding{"UTF-8"}};
  std::size_t effort_ = 0;
};

}  // namespace errkb::engine
