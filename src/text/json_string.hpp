// The inside of a JSON string, read leniently: logs are cut short and damaged.
#pragma once

#include <string_view>

#include "text/traced_text.hpp"

namespace errkb::text {

/// Whether the byte at `position` follows a backslash that is not itself escaped.
bool is_escaped(std::string_view text, std::size_t position);

/// Decodes the escapes. A lone surrogate becomes U+FFFD, and what is no escape stays as it is.
void append_unescaped(TracedView escaped, TracedText& text);

/// Decodes `104, 105`, as journald writes a message that is not printable.
void append_byte_values(TracedView numbers, TracedText& text);

}  // namespace errkb::text
