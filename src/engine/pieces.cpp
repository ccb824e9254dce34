#include "engine/pieces.hpp"

#include "text/wrapping.hpp"

namespace errkb::engine {
namespace {

std::size_t last_wide_cut(std::string_view bytes, const text::Encoding& encoding) {
  const std::size_t unit = encoding.unit_bytes;
  const auto line_begin = [&](std::size_t at) {
    while (at > 0 && encoding.unit_at(bytes, at - unit) != U'\n') at -= unit;
    return at;
  };
  std::size_t cut = line_begin(bytes.size() - (bytes.size() % unit));
  while (cut > 0) {
    const std::size_t begin = line_begin(cut - unit);
    std::string line;  // Beyond ASCII, only its length in UTF-8 matters.
    for (std::size_t at = begin; at < cut - unit; at += unit) {
      const char32_t value = encoding.unit_at(bytes, at);
      if (value < 0x80) line += static_cast<char>(value);
      if (value >= 0x80 && value != U'\ufeff') line += "???";
    }
    if (!text::continues_on_next_line(line)) break;
    cut = begin;
  }
  return cut;
}

/// Just past the last line that no other continues, else 0.
std::size_t last_cut(std::string_view bytes, const text::Encoding& encoding) {
  if (encoding.unit_bytes > 1) return last_wide_cut(bytes, encoding);
  std::size_t cut = bytes.rfind('\n') + 1;
  while (cut > 0) {
    const std::string_view before = bytes.substr(0, cut - 1);
    const std::size_t begin = before.rfind('\n') + 1;
    if (!text::continues_on_next_line(before.substr(begin))) break;
    cut = begin;
  }
  return cut;
}

}  // namespace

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
