#include "text/block_reader.hpp"

#include <algorithm>

#include "text/byte_search.hpp"
#include "text/json_line.hpp"

namespace errkb::text {
namespace {

constexpr std::size_t top_up_bytes = 2048;
constexpr std::size_t cut_slack_bytes = 128;
// Enough before a window's own text for ^, \b and lookbehinds to see the truth.
constexpr std::size_t lead_in_bytes = 512;
constexpr std::size_t json_sniff_bytes = 2048;

Form form_of(Wrapping wrapping) {
  if (wrapping == Wrapping::quoted) return Form::quoted_lines;
  return wrapping == Wrapping::notebook ? Form::strings : Form::lines;
}

}  // namespace

BlockReader::BlockReader(Encoding known, Wrapping wrapping, std::uint64_t byte_offset)
    : encoding_(std::move(known)),
      wrapping_(wrapping),
      block_(encoding_),
      byte_offset_(byte_offset) {}

void BlockReader::feed(std::string_view bytes, const Sink& sink) {
  // Only the segment or message that straddles two chunks is copied.
  while (!pending_.empty() && !bytes.empty()) {
    const std::size_t held = pending_.size();
    const std::size_t taken = std::min(bytes.size(), top_up_bytes);
    pending_ += bytes.substr(0, taken);
    const bool may_end =
        segment_end(pending_, held - std::min(held, encoding_.unit_bytes)) < pending_.size();
    const bool worth_trying = may_end || !block_ || pending_.size() >= max_block_bytes;
    const std::size_t done = worth_trying ? consume(pending_, false, sink) : 0;
    if (done >= held) {
      pending_.clear();
      bytes.remove_prefix(done - held);
    } else {
      pending_.erase(0, done);
      bytes.remove_prefix(taken);
    }
  }
  if (!bytes.empty()) pending_ = bytes.substr(consume(bytes, false, sink));
}

void BlockReader::flush(const Sink& sink) const {
  if (pending_.empty()) return;
  BlockReader ending(requested_);
  ending.encoding_ = encoding_;
  ending.wrapping_ = wrapping_;
  if (block_) ending.block_.emplace(encoding_);
  ending.line_ = line_;
  ending.byte_offset_ = byte_offset_;
  ending.long_segment_ = long_segment_;
  ending.context_bytes_ = context_bytes_;
  ending.consume(pending_, true, sink);
}

std::size_t BlockReader::consume(std::string_view bytes, bool at_end, const Sink& sink) {
  if (!block_) {
    const std::optional<Encoding> detected = detect_encoding(requested_, bytes, at_end);
    if (!detected) return 0;
    encoding_ = *detected;
    block_.emplace(encoding_);
  }
  std::size_t done = 0;
  while (const std::size_t step = emit_next(bytes.substr(done, max_block_bytes), at_end, sink)) {
    done += step;
    byte_offset_ += step;
  }
  return done;
}

/// The length of the whole segments at the start.
std::size_t BlockReader::whole_segments(std::string_view bytes, bool first_only) const {
  const std::size_t unit = encoding_.unit_bytes;
  if (unit == 1) {
    if (!first_only) return segment_begin(bytes, bytes.size());
    const std::size_t end = segment_end(bytes, 0);
    return end < bytes.size() ? end + 1 : 0;
  }
  const std::size_t units = bytes.size() / unit;
  for (std::size_t step = 0; step < units; ++step) {
    const std::size_t at = (first_only ? step : units - 1 - step) * unit;
    const char32_t value = encoding_.unit_at(bytes, at);
    if (value == U'\n' || value == U'\r') return at + unit;
  }
  return 0;
}

/// The same, where `\n` and `\r` in a JSON string end a segment.
std::size_t BlockReader::whole_escaped_lines(std::string_view bytes, bool first_only) const {
  const std::size_t unit = encoding_.unit_bytes;
  std::size_t length = 0;
  for (std::size_t at = bytes.find('\\'); at != std::string_view::npos; at = bytes.find('\\', at)) {
    const std::size_t begin = at - (at % unit);
    if (begin + (2 * unit) > bytes.size()) break;
    at = begin + unit;
    if (encoding_.unit_at(bytes, begin) != U'\\') continue;
    const char32_t letter = encoding_.unit_at(bytes, at);
    at += unit;
    if (letter != U'n' && letter != U'r') continue;
    length = at;
    if (first_only) break;
  }
  return length;
}

/// A place at or just before `offset` that is not inside a character.
std::size_t BlockReader::cut_near(std::string_view bytes, std::size_t offset) const {
  if (encoding_.unit_bytes > 1) return offset;
  // No encoding has a byte below '0' inside a character.
  for (std::size_t at = offset; at > offset - cut_slack_bytes; --at) {
    if (static_cast<unsigned char>(bytes[at - 1]) < '0' && bytes[at - 1] != 0x1b) return at;
  }
  std::size_t run = 0;  // Of non-ASCII bytes, which in Chinese and Japanese code pages go in pairs.
  while (run < offset && static_cast<unsigned char>(bytes[offset - run - 1]) >= 0x80) ++run;
  if (encoding_.name.empty() ? looks_like_gb18030(bytes.substr(offset - run, run))
                             : encoding_.name != "UTF-8") {
    return offset - (run % 2);
  }
  for (std::size_t at = offset; at > offset - 4; --at) {
    if ((static_cast<unsigned char>(bytes[at]) & 0xc0U) != 0x80) return at;
  }
  return offset;
}

Form BlockReader::form_of_long_segment(std::string_view bytes, Block& block) const {
  if (wrapping_ == Wrapping::notebook) return Form::string_piece;
  block.assign(bytes.substr(0, json_sniff_bytes), line_, byte_offset_, Form::plain_piece);
  std::string_view head = block.text();
  head.remove_prefix(cri_prefix_of(head).value_or(CriPrefix{}).length);
  return JsonLine().scan(head) ? Form::object_piece : Form::plain_piece;
}

std::size_t BlockReader::emit_next(std::string_view bytes, bool at_end, const Sink& sink) {
  if (!block_ || bytes.empty()) return 0;
  Block& block = *block_;
  if (long_segment_) return emit_piece(bytes, *long_segment_, at_end, block, sink);

  const bool is_full = bytes.size() == max_block_bytes;
  Block::Ending ending = at_end ? Block::Ending::last : Block::Ending::open;
  if (is_full) ending = Block::Ending::full;
  const std::size_t length =
      ending == Block::Ending::last ? bytes.size() : whole_segments(bytes, false);
  if (length == 0) {
    return is_full ? emit_piece(bytes, form_of_long_segment(bytes, block), at_end, block, sink) : 0;
  }
  const std::size_t taken =
      block.assign(bytes.substr(0, length), line_, byte_offset_, form_of(wrapping_), ending);
  if (taken == 0) return 0;
  line_ += block.line_feeds();
  sink(block);
  return taken;
}

std::size_t BlockReader::emit_piece(std::string_view bytes, Form form, bool at_end, Block& block,
                                    const Sink& sink) {
  std::size_t rest = whole_segments(bytes, true);  // Of the long segment; 0 if it goes on.
  if (rest == 0 && bytes.size() < max_block_bytes) {
    if (!at_end) return 0;
    rest = bytes.size();
  }
  std::size_t length = rest;
  // The rest of what was read in windows goes alone.
  const bool follows_window = context_bytes_ > 0;
  if (form != Form::plain_piece && (rest == 0 || follows_window)) {
    const std::size_t lines =
        whole_escaped_lines(rest == 0 ? bytes : bytes.substr(0, rest), follows_window);
    if (lines > 0) length = lines;
  }
  const bool is_cut = length == 0;
  model::Span owned{context_bytes_, std::string_view::npos};
  std::size_t done = length;
  if (is_cut) {
    length = cut_near(bytes, max_block_bytes - 4);
    owned.end = max_block_bytes - window_overlap_bytes - (2 * cut_slack_bytes);
    done = cut_near(bytes, owned.end - lead_in_bytes);
  }
  block.assign(bytes.substr(0, length), line_, byte_offset_, form);
  if (is_cut || follows_window) block.restrict_to(owned);
  context_bytes_ = is_cut ? owned.end - done : 0;
  long_segment_ = done == rest ? std::nullopt : std::optional(form);
  line_ += block.line_feeds();
  sink(block);
  return done;
}

}  // namespace errkb::text
