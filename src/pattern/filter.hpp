// Loosens a pattern into an expression that Hyperscan can run over a whole block of lines.
#pragma once

#include <string>

#include "pattern/syntax.hpp"

namespace errkb::pattern {

/// Matches once in each line that is not empty.
inline constexpr const char* any_line = R"((?:^|[\r\n])[^\r\n])";

/// A caseless expression over bytes. Every line that the node matches holds a match of it.
std::string loose_expression(const Node& node);

}  // namespace errkb::pattern
