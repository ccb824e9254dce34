// Writes a parsed pattern in the syntax of the two engines that confirm hits.
#pragma once

#include <optional>
#include <string>

#include "pattern/syntax.hpp"

namespace errkb::pattern {

/// Only named groups capture. Nothing where RE2 cannot say what the pattern means, or would spend
/// too long on each byte.
std::optional<std::string> write_for_re2(const Syntax& syntax, Alphabet alphabet);

/// For RE2: a small expression with a match that starts wherever an attempt of the pattern
/// succeeds.
std::string write_screen(const Syntax& syntax, Alphabet alphabet);

/// The first letter of a callout's text, which goes on with a count or a group's number. The item
/// after it may read that many characters, or that group's length, and then fail.
constexpr char count_callout = 'n';
constexpr char group_callout = 'g';

/// Every group captures, under its own number. Callouts stand around what may read far in one step.
/// For PCRE2_UTF and PCRE2_UCP.
std::string write_for_pcre2(const Syntax& syntax);

}  // namespace errkb::pattern
