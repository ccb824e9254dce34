// A pattern as machine code, from PCRE2's JIT: ten times as quick as RE2 on everyday lines, and a
// fraction of its size. It backtracks, so it is given only short lines and few steps.
#pragma once

#include <memory>
#include <utility>

#include "pattern/backtracker.hpp"

namespace errkb::pattern {

class QuickProgram {
 public:
  explicit QuickProgram(Backtracker backtracker) : backtracker_(std::move(backtracker)) {}

  /// Null where the system allows no JIT, or where its matches might differ from the Program's.
  static std::unique_ptr<const QuickProgram> compile(const Syntax& syntax, Alphabet alphabet);

  /// Where it gives up, the Program decides. `captures` may be null.
  Result search(std::string_view line, std::size_t from, model::Span& span,
                model::Captures* captures) const;

 private:
  Backtracker backtracker_;
};

}  // namespace errkb::pattern
