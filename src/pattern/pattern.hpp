// One pattern, matched exactly against one line. This layer defines what a pattern means; finding
// the lines worth trying is left to `match`.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "model/hit.hpp"
#include "pattern/syntax.hpp"

namespace errkb::pattern {

enum class Result : std::uint8_t { no_match, match, gave_up };

struct Found {
  model::Span span;
  model::Captures captures;
};

Alphabet alphabet_of(std::string_view line);

/// A pattern that matches only where `source` matches all of the text.
inline std::string whole_text(const std::string& source) { return "^(?:" + source + ")$"; }

class Program;
class QuickProgram;

/// Safe to share between threads. Each alphabet's program is compiled on first use.
class Pattern {
 public:
  /// Throws model::Error on bad syntax.
  explicit Pattern(std::string_view source);
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;
  ~Pattern();

  /// Throws model::Error if an engine refuses the pattern, or if it matches an empty line.
  void validate() const;

  /// The first match that starts at `from` or later. A byte that is not UTF-8 reads as "?".
  Result search(std::string_view line, Alphabet alphabet, std::size_t from, Found& found) const;
  /// The same, without the cost of captures. `line` must be valid UTF-8.
  Result locate(std::string_view line, Alphabet alphabet, std::size_t from,
                model::Span& span) const;
  [[nodiscard]] bool matches(std::string_view line) const;

  /// How many bytes of a match, given in lower case, are the pattern's fixed words. It is 0 only
  /// for a pattern such as `.+` or `\d`, which would match nearly any line.
  [[nodiscard]] std::size_t fixed_bytes_in(std::string_view matched) const;

  /// The program that defines the matches. A search tries a quicker one first.
  const Program& program_for(Alphabet alphabet) const;

 private:
  /// Compiled on first use.
  template <class Compiled>
  struct Lazy {
    std::atomic<bool> is_compiled = false;
    std::once_flag once;
    std::unique_ptr<const Compiled> compiled;
  };

  /// Null where there is none.
  const QuickProgram* quick_program_for(Alphabet alphabet) const;
  Result decide(std::string_view line, Alphabet alphabet, std::size_t from, model::Span& span,
                model::Captures* captures) const;
  [[nodiscard]] bool is_indiscriminate() const;

  mutable std::once_flag probed_;
  mutable bool is_indiscriminate_ = false;
  mutable std::array<Lazy<QuickProgram>, 2> quick_programs_;
  mutable std::array<Lazy<Program>, 2> programs_;
  Syntax syntax_;
  std::vector<std::string> literals_;  // In lower case.
};

}  // namespace errkb::pattern
