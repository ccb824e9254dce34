// A line without what differs between its repeats. A shape depends on its line alone, so counts of
// shapes merge exactly.
#pragma once

#include <string>
#include <string_view>

namespace errkb::summary {

/// Stands for a value in a shape or a template.
constexpr std::string_view variable_mark = "<*>";
constexpr std::size_t longest_shape_bytes = 300;

/// Appends one stretch of the line, from its message on, with white space squeezed and values
/// replaced. It is valid UTF-8 if the line is, and empty only if the line is.
void append_shape(std::string_view line, std::string& shape);

}  // namespace errkb::summary
