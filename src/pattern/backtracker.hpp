// PCRE2, behind an owning type that meters its work. All calls into it are in this file's source.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pattern/pattern.hpp"

struct pcre2_real_code_8;

namespace errkb::pattern {

class Backtracker {
 public:
  enum class Subject : std::uint8_t { bytes, utf8, utf8_with_properties };
  enum class Allowance : std::uint8_t {
    for_each_start,  ///< A few steps wherever a match might begin, and a small stack.
    for_the_line     ///< Steps in proportion to the line, wherever they are spent.
  };

  /// `names` are the groups', from 1; empty for an unnamed one.
  Backtracker(const std::string& source, std::vector<std::string> names, Subject subject,
              Allowance allowance);

  /// Why PCRE2 refused the source, in which case there is no searching. Else empty.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }
  /// False where the system allows no JIT. Then searches are interpreted.
  bool compile_to_machine_code();

  /// `captures` may be null.
  Result search(std::string_view line, std::size_t from, model::Span& span,
                model::Captures* captures) const;

 private:
  std::unique_ptr<pcre2_real_code_8, void (*)(pcre2_real_code_8*)> code_{nullptr, nullptr};
  std::vector<std::string> names_;
  Allowance allowance_;
  bool is_machine_code_ = false;
  std::string refusal_;
};

}  // namespace errkb::pattern
