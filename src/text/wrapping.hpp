// Tells the lines that a container runtime or a JSON logger has wrapped around a message.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace errkb::text {

class JsonLine;

enum class Wrapping : std::uint8_t {
  by_line,   ///< Each line shows by itself whether it is wrapped.
  notebook,  ///< Each segment is one JSON string, as NotebookFilter leaves it.
  quoted,    ///< As `by_line`, after the `>` marks of a mail or an issue.
};

/// Whether the next line may hold more of this one's message, so that a file must not be cut
/// between them. `raw_line` is in an 8-bit encoding, without its LF.
bool continues_on_next_line(std::string_view raw_line);

/// The length of the `>` marks that a line starts with.
std::size_t quote_marks_of(std::string_view line);

/// Whether at least half the lines of an 8-bit log's start have such marks, or a traceback has.
bool is_quotation(std::string_view head);

/// `2024-03-05T10:00:00.123456789Z stderr F `
struct CriPrefix {
  std::string_view time;
  std::string_view stream;
  bool is_partial = false;
  std::size_t length = 0;
};

/// The prefix that `text` starts with. Reads no further than the first segment.
std::optional<CriPrefix> cri_prefix_of(std::string_view text);

/// Whether Docker has split a message after this line, which `json` has scanned.
bool is_docker_part(const JsonLine& json, std::string_view line, std::size_t raw_bytes);

/// The first place at `from` or later that may make its segment wrapped or in need of cleaning,
/// else the size. This is the only pass that a plain log pays for.
std::size_t find_notable_byte(std::string_view bytes, std::size_t from);

}  // namespace errkb::text
