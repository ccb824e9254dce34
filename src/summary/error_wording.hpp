// Whether a word such as "error" or "failed" reports a failure where it stands, or only names,
// counts or denies one.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/hit.hpp"

namespace errkb::summary {

enum class Trigger : std::uint8_t {
  level,   ///< Says nothing by itself, but the line may have an error level.
  noun,    ///< "error" or "exception", alone or ending a class's name.
  fail,    ///< "fail", with any ending.
  label,   ///< Counts only before a colon or "error", as "fatal" does.
  phrase,  ///< "unable to", "denied".
  chinese
};

enum class Claim : std::uint8_t { none, failure, exception };

Claim claim_of(std::string_view line, model::Span word, Trigger trigger);

/// Whether the message is a stack frame, quoted source, a build's probe or a passing test.
/// `is_indented` tells whether white space was cut from its start.
bool is_bystander(std::string_view message, bool is_indented);

}  // namespace errkb::summary
