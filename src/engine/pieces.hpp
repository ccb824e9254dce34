// Cuts the logs of one file into pieces that can be searched apart. Where the cuts fall depends on
// the bytes alone.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "engine/logs.hpp"

namespace errkb::engine {

/// Small enough to stay in a core's cache between being read and being searched.
constexpr std::size_t piece_bytes = std::size_t{256} * 1024;

/// Page-aligned: on some CPUs the kernel copies four times slower into anything else.
struct alignas(4096) PieceBuffer {
  std::array<char, 2 * piece_bytes> bytes;  ///< What the last piece left over, then what is read.
};

struct Piece {
  std::shared_ptr<const Log> log;  ///< Null after the last.
  std::string_view bytes;
  std::uint64_t byte_offset = 0;
  text::Encoding encoding;
  bool ends_log = false;
  bool ends_within_line = false;  ///< So the same reader must be given the next piece too.
  std::vector<model::Problem> problems;
};

class PieceReader {
 public:
  /// `encoding` is the user's, or empty.
  PieceReader(const ChosenFile& chosen, const input::Selection& selection, std::string encoding,
              Watch& watch)
      : source_(chosen, selection, watch), requested_(std::move(encoding)) {}

  Piece next(PieceBuffer& buffer);

 private:
  LogSource source_;
  std::string requested_;
  std::shared_ptr<const Log> log_;
  text::Encoding encoding_;
  std::uint64_t byte_offset_ = 0;
  std::string left_over_;
};

}  // namespace errkb::engine
