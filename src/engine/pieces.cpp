#include "engine/pieces.hpp"

#include "engine/cuts.hpp"

namespace errkb::engine {

Piece PieceReader::next(PieceBuffer& buffer) {
  Piece piece;
  if (!log_) {
    log_ = source_.next();
    byte_offset_ = 0;
    piece.problems = source_.take_problems();
  }
  piece.log = log_;
  if (!log_ || log_->is_skipped()) {
    piece.ends_log = true;
    log_.reset();
    return piece;
  }
  const std::span<char> room = std::span(buffer.bytes).subspan(piece_bytes);
  char* const begin = room.data() - left_over_.size();
  left_over_.copy(begin, left_over_.size());
  std::size_t filled = 0;
  while (filled < room.size() && !piece.ends_log) {
    const std::size_t count = source_.read(room.subspan(filled));
    filled += count;
    piece.ends_log = count == 0;
  }
  const std::string_view bytes(begin, left_over_.size() + filled);
  if (byte_offset_ == 0) {
    encoding_ = log_->is_notebook
                    ? text::Encoding()
                    : text::detect_encoding(requested_, bytes, true).value_or(encoding_);
  }
  std::size_t cut = piece.ends_log ? bytes.size() : last_cut(bytes, encoding_);
  if (!piece.ends_log && (cut == 0 || bytes.size() - cut > piece_bytes)) {
    cut = bytes.size();
    piece.ends_within_line = true;
  }
  piece.bytes = bytes.substr(0, cut);
  piece.byte_offset = std::exchange(byte_offset_, byte_offset_ + cut);
  piece.encoding = encoding_;
  left_over_ = bytes.substr(cut);
  if (piece.ends_log) log_.reset();
  return piece;
}

}  // namespace errkb::engine
