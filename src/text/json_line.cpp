#include "text/json_line.hpp"

#include <algorithm>
#include <array>

#include "text/lane_search.hpp"

namespace errkb::text {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t longest_label = 128;
constexpr std::size_t deepest_nesting = 64;
constexpr std::size_t source_indent = 4;  // Of the code that a traceback quotes.

// Where a line has several of these keys, the earliest in the list counts.
constexpr std::array message_keys{"MESSAGE"sv, "message"sv,  "msg"sv,           "log"sv,
                                  "Message"sv, "@message"sv, "short_message"sv, "textPayload"sv,
                                  "@m"sv,      "event"sv,    "text"sv,          "body"sv};
constexpr std::array time_keys{"__REALTIME_TIMESTAMP"sv,
                               "time"sv,
                               "ts"sv,
                               "timestamp"sv,
                               "@timestamp"sv,
                               "asctime"sv,
                               "Timestamp"sv,
                               "@t"sv,
                               "datetime"sv,
                               "timeMillis"sv,
                               "$date"sv,
                               "date"sv};
constexpr std::array named_literals{"true"sv, "false"sv, "null"sv, "NaN"sv, "Infinity"sv};

/// The place in the list, else SIZE_MAX.
template <std::size_t Count>
std::size_t rank_in(const std::array<std::string_view, Count>& keys, std::string_view key) {
  // Unrolled, each comparison is with a constant.
#pragma GCC unroll 16
  for (std::size_t rank = 0; rank < Count; ++rank) {
    if (keys[rank] == key) return rank;
  }
  return SIZE_MAX;
}

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }

/// Whether what precedes an object only says when or where it was written: `web-1  | `,
/// `[pod/web] `, `web[71]: `, a timestamp. After anything else, the object is part of a message.
bool is_label(std::string_view prefix) {
  if (std::ranges::all_of(prefix, is_blank)) return prefix.size() < source_indent;
  if (!is_blank(prefix.back()) || prefix.find('"') != std::string_view::npos) return false;
  prefix.remove_suffix(1);
  if (is_blank(prefix.back())) return false;
  const bool has_lower = std::ranges::any_of(prefix, is_lower);
  // After a number alone, a bar is the margin of quoted source code.
  if (prefix.ends_with('|')) return has_lower;
  return prefix.ends_with(']') || prefix.ends_with("]:") ||
         (is_digit(prefix.front()) && !has_lower);
}

}  // namespace

bool JsonLine::scan(std::string_view segment) {
  const std::size_t brace = segment.substr(0, longest_label + 1).find('{');
  if (brace == std::string_view::npos || !is_label(segment.substr(0, brace))) return false;
  text_ = segment;
  at_ = brace + 1;
  has_label_ = !std::ranges::all_of(segment.substr(0, brace), is_blank);
  values_.clear();
  found_ = {};
  if (!read_object(0) || found_.keys == 0) return false;
  take(',');
  return at_end();
}

Envelope JsonLine::envelope() const {
  if (has_label_ || found_.message_rank == unranked) return Envelope::other;
  const std::string_view key = message_keys[found_.message_rank];
  if (key == "MESSAGE" && (found_.has_journal_key || found_.keys == 1)) return Envelope::journald;
  // An application's own line may have "log" and "time" too, and its error under a third key.
  const bool has_only_time = found_.keys == 2 && !found_.time.empty();
  return key == "log" && (found_.stream.starts_with("std") || has_only_time) ? Envelope::docker
                                                                             : Envelope::other;
}

inline bool JsonLine::at_end() {
  while (at_ < text_.size() && is_blank(text_[at_])) ++at_;
  return at_ == text_.size();
}

inline bool JsonLine::take(char expected) {
  if (at_end() || text_[at_] != expected) return false;
  ++at_;
  return true;
}

std::string_view JsonLine::text_of(const JsonValue& value) const {
  return text_.substr(value.content.begin, value.content.end - value.content.begin);
}

JsonValue JsonLine::read_string() {
  JsonValue value{.content = {at_, at_}};
  std::size_t end = at_;
  for (;; end += 2) {
    end = lanes::find(text_, end, [](lanes::Bytes each) { return (each == '"') | (each == '\\'); });
    if (end == text_.size() || text_[end] == '"') break;
    value.has_escape = true;
    if (end + 1 < text_.size() && (text_[end + 1] == 'n' || text_[end + 1] == 'r')) {
      value.has_line_break = true;
    }
  }
  value.content.end = end;
  at_ = std::min(end + 1, text_.size());
  return value;
}

bool JsonLine::read_object(std::size_t depth) {
  if (take('}')) return true;
  do {
    if (!take('"')) return at_end();
    const std::string_view key = text_of(read_string());
    if (!take(':')) return at_end();
    found_.last_key = key;
    if (depth == 0) {
      ++found_.keys;
      if (key.starts_with('_') || key == "PRIORITY") found_.has_journal_key = true;
    }
    // MongoDB keeps its time one level down.
    const std::string_view telling_key = depth == 0 || key == "$date" ? key : std::string_view();
    if (!read_value(telling_key, depth + 1)) return false;
  } while (take(','));
  return take('}') || at_end();
}

bool JsonLine::read_array(std::string_view key, std::size_t depth) {
  if (take(']')) return true;
  const std::size_t begin = at_;
  const std::size_t strings_before = values_.size();
  do {
    if (!read_value({}, depth + 1)) return false;
  } while (take(','));
  if (key == "MESSAGE" && values_.size() == strings_before) {
    add(key, {.content = {begin, at_}, .is_byte_array = true});
  }
  return take(']') || at_end();
}

/// `key` is empty below the outermost object, but for a date's.
bool JsonLine::read_value(std::string_view key, std::size_t depth) {
  if (take('"')) {
    add(key, read_string());
    return true;
  }
  if (depth > deepest_nesting) return false;
  if (take('{')) return read_object(depth);
  if (take('[')) return read_array(key, depth);
  return read_literal(key);
}

bool JsonLine::read_literal(std::string_view key) {
  const auto is_spelling = [](char byte) {
    return is_digit(byte) || is_lower(byte) || is_upper(byte) || byte == '.' || byte == '-' ||
           byte == '+';
  };
  const std::size_t begin = at_;
  while (at_ < text_.size() && is_spelling(text_[at_])) ++at_;
  const std::string_view literal = text_.substr(begin, at_ - begin);
  if (!literal.empty() && (is_digit(literal.front()) || literal.front() == '-')) {
    note_time(key, literal);
    return true;
  }
  return at_end() || rank_in(named_literals, literal) != unranked;
}

void JsonLine::add(std::string_view key, const JsonValue& value) {
  values_.emplace_back(value).key = found_.last_key;
  if (key.empty()) return;
  if (const std::size_t rank = rank_in(message_keys, key); rank < found_.message_rank) {
    found_.message_rank = rank;
    found_.message = values_.size() - 1;
  } else if (key == "stream") {
    found_.stream = text_of(value);
  } else {
    note_time(key, text_of(value));
  }
}

void JsonLine::note_time(std::string_view key, std::string_view value) {
  if (const std::size_t rank = rank_in(time_keys, key); rank < found_.time_rank) {
    found_.time_rank = rank;
    found_.time = value;
  }
}

}  // namespace errkb::text
