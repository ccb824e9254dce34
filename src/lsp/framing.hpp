// The base protocol of LSP: a stream of bytes to message bodies, and back. It does no I/O.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace errkb::lsp {

/// A larger body is passed over, and never held in memory.
constexpr std::size_t largest_message_bytes = std::size_t{256} << 20U;

enum class FramingFault : std::uint8_t { bad_header, too_large, unknown_charset };

/// A message's body, or why there is none.
using Frame = std::variant<std::string, FramingFault>;

/// After a fault it goes on at the next Content-Length, wherever in a line that begins.
class FrameReader {
 public:
  explicit FrameReader(std::size_t largest_body = largest_message_bytes)
      : largest_body_(largest_body) {}

  /// Takes the next bytes, cut anywhere, and gives the frames that they complete.
  std::vector<Frame> feed(std::string_view bytes);

 private:
  struct Header {
    std::optional<std::uint64_t> length;
    bool has_lines = false;
    bool has_unknown_charset = false;
    bool is_faulted = false;
  };

  void read_line(std::string line, std::vector<Frame>& frames);
  void end_header(std::vector<Frame>& frames);
  void note_junk(std::vector<Frame>& frames);

  std::size_t largest_body_;
  std::string line_;  // In lower case. Of a long line, just the end.
  Header header_;
  bool expects_junk_ = false;  // The body of a message whose header has had its fault.
  std::uint64_t bytes_due_ = 0;
  std::optional<std::string> body_;  // None while one is passed over.
};

std::string framed(std::string_view body);

}  // namespace errkb::lsp
