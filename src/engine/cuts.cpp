#include "engine/cuts.hpp"

#include "text/cleaner.hpp"
#include "text/wrapping.hpp"

namespace errkb::engine {
namespace {

/// A longer line is not held to be judged, so no cut follows it.
constexpr std::size_t longest_judged_line = std::size_t{1} << 20U;

/// The offset of the first such code unit, else the size.
std::size_t find_unit(std::string_view bytes, char unit, const text::Encoding& encoding) {
  if (encoding.unit_bytes == 1) return std::min(bytes.find(unit), bytes.size());
  for (std::size_t at = 0; at + encoding.unit_bytes <= bytes.size(); at += encoding.unit_bytes) {
    if (encoding.unit_at(bytes, at) == static_cast<char32_t>(unit)) return at;
  }
  return bytes.size();
}

/// Just past the last LF, else 0.
std::size_t last_line_start(std::string_view bytes, const text::Encoding& encoding) {
  const std::size_t unit = encoding.unit_bytes;
  if (unit == 1) return bytes.rfind('\n') + 1;
  std::size_t start = bytes.size() - (bytes.size() % unit);
  while (start > 0 && encoding.unit_at(bytes, start - unit) != U'\n') start -= unit;
  return start;
}

/// `line` is without its LF.
bool is_continued(std::string_view line, const text::Encoding& encoding) {
  if (encoding.unit_bytes == 1) return text::continues_on_next_line(line);
  text::Cleaner cleaner(encoding);
  std::string narrow;
  while (true) {
    const std::size_t end = find_unit(line, '\r', encoding);
    cleaner.append_cleaned(line.substr(0, end), narrow);
    if (end == line.size()) return text::continues_on_next_line(narrow);
    narrow += '\r';
    line.remove_prefix(end + encoding.unit_bytes);
  }
}

}  // namespace

std::size_t last_cut(std::string_view bytes, const text::Encoding& encoding) {
  std::size_t cut = last_line_start(bytes, encoding);
  while (cut > 0) {
    const std::string_view before = bytes.substr(0, cut - encoding.unit_bytes);
    const std::size_t begin = last_line_start(before, encoding);
    if (!is_continued(before.substr(begin), encoding)) break;
    cut = begin;
  }
  return cut;
}

std::optional<std::size_t> CutFinder::find(std::string_view bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const std::string_view rest = bytes.substr(done);
    const std::size_t length = find_unit(rest, '\n', encoding_);
    if (line_.size() + length > longest_judged_line) line_feed_.reset();
    if (line_feed_) line_ += rest.substr(0, length);
    if (length == rest.size()) break;
    const std::uint64_t feed = offset_ + done + length;
    done += length + encoding_.unit_bytes;
    if (line_feed_ && !is_continued(line_, encoding_)) return done;
    line_feed_ = feed;
    line_.clear();
  }
  offset_ += bytes.size();
  return std::nullopt;
}

}  // namespace errkb::engine
