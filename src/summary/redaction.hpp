// Masks tokens, passwords and keys in text that a report quotes.
#pragma once

#include <string>
#include <string_view>

#include "model/hit.hpp"

namespace errkb::summary {

/// One line, shape or template with `[redacted]` for each secret. Takes linear time.
std::string redacted(std::string_view text);

/// The shape of `line` with a variable for each secret. A shape by itself may have lost what tells
/// a secret, such as the path of the program that takes it.
std::string redacted_shape(std::string_view shape, std::string_view line);

/// Masks the text and the captures, and keeps the span on the same words. The byte offset and
/// length still refer to the input.
void redact(model::Hit& hit);

}  // namespace errkb::summary
