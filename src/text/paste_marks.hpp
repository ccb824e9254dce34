// What a chat, a mail client or a web page adds to a log, and the text without it. A program may
// print any of these itself, so whether to believe the result is left to the caller.
#pragma once

#include <string_view>

#include "text/traced_text.hpp"

namespace errkb::text {

/// Places in a line.
struct Margins {
  std::size_t quotes_end = 0;  ///< After quote marks and a box's left border.
  std::size_t begin = 0;       ///< After a list's bullet too.
  std::size_t end = 0;         ///< Before a box's padding and right border.
};

/// Marks count only near the start of the line, or of a paragraph that has this indentation.
Margins margins_of(std::string_view line, std::size_t indent = 0);

std::size_t indent_of(std::string_view line);

/// Whether a line, without its margins, is blank, a code fence or an edge of a box.
bool is_divider(std::string_view line);

/// The bytes of the quotes or backticks that open one line and close another, or the same.
struct Enclosure {
  std::size_t opening = 0;
  std::size_t closing = 0;
};
Enclosure enclosure_of(std::string_view first, std::string_view last);

/// False where no function here would change the line.
bool may_have_marks(std::string_view line);

/// Whether the text has backslashes, and all of them are escapes of a JSON or Python string.
bool has_string_escapes(std::string_view text);
void append_string_content(TracedView escaped, TracedText& text);

/// Decodes HTML's character references, drops invisible characters and makes all spaces plain.
void append_as_shown(TracedView marked, TracedText& text);

/// Turns typographic quotes, dashes and dots back into what is typed for them.
void append_as_typed(TracedView typeset, TracedText& text);

}  // namespace errkb::text
