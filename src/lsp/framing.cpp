#include "lsp/framing.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace errkb::lsp {
namespace {

constexpr std::size_t longest_line = 1024;
constexpr std::string_view length_field = "content-length:";
constexpr std::string_view charset_parameter = "charset=";

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view padding = " \t\r";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(padding)));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

std::optional<std::uint64_t> number_in(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

bool is_field(std::string_view line) {
  const std::size_t end = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_");
  return end != 0 && end != std::string_view::npos && line[end] == ':';
}

bool names_unknown_charset(std::string_view line) {
  const std::size_t at = line.find(charset_parameter);
  if (!line.starts_with("content-type:") || at == std::string_view::npos) return false;
  const std::string_view rest = line.substr(at + charset_parameter.size());
  const std::string_view name = trimmed(rest.substr(0, rest.find(';')));
  return name != "utf-8" && name != "utf8" && name != "\"utf-8\"";
}

}  // namespace

std::vector<Frame> FrameReader::feed(std::string_view bytes) {
  std::vector<Frame> frames;
  while (!bytes.empty()) {
    if (bytes_due_ > 0) {
      const std::size_t taken = std::min<std::uint64_t>(bytes_due_, bytes.size());
      if (body_) body_->append(bytes.substr(0, taken));
      bytes.remove_prefix(taken);
      bytes_due_ -= taken;
    } else {
      const char byte = bytes.front();
      bytes.remove_prefix(1);
      if (byte == '\n') {
        read_line(std::exchange(line_, {}), frames);
      } else {
        if (line_.size() == longest_line) line_.replace(0, longest_line / 2, "?");
        line_ += byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
      }
    }
    if (bytes_due_ == 0 && body_) {
      frames.emplace_back(std::move(*body_));
      body_.reset();
    }
  }
  return frames;
}

void FrameReader::note_junk(std::vector<Frame>& frames) {
  if (std::exchange(expects_junk_, true)) return;
  header_.is_faulted = true;
  frames.emplace_back(FramingFault::bad_header);
}

void FrameReader::read_line(std::string line, std::vector<Frame>& frames) {
  line = trimmed(line);
  if (line.empty()) {
    end_header(frames);
    return;
  }
  header_.has_lines = true;
  const std::size_t at = line.rfind(length_field);
  if (!is_field(line)) note_junk(frames);
  if (at != std::string::npos && (at == 0 || line[at - 1] != '-')) {
    header_.length = number_in(trimmed(std::string_view(line).substr(at + length_field.size())));
  } else if (names_unknown_charset(line)) {
    header_.has_unknown_charset = true;
  }
}

void FrameReader::end_header(std::vector<Frame>& frames) {
  const Header header = std::exchange(header_, {});
  if (!header.has_lines) return;
  expects_junk_ = !header.length;
  if (!header.length) {
    if (!header.is_faulted) frames.emplace_back(FramingFault::bad_header);
    return;
  }
  bytes_due_ = *header.length;
  if (bytes_due_ > largest_body_) {
    frames.emplace_back(FramingFault::too_large);
  } else if (header.has_unknown_charset) {
    frames.emplace_back(FramingFault::unknown_charset);
  } else {
    body_.emplace().reserve(bytes_due_);
  }
}

std::string framed(std::string_view body) {
  return ("Content-Length: " + std::to_string(body.size()) + "\r\n\r\n").append(body);
}

}  // namespace errkb::lsp
