// The two passes that every byte goes through, in AVX2 where the CPU has it. Each does whole
// strides only, and nothing on another CPU: the caller goes on from where it stops.
#pragma once

#include <string_view>

namespace errkb::text::wide {

/// Adds to `count`, and returns how many bytes it has covered.
std::size_t count_line_feeds(std::string_view bytes, std::size_t& count);

/// Skips bytes without NUL, escape, non-ASCII, `td`, or a brace before a quote or a blank.
std::size_t skip_plain(std::string_view bytes, std::size_t from);

}  // namespace errkb::text::wide
