#include "summary/log_header.hpp"

#include <array>

#include "model/ascii.hpp"
#include "summary/word_set.hpp"

namespace errkb::summary {
namespace {

using model::npos;

constexpr std::size_t header_reach_bytes = 400;
constexpr std::size_t keys_reach_bytes = 2048;

Level level_named(std::string_view word) {
  static constexpr WordSet errors("error err fatal ftl critical crit severe emerg alert panic");
  static constexpr WordSet warnings("warning warn wrn");
  static constexpr WordSet routine(
      "info inf information debug dbg trace trc notice note verbose fine finer finest");
  if (errors.contains(word)) return Level::error;
  if (warnings.contains(word)) return Level::warning;
  return routine.contains(word) ? Level::routine : Level::none;
}

Level level_lettered(char letter) {
  if (letter == 'E' || letter == 'F') return Level::error;
  if (letter == 'W') return Level::warning;
  return is_among(letter, "IDV") ? Level::routine : Level::none;
}

/// Of "E0306 17:42:19", and of PyTorch's "E306 17:42:19".
Level glog_level(std::string_view text) {
  if (!is_upper(byte_at(text, 0))) return Level::none;
  const std::size_t end = run_end(text, 1, is_digit);
  const bool has_clock = end >= 4 && byte_at(text, end) == ' ' &&
                         is_digit(byte_at(text, end + 1)) && byte_at(text, end + 3) == ':';
  return has_clock ? level_lettered(text[0]) : Level::none;
}

/// Of what stands in brackets: "error", "ssl:error", "main/INFO", "17:42:19 ERR".
Level bracketed_level(std::string_view inside) {
  inside = model::trimmed(inside, " ");
  if (const Level level = glog_level(inside); level != Level::none) return level;
  const std::size_t last = run_begin(inside, inside.size(), is_letter);
  const bool is_upper_case = is_upper(byte_at(inside, inside.size() - 1));
  if (last == 0 || inside[last - 1] == ':' || (is_upper_case && is_among(inside[last - 1], " /"))) {
    if (const Level level = level_named(inside.substr(last)); level != Level::none) return level;
  }
  const std::size_t first = run_end(inside, 0, is_upper);
  return is_word(byte_at(inside, first)) ? Level::none : level_named(inside.substr(0, first));
}

/// A run of bytes between spaces or bars, and the kinds of byte in it.
struct HeaderField {
  static constexpr unsigned digit = 1;
  static constexpr unsigned punctuation = 2;  // That of dates and times.
  static constexpr unsigned lower_case = 4;   // Or beyond ASCII.
  static constexpr unsigned equals = 8;
  static constexpr unsigned other = 16;

  std::string_view text;
  std::size_t end = 0;
  unsigned kinds = 0;

  /// A date or a time, in digits.
  [[nodiscard]] bool is_stamp() const {
    if (kinds != (digit | punctuation) || text.size() < 5 || !is_digit(text[0])) return false;
    if (text[2] == '-' || text[2] == ':') return true;
    return (is_among(text[4], "-/.") && byte_at(text, 7) == text[4]) ||
           (text.size() >= 7 && (text[1] == ':' || text[1] == '/' || text[2] == '/'));
  }
};

constexpr std::array<std::uint8_t, 256> header_byte_kinds = [] {
  std::array<std::uint8_t, 256> kinds{};
  for (std::size_t index = 0; index < kinds.size(); ++index) {
    const auto byte = static_cast<char>(index);
    kinds[index] =
        is_lower(byte) || is_beyond_ascii(byte) ? HeaderField::lower_case : HeaderField::other;
    if (is_digit(byte)) kinds[index] = HeaderField::digit;
    if (is_among(byte, ":-/.,+TZ")) kinds[index] = HeaderField::punctuation;
  }
  kinds['='] = HeaderField::equals;
  kinds[' '] = kinds['\t'] = kinds['|'] = 0;
  return kinds;
}();

HeaderField field_at(std::string_view line, std::size_t at) {
  std::size_t end = at;
  unsigned kinds = 0;
  for (; end < line.size(); ++end) {
    const unsigned kind = header_byte_kinds[static_cast<unsigned char>(line[end])];
    if (kind == 0) break;
    kinds |= kind;
  }
  return {line.substr(at, end - at), end, kinds};
}

/// Walks a line's first fields. Times, levels and brackets surely belong to the header; names and
/// numbers do only if one of those comes after them.
class HeaderReader {
 public:
  explicit HeaderReader(std::string_view line) : line_(line.substr(0, header_reach_bytes)) {}

  LogHeader read() {
    skip_separators();
    while (at_ < line_.size() && (line_[at_] == '[' ? read_brackets() : read_field())) {
    }
    return header_;
  }

 private:
  void skip_separators() {
    while (true) {
      at_ = run_end(line_, at_, [](char byte) { return is_blank(byte) || is_among(byte, "|:,"); });
      const std::size_t end = run_end(line_, at_, [](char byte) { return byte == '-'; });
      if (end == at_ || byte_at(line_, end) != ' ') return;
      at_ = end;
    }
  }

  /// Moves past a field that may yet turn out to be part of the message.
  bool pass(std::size_t end) {
    at_ = end;
    skip_separators();
    return true;
  }

  /// Moves past a field that is surely the header's, as is then all before it.
  bool accept(std::size_t end) {
    pass(end);
    header_.message = at_;
    words_ = labels_ = 0;
    return true;
  }

  void note(Level level) {
    if (header_.level == Level::none) header_.level = level;
  }

  bool read_brackets() {
    std::size_t end = line_.find(']', at_);
    // Each inner bracket puts the end off by one.
    for (std::size_t open = at_; end != npos; end = line_.find(']', end + 1)) {
      open = line_.substr(0, end).find('[', open + 1);
      if (open == npos) break;
    }
    if (end++ == npos) return false;
    const std::string_view inside = line_.substr(at_ + 1, end - at_ - 2);
    if (inside.starts_with("Errno ") || inside.starts_with("WinError ")) return false;
    const Level level = header_.level == Level::none ? bracketed_level(inside) : Level::none;
    if (level == Level::none && words_ > 0) return header_.level == Level::none && pass(end);
    note(level);
    has_stamp_ = has_stamp_ || std::ranges::count(inside, ':') >= 2;
    return accept(end);
  }

  bool read_field() {
    const HeaderField whole = field_at(line_, at_);
    const auto [field, end, kinds] = whole;
    if (words_ == 0 && (whole.is_stamp() || is_part_of_date(field, end))) {
      has_stamp_ = true;
      return accept(end);
    }
    if (header_.level != Level::none) return read_after_level(field, end);
    if (const Level level = glog_level(line_.substr(at_)); level != Level::none) {
      note(level);
      const std::size_t close = line_.find("] ", end);
      return accept(close == npos ? end : close + 1);
    }
    if (const std::size_t length = level_length(field); length > 0) {
      if (byte_at(field, length) != ':' && (at_ > 0 || length < 3 || is_followed_by_header(end))) {
        return accept(at_ + length + (byte_at(field, length) == '!' ? 1 : 0));
      }
      // "error: ..." and a leading "ERROR 1045" are the message's own first words.
      if (words_ + labels_ == 0 || has_stamp_) header_.message = at_;
      return false;
    }
    return read_name(field, end, kinds);
  }

  [[nodiscard]] bool is_followed_by_header(std::size_t end) const {
    const std::string_view rest = line_.substr(run_end(line_, end, is_blank));
    return rest.starts_with('[') || field_at(rest, 0).is_stamp();
  }

  bool is_part_of_date(std::string_view field, std::size_t end) {
    static constexpr WordSet zones("utc gmt cst cet cest est edt pst pdt jst am pm");
    if (field.size() > 3) return false;
    if (has_stamp_ && labels_ == 0 && is_upper(field.back()) && zones.contains(field)) return true;
    const std::size_t next = run_end(line_, end, is_blank);
    const bool is_date = is_calendar_name(field) && (is_digit(byte_at(line_, next)) ||
                                                     is_calendar_name(line_.substr(next, 3)));
    has_month_name_ = has_month_name_ || is_date;
    return is_date;
  }

  /// Notes the level with which the field starts. 0 if there is none.
  std::size_t level_length(std::string_view field) {
    const std::size_t length = run_end(field, 0, is_letter);
    if (length == 0) return 0;
    const char next = byte_at(field, length);
    if (length == 1) {  // Android: "1702 2639 E Tag:" or "E/Tag(1702):".
      const bool after_ids = next == ' ' && has_stamp_ && words_ == 0 && labels_ == 2;
      const bool before_tag = next == '/' && words_ + labels_ == 0 && field.size() > 3 &&
                              field.find_first_of("(:") != npos;
      if (after_ids || before_tag) note(level_lettered(field[0]));
      if (before_tag && header_.level != Level::none) return 2;
      return header_.level != Level::none ? 1 : 0;
    }
    const Level level = level_named(field.substr(0, length));
    if (level == Level::none || !is_among(next, " :!")) return 0;
    if (!is_upper(field[length - 1])) {
      // In lower case, an error needs a column of its own: "error rate 0.1" has no level.
      const bool is_column = next == ' ' && has_stamp_ && words_ + labels_ == 0;
      const bool is_padded = is_among(byte_at(line_, at_ + length + 1), " [") ||
                             is_among(byte_at(line_, at_ + length), "\t|");
      if (level == Level::error ? !is_column || !is_padded : !is_column && next != ':') return 0;
    }
    note(level);
    return length;
  }

  /// Process and thread numbers, as in "ERROR 812 --- [main]" and "[error] 31#31: *7".
  bool read_after_level(std::string_view field, std::size_t end) {
    if (!std::ranges::all_of(field,
                             [](char byte) { return is_digit(byte) || is_among(byte, "#*:"); })) {
      return false;
    }
    return field.find_first_of("#*") != npos ? accept(end) : pass(end);
  }

  bool read_name(std::string_view field, std::size_t end, unsigned kinds) {
    if (words_ + labels_ == 0 && !has_stamp_) {  // Compose's "web |" and srun's "3:".
      const bool is_service =
          is_letter(field[0]) && byte_at(line_, run_end(line_, end, is_blank)) == '|';
      if (is_service || field.substr(run_end(field, 0, is_digit)) == ":") return accept(end);
    }
    if (field[0] == '(' && words_ + labels_ == 0) {  // Ray and vLLM: "(Worker pid=812)".
      const std::string_view group = line_.substr(at_, line_.find(')', at_) + 1 - at_);
      if (group.ends_with(')') && group.find("pid=") != npos) return accept(at_ + group.size());
    }
    if (field[0] == '{' || (kinds & HeaderField::equals) != 0) {
      return false;
    }
    // Container runtimes put this before the program's own line.
    if (const std::string_view stream = line_.substr(at_, 9);
        field[0] == 's' && (stream == "stdout F " || stream == "stderr F ")) {
      return accept(at_ + stream.size());
    }
    if (is_syslog_tag(field)) {
      header_.message = at_;
      has_tag_ = true;
      words_ = labels_ = 0;
      return pass(end);
    }
    const bool is_label =
        (kinds & HeaderField::digit) != 0 || (kinds & HeaderField::lower_case) == 0;
    ++(is_label ? labels_ : words_);
    follows_capital_ = !is_label && is_upper(field[0]) && is_lower(field.back());
    return words_ <= (has_stamp_ && !has_tag_ ? 2 : 1) && labels_ <= 6 && pass(end);
  }

  /// "sshd[812]:", or "kernel:" after a host's name.
  [[nodiscard]] bool is_syslog_tag(std::string_view field) const {
    if (!has_stamp_ || has_tag_ || words_ > 1) return false;
    if (field.ends_with("]:") || field == "kernel:") return true;
    return has_month_name_ && field.back() == ':' && words_ + labels_ == 1 && !follows_capital_;
  }

  std::string_view line_;
  std::size_t at_ = 0;
  LogHeader header_;
  int words_ = 0;   // Passed since the last sure field, like `labels_`.
  int labels_ = 0;  // Fields with a digit or all in capitals: hosts, ids, facilities.
  bool has_stamp_ = false;
  bool has_month_name_ = false;
  bool has_tag_ = false;
  bool follows_capital_ = false;
};

/// Of a level key's value: a name, MongoDB's letter, or pino's and bunyan's number.
Level level_valued(std::string_view value) {
  if (value.size() == 1) return level_lettered(value[0]);
  if (value.size() != 2 || value[1] != '0' || !is_digit(value[0])) return level_named(value);
  if (value[0] == '5' || value[0] == '6') return Level::error;
  return value[0] == '4' ? Level::warning : Level::routine;
}

/// Whether JSON or logfmt follows, at once or after a syslog tag.
bool starts_with_keys(std::string_view message) {
  static constexpr WordSet first_keys("time ts t timestamp date level lvl severity msg caller");
  constexpr std::size_t tag_reach_bytes = 48;
  if (message.starts_with('{')) return true;
  const std::size_t close = message.substr(0, tag_reach_bytes).find(']');
  if (close != npos && message.substr(close).starts_with("]: ")) message.remove_prefix(close + 3);
  const std::size_t key_end = run_end(message, 0, is_lower);
  return message.starts_with('{') ||
         (byte_at(message, key_end) == '=' && first_keys.contains(message.substr(0, key_end)));
}

/// Finds the level and the first message among the keys of a line of JSON or logfmt.
void read_keys(std::string_view line, LogHeader& header) {
  static constexpr WordSet level_keys("level lvl levelname loglevel log_level severity");
  bool has_message = false;
  for (std::size_t at = header.message; at < line.size(); ++at) {
    const bool is_json = line[at] == ':' && byte_at(line, at - 1) == '"';
    if (!is_json && line[at] != '=') continue;
    const std::size_t end = is_json ? at - 1 : at;
    const std::size_t begin = run_begin(line, end, is_word);
    const std::string_view key = line.substr(begin, end - begin);
    const std::size_t value =
        run_end(line, at + 1, [](char byte) { return is_among(byte, " \""); });
    const std::string_view word = line.substr(value, run_end(line, value, is_word) - value);
    if (header.level == Level::none &&
        (level_keys.contains(key) || (is_json && key == "s" && word.size() == 1))) {
      // Outside JSON, "level=50" is as likely a battery's.
      if (is_json || word.size() > 2) header.level = level_valued(word);
    } else if (!has_message && is_message_key(key)) {
      has_message = true;
      header.message = begin - (byte_at(line, begin - 1) == '"' ? 1 : 0);
    }
    if (has_message && header.level != Level::none) return;
  }
}

}  // namespace

bool is_message_key(std::string_view key) {
  static constexpr WordSet keys("msg message event log error err exception reason cause");
  return keys.contains(key);
}

bool is_calendar_name(std::string_view word) {
  static constexpr WordSet names(
      "jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun");
  return word.size() == 3 && is_upper(word[0]) && names.contains(word);
}

LogHeader read_header(std::string_view line) {
  LogHeader header = HeaderReader(line).read();
  if (starts_with_keys(line.substr(header.message))) {
    read_keys(line.substr(0, keys_reach_bytes), header);
  }
  return header;
}

}  // namespace errkb::summary
