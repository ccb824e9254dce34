// A pattern as machine code, from PCRE2's JIT: ten times as quick as RE2 on everyday lines, and a
// fraction of its size. It backtracks, so it is given only short lines and few steps.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pattern/pattern.hpp"

struct pcre2_real_code_8;

namespace errkb::pattern {

class QuickProgram {
 public:
  /// Null where the system allows no JIT, or where its matches might differ from the Program's.
  static std::unique_ptr<const QuickProgram> compile(const Syntax& syntax, Alphabet alphabet);

  /// Where it gives up, the Program decides. `captures` may be null.
  Result search(std::string_view line, std::size_t from, model::Span& span,
                model::Captures* captures) const;

 private:
  std::unique_ptr<pcre2_real_code_8, void (*)(pcre2_real_code_8*)> code_{nullptr, nullptr};
  std::vector<std::string> names_;  // From group 1; empty for an unnamed group.
};

}  // namespace errkb::pattern
