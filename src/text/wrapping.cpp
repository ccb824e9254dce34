#include "text/wrapping.hpp"

#include <string>

#include "text/byte_search.hpp"
#include "text/cleaner.hpp"
#include "text/json_line.hpp"
#include "text/json_string.hpp"
#include "text/lane_search.hpp"
#include "text/wide_search.hpp"

namespace errkb::text {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr std::size_t docker_part_bytes = std::size_t{16} * 1024;
constexpr std::size_t window_bytes = 4 * lanes::width;
constexpr std::size_t shortest_time = 20;
constexpr std::size_t longest_time = 35;
constexpr std::size_t stream_to_blank = 5;  // From the first t of `stdout ` or `stderr `.

/// Picks out NUL, escape and non-ASCII, a brace before a quote or a blank, and `td??? `.
lanes::Bytes notable(std::string_view bytes, std::size_t at) {
  const lanes::Bytes here = lanes::load_padded(bytes, at);
  const lanes::Bytes next = lanes::load_padded(bytes, at + 1);
  return (here < 1) | (here == 0x1b) | ((here == '{') & (next < '#')) |
         ((here == 't') & (next == 'd') & (lanes::load_padded(bytes, at + stream_to_blank) == ' '));
}

/// Skips strides without any brace, `td` or byte to clean, which is a cheaper test.
std::size_t skip_plain_strides(std::string_view bytes, std::size_t from) {
  for (; from + window_bytes < bytes.size(); from += window_bytes) {
    lanes::Bytes found{};
#pragma GCC unroll 4
    for (std::size_t part = 0; part < window_bytes; part += lanes::width) {
      const lanes::Bytes here = lanes::load(bytes, from + part);
      found |= (here < 1) | (here == 0x1b) | (here == '{') |
               ((here == 't') & (lanes::load(bytes, from + part + 1) == 'd'));
    }
    if (lanes::first_set(found) < lanes::width) break;
  }
  return from;
}

bool is_raw_docker_part(std::string_view raw) {
  if (raw.size() < docker_part_bytes) return false;
  std::string line;
  Cleaner({}).append_cleaned(raw, line);
  JsonLine json;
  return json.scan(line) && is_docker_part(json, line, raw.size());
}

}  // namespace

std::size_t quote_marks_of(std::string_view line) {
  std::size_t length = 0;
  while (line.substr(length).starts_with('>')) {
    length += line.substr(length).starts_with("> ") ? 2 : 1;
  }
  return length;
}

bool is_quotation(std::string_view head) {
  if (head.starts_with(byte_order_mark)) head.remove_prefix(byte_order_mark.size());
  std::ptrdiff_t lead = 0;
  bool quotes_traceback = false;
  for (std::size_t at = 0; at < head.size(); at = std::min(head.find('\n', at), head.size()) + 1) {
    const std::string_view rest = head.substr(at);
    // Most lines of a Gradle build start so.
    if (rest.starts_with("> Task :") || rest.starts_with("> Configure project :")) return false;
    lead += rest.starts_with('>') ? 1 : -1;
    const std::size_t marks = quote_marks_of(rest);
    if (marks > 0 && rest.substr(marks).starts_with("Traceback (most recent call last):")) {
      quotes_traceback = true;
    }
  }
  return (lead >= 0 || quotes_traceback) && !head.empty() &&
         head.find('\0') == std::string_view::npos;
}

std::optional<CriPrefix> cri_prefix_of(std::string_view text) {
  const std::size_t begin = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  const std::string_view head = text.substr(begin);
  if (head.size() < shortest_time || head[4] != '-' || head[7] != '-' || head[10] != 'T') {
    return std::nullopt;
  }
  const std::size_t time_bytes = lanes::find(head, 0, [](lanes::Bytes each) { return each < '+'; });
  if (time_bytes < shortest_time || time_bytes > longest_time) return std::nullopt;
  std::string_view rest = head.substr(time_bytes);
  if (!rest.starts_with(" stdout ") && !rest.starts_with(" stderr ")) return std::nullopt;
  CriPrefix prefix{head.substr(0, time_bytes), rest.substr(1, 6)};
  rest.remove_prefix(prefix.stream.size() + 2);
  prefix.is_partial = rest.starts_with('P');
  if (!prefix.is_partial && !rest.starts_with('F')) return std::nullopt;
  rest.remove_prefix(1);
  if (rest.starts_with(' ')) {
    rest.remove_prefix(1);
  } else if (!rest.empty() && rest.front() != '\n' && rest.front() != '\r') {
    return std::nullopt;
  }
  prefix.length = text.size() - rest.size();
  return prefix;
}

bool is_docker_part(const JsonLine& json, std::string_view line, std::size_t raw_bytes) {
  if (raw_bytes < docker_part_bytes || json.envelope() != Envelope::docker) return false;
  const std::size_t last = json.message()->content.end - 1;
  return line[last] != 'n' || !is_escaped(line, last);
}

bool continues_on_next_line(std::string_view raw_line) {
  if (raw_line.ends_with('\r')) raw_line.remove_suffix(1);
  for (;;) {
    if (const std::optional<CriPrefix> prefix = cri_prefix_of(raw_line)) return prefix->is_partial;
    const std::size_t end = segment_end(raw_line, 0);
    if (end == raw_line.size()) return is_raw_docker_part(raw_line);
    raw_line.remove_prefix(end + 1);
  }
}

std::size_t find_notable_byte(std::string_view bytes, std::size_t from) {
  while (from < bytes.size()) {
    from = skip_plain_strides(bytes, wide::skip_plain(bytes, from));
    for (const std::size_t end = from + window_bytes; from < end; from += lanes::width) {
      const std::size_t lane = lanes::first_set(notable(bytes, from));
      if (lane < lanes::width) return std::min(from + lane, bytes.size());
    }
  }
  return bytes.size();
}

}  // namespace errkb::text
