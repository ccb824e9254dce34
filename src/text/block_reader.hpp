// Turns raw bytes, in chunks of any size, into blocks of clean text. What the blocks say, and
// where, does not depend on the chunking. This layer knows nothing of patterns.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "text/block.hpp"
#include "text/wrapping.hpp"

namespace errkb::text {

/// The largest block, in raw bytes. A longer segment is read in pieces: JSON is cut at its escaped
/// line breaks, and what has none is read in overlapping windows.
constexpr std::size_t max_block_bytes = std::size_t{64} * 1024;
/// The longest match that is sure to be found in such a segment.
constexpr std::size_t window_overlap_bytes = std::size_t{8} * 1024;

class BlockReader {
 public:
  /// The block is valid during the call.
  using Sink = std::function<void(const Block&)>;

  /// `encoding` is from canonical_encoding(), or empty to detect it.
  explicit BlockReader(std::string encoding = {}, Wrapping wrapping = Wrapping::by_line)
      : requested_(std::move(encoding)), wrapping_(wrapping) {}
  /// For an input, or the part of one that starts with the line at `byte_offset`, whose encoding is
  /// known. Lines count from 1.
  BlockReader(Encoding known, Wrapping wrapping, std::uint64_t byte_offset);

  void feed(std::string_view bytes, const Sink& sink);
  /// Gives the unfinished last line as if the input ended here, and leaves the reader as it is.
  void flush(const Sink& sink) const;

 private:
  /// Returns how many of the bytes are done with.
  std::size_t consume(std::string_view bytes, bool at_end, const Sink& sink);
  std::size_t emit_next(std::string_view bytes, bool at_end, const Sink& sink);
  std::size_t emit_piece(std::string_view bytes, Form form, bool at_end, Block& block,
                         const Sink& sink);
  Form form_of_long_segment(std::string_view bytes, Block& block) const;
  [[nodiscard]] std::size_t whole_segments(std::string_view bytes, bool first_only) const;
  [[nodiscard]] std::size_t whole_escaped_lines(std::string_view bytes, bool first_only) const;
  [[nodiscard]] std::size_t cut_near(std::string_view bytes, std::size_t offset) const;

  std::string requested_;
  Encoding encoding_;
  Wrapping wrapping_ = Wrapping::by_line;
  std::optional<Block> block_;  // Present once the encoding is known.
  std::string pending_;
  std::uint64_t line_ = 1;
  std::uint64_t byte_offset_ = 0;
  std::optional<Form> long_segment_;  // Present while one is being read.
  std::size_t context_bytes_ = 0;  // The start of the next window, which the last one has covered.
};

}  // namespace errkb::text
