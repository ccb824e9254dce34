#include "summary/line_shape.hpp"

#include <array>
#include <cstdint>

#include "model/ascii.hpp"
#include "summary/log_header.hpp"
#include "summary/word_set.hpp"

namespace errkb::summary {
namespace {

using model::npos;

constexpr std::size_t longest_word_bytes = 120;
constexpr std::size_t quote_reach_bytes = 1024;

constexpr auto is_hex = [](char byte) {
  return is_digit(byte) || (folded(byte) >= 'a' && folded(byte) <= 'f');
};

// What a token holds, as a set of bits. A byte with none of them ends the token.
constexpr unsigned has_letter = 1;
constexpr unsigned has_digit = 2;
constexpr unsigned has_dot = 4;
constexpr unsigned has_slash = 8;
constexpr unsigned has_at = 16;
constexpr unsigned has_joiner = 32;

constexpr std::array<std::uint8_t, 256> byte_kinds = [] {
  std::array<std::uint8_t, 256> kinds{};
  for (std::size_t index = 0; index < 128; ++index) {
    const auto byte = static_cast<char>(index);
    if (is_letter(byte)) kinds[index] = has_letter;
    if (is_digit(byte)) kinds[index] = has_digit;
    if (is_among(byte, "_-+%$~")) kinds[index] = has_joiner;
  }
  kinds['.'] = has_dot;
  kinds['/'] = kinds['\\'] = has_slash;
  kinds['@'] = has_at;
  return kinds;
}();

unsigned kind_of(char byte) { return byte_kinds[static_cast<unsigned char>(byte)]; }

/// E0382, ORA-00942, TS2304.
bool is_error_code(std::string_view token) {
  const std::size_t letters = run_end(token, 0, is_upper);
  const std::size_t number = letters + (byte_at(token, letters) == '-' ? 1 : 0);
  const std::size_t digits = token.size() - number;
  return letters >= 1 && letters <= 6 && digits >= 3 && digits <= 6 &&
         run_end(token, number, is_digit) == token.size();
}

/// urllib3.exceptions.MaxRetryError, S3UploadError.
bool is_class_name(std::string_view token) {
  if (!is_letter(token.front()) || !is_lower(token.back())) return false;
  if (token.ends_with("Error") || token.ends_with("Exception")) return true;
  const std::size_t dot = token.rfind('.');
  return dot != npos && is_upper(token[dot + 1]) && token.find('-') == npos &&
         std::ranges::count_if(token, is_digit) <= 3;
}

bool is_value(std::string_view token, unsigned kinds) {
  static constexpr WordSet terms(
      "utf8 utf-8 utf-16 ipv4 ipv6 tcp4 tcp6 http2 ssh2 sha1 sha256 md5 x509 base64 s3 ec2 k8s "
      "oauth2 log4j ext4 int8 int32 int64 uint8 fp16 bf16 float16 bfloat16 float32 float64 x86_64 "
      "arm64 amd64 win32 python3 sqlite3 c10 c10d");
  static constexpr WordSet<256> endings(
      "com net org edu gov io dev cn de uk jp fr ru local internal lan svc example txt log json "
      "yaml yml toml xml csv conf cfg ini tmp dat bin db gz zip tar jar so dll exe pdf png jpg "
      "html py js ts c cc cpp h hpp go rs java sh pt ckpt lock pem");
  if (token.size() > longest_word_bytes) return true;
  if (kinds == has_letter) return token.size() >= 8 && std::ranges::all_of(token, is_hex);
  if ((kinds & (has_letter | has_digit)) == 0) return false;
  if ((kinds & has_at) != 0 && token.front() != '@') return true;
  if ((kinds & has_slash) != 0) {  // Not "I/O" or "read/write".
    return kinds != (has_letter | has_slash) || !is_letter(token.front()) ||
           std::ranges::count(token, '/') != 1;
  }
  if ((kinds & has_digit) != 0) {
    return !is_error_code(token) && !terms.contains(token) && !is_class_name(token);
  }
  if ((kinds & has_dot) == 0) return false;
  const std::string_view ending = token.substr(token.rfind('.') + 1);
  return is_lower(byte_at(ending, 0)) && endings.contains(ending);
}

/// Whether a key's value says what went wrong, rather than to what.
bool is_telling_key(std::string_view key) {
  static constexpr WordSet keys(
      "code status state result type kind errno desc description detail details level severity "
      "logger error_type error_message errormessage");
  return is_message_key(key) || keys.contains(key);
}

class ShapeWriter {
 public:
  ShapeWriter(std::string_view line, std::size_t from) : line_(line), at_(from) {}

  std::string_view write() {
    while (at_ < line_.size() && !is_full_) {
      const char byte = line_[at_];
      if (is_blank(byte)) {
        if (size_ > 0 && shape_[size_ - 1] != ' ') put(' ');
        ++at_;
      } else if (kind_of(byte) != 0 && !is_escaped_quote(at_)) {
        write_token();
      } else if (!write_quoted()) {
        write_character();
      }
    }
    return model::trimmed({shape_.data(), size_}, " ");
  }

  [[nodiscard]] bool has_words() const { return has_words_; }

 private:
  void put(char byte) {
    is_full_ = size_ == shape_.size();
    if (!is_full_) shape_[size_++] = byte;
  }

  void put(std::string_view text) {
    is_full_ = is_full_ || size_ + text.size() > shape_.size();
    if (!is_full_) size_ += text.copy(shape_.data() + size_, text.size());
  }

  void keep(std::size_t end) {
    put(line_.substr(at_, end - at_));
    at_ = end;
  }

  /// Values in a row become one, so that lists of any length have the same shape.
  void mask(std::size_t end) {
    at_ = end;
    const std::string_view gap(shape_.data() + value_end_, size_ - value_end_);
    if (value_end_ > 0 && gap.size() <= 2 &&
        (gap.empty() || gap == " " || gap == ":" || gap == "," || gap == ", " || gap == "::")) {
      size_ = value_end_;
      return;
    }
    put(variable_mark);
    value_end_ = size_;
  }

  void write_character() {
    if (!is_beyond_ascii(line_[at_])) {
      put(line_[at_++]);
      return;
    }
    has_words_ = true;
    keep(run_end(line_, at_ + 1,
                 [](char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }));
  }

  [[nodiscard]] bool is_escaped_quote(std::size_t at) const {
    return line_[at] == '\\' && byte_at(line_, at + 1) == '"';
  }

  void write_token() {
    std::size_t end = at_;
    unsigned kinds = 0;
    for (; end < line_.size() && kind_of(line_[end]) != 0; ++end) kinds |= kind_of(line_[end]);
    if (kinds != has_letter) end = trimmed_end(end, kinds);
    const std::string_view token = line_.substr(at_, end - at_);
    if (const std::size_t longer = byte_at(line_, end) == ':' ? address_end(end) : 0; longer > 0) {
      mask(longer);
    } else if ((kinds & has_at) != 0 && ends_with_any(token, "@tcp", "@unix")) {
      // Redaction knows a Go driver's password by this ending.
      if (token.front() != '@') mask(at_ + token.rfind('@'));
      keep(end);
    } else if (is_value(token, kinds) || is_value_here(token, end)) {
      mask((kinds & has_slash) != 0 ? path_end(end) : end);
    } else {
      has_words_ = has_words_ || (kinds & has_letter) != 0;
      keep(end);
    }
  }

  /// Leaves out a sentence's full stop, an escaped quote's backslash and a row of dots.
  std::size_t trimmed_end(std::size_t end, unsigned& kinds) const {
    const std::size_t whole = end;
    if (is_escaped_quote(end - 1)) --end;
    if ((kinds & (has_dot | has_slash)) == has_dot) {
      const std::size_t dots = line_.substr(0, end).find("..", at_);
      if (dots == at_) {
        kinds = has_joiner;
        return run_end(line_, at_, [](char byte) { return byte == '.'; });
      }
      end = std::min(end, dots);
    }
    while (end > at_ + 1 && line_[end - 1] == '.') --end;
    if (end != whole) {
      kinds = 0;
      for (std::size_t at = at_; at < end; ++at) kinds |= kind_of(line_[at]);
    }
    return end;
  }

  /// The end of the URL, Windows path, or IPv6 or MAC address whose first colon this is, or 0.
  [[nodiscard]] std::size_t address_end(std::size_t colon) const {
    const std::string_view rest = line_.substr(colon);
    if (rest.starts_with("://") ||
        (colon == at_ + 1 && is_letter(line_[at_]) && rest.starts_with(":\\"))) {
      // A password before the host may hold any punctuation.
      const std::string_view near = rest.substr(0, longest_word_bytes);
      const std::size_t host = near.substr(0, near.find(' ')).find('@');
      const bool has_login = host != npos && near.substr(0, host).find('"') == npos;
      const std::size_t end = run_end(line_, colon + (has_login ? host : 0), [](char byte) {
        return kind_of(byte) != 0 || is_among(byte, ":?&=#!*;,");
      });
      return path_end(run_begin(line_, end, [](char byte) { return is_among(byte, ".,:;\\"); }));
    }
    if (colon - at_ > 4) return 0;
    const std::string_view near = line_.substr(at_, 40);
    std::string_view run =
        near.substr(0, run_end(near, 0, [](char byte) { return is_hex(byte) || byte == ':'; }));
    if (kind_of(byte_at(line_, at_ + run.size())) != 0) return 0;
    run = model::trimmed(run, ":");
    const auto colons = std::ranges::count(run, ':');
    return colons >= 5 || (colons >= 2 && std::ranges::any_of(run, is_digit)) ? at_ + run.size()
                                                                              : 0;
  }

  /// Takes in a path's parts in other scripts, but not the Chinese sentence that follows it.
  [[nodiscard]] std::size_t path_end(std::size_t end) const {
    while (true) {
      const std::size_t next = run_end(line_, end, is_beyond_ascii);
      if (next == end || !is_among(line_[end - 1], "/\\") ||
          !is_among(byte_at(line_, next), "./\\")) {
        return end;
      }
      end = run_end(line_, next, kind_of);
    }
  }

  /// A word that its place makes a value: a key's, a number's unit, a date's month.
  [[nodiscard]] bool is_value_here(std::string_view token, std::size_t end) const {
    static constexpr WordSet units(
        "ns us ms milliseconds s sec secs second seconds min mins minute minutes hour hours b byte "
        "bytes kb mb "
        "gb tb kib mib gib tib utc gmt");
    // Not the slash of "读取/写入".
    if (token == "/") return path_end(end) > end;
    if (byte_at(line_, at_ - 1) == '=') {
      const std::string_view key = word_ending(at_ - 1);
      return !key.empty() && !is_telling_key(key) && is_word(token.front()) &&
             byte_at(line_, end) != '=' && !is_class_name(token);
    }
    if (value_end_ > 0 && size_ == value_end_ + 1 && is_digit(byte_at(line_, at_ - 2)) &&
        units.contains(token)) {
      return true;
    }
    if (!is_calendar_name(token)) return false;
    const std::size_t next = run_end(line_, end, [](char byte) { return is_among(byte, " ,"); });
    return is_digit(byte_at(line_, next)) || is_calendar_name(line_.substr(next, 3));
  }

  [[nodiscard]] std::string_view word_ending(std::size_t end) const {
    const std::size_t begin = run_begin(line_, end, is_word);
    return line_.substr(begin, end - begin);
  }

  struct Quotes {
    std::string_view open;
    std::string_view close;
  };

  [[nodiscard]] Quotes quotes_here() const {
    static constexpr std::array<Quotes, 7> all{{{"\"", "\""},
                                                {"'", "'"},
                                                {"`", "`"},
                                                {"\\\"", "\\\""},
                                                {"‘", "’"},
                                                {"“", "”"},
                                                {"「", "」"}}};
    if (!is_among(line_[at_], "\"'`\\\xe2\xe3")) return {};
    for (const Quotes& quotes : all) {
      if (line_.substr(at_).starts_with(quotes.open)) return quotes;
    }
    return {};
  }

  [[nodiscard]] std::size_t closing_quote(std::size_t from, std::string_view close) const {
    const std::string_view near = line_.substr(0, from + quote_reach_bytes);
    // GNU tools close a backtick with an apostrophe.
    std::size_t at = close == "`" ? near.find_first_of("`'", from) : near.find(close, from);
    while (at != npos && ((close == "\"" && near[at - 1] == '\\') ||
                          (close == "'" && is_letter(byte_at(line_, at + 1))))) {
      at = near.find(close, at + 1);
    }
    return at;
  }

  /// Whether quoted text is a key or a message, and so part of the shape.
  [[nodiscard]] bool is_wording(std::string_view text, std::size_t end) const {
    const std::size_t before = run_begin(line_, at_, is_blank);
    const char sign = byte_at(line_, before - 1);
    if (byte_at(line_, end) == ':' && (size_ == 0 || sign == '{' || sign == ',')) return true;
    if (sign == '=') return is_telling_key(word_ending(before - 1));
    if (sign == ':' && is_among(byte_at(line_, before - 2), "\"'")) {
      return is_telling_key(word_ending(before - (byte_at(line_, before - 3) == '\\' ? 3 : 2)));
    }
    if (text.starts_with('/')) return false;
    return std::ranges::count(text, ' ') >= (sign == ':' || sign == '(' ? 1 : 3);
  }

  bool write_quoted() {
    const Quotes quotes = quotes_here();
    if (quotes.open.empty()) return false;
    const std::size_t begin = at_ + quotes.open.size();
    const bool closes = at_ == outer_close_ || at_ == inner_close_ ||
                        (quotes.open == "'" && is_word(byte_at(line_, at_ - 1)));
    const std::size_t close = closes ? npos : closing_quote(begin, quotes.close);
    if (close == npos || (at_ < outer_close_ && outer_close_ != npos && close > outer_close_)) {
      keep(begin);
      return true;
    }
    const std::size_t end = close + quotes.close.size();
    if (close == begin || is_wording(line_.substr(begin, close - begin), end)) {
      (outer_close_ != npos && at_ < outer_close_ ? inner_close_ : outer_close_) = close;
      keep(begin);
    } else {
      keep(begin);
      mask(close);
      keep(end);
    }
    return true;
  }

  std::string_view line_;
  std::size_t at_;
  std::array<char, longest_shape_bytes> shape_{};
  std::size_t size_ = 0;
  std::size_t value_end_ = 0;       // In the shape, just past the last variable.
  std::size_t outer_close_ = npos;  // In the line, the quotes that end wording being copied.
  std::size_t inner_close_ = npos;
  bool has_words_ = false;
  bool is_full_ = false;
};

}  // namespace

void append_shape(std::string_view line, std::string& shape) {
  if (line.empty()) return;
  ShapeWriter writer(line, read_header(line).message);
  std::string_view written = writer.write();
  if (!writer.has_words()) {
    writer = ShapeWriter(line, 0);
    written = writer.write();
  }
  shape += written.empty() ? variable_mark : written;
}

}  // namespace errkb::summary
