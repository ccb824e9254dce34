// Tells text from binary data by the first bytes.
#pragma once

#include <string_view>

namespace errkb::input {

/// Judges the first kilobytes of a stream. Text in any encoding is not binary, nor is a log with
/// stray control bytes or runs of NULs, nor anything doubtful.
bool is_binary(std::string_view head);

/// Whether a whole line of plain text has come, so that a live log need not be waited for.
bool starts_with_text_line(std::string_view head);

}  // namespace errkb::input
