#include "text/unwrapper.hpp"

#include <algorithm>

#include "model/ascii.hpp"
#include "text/byte_search.hpp"
#include "text/json_string.hpp"
#include "text/lane_search.hpp"

namespace errkb::text {
namespace {

// A pattern may name a key together with its value, so short values are seen twice.
constexpr std::size_t longest_repeated_value = 120;

bool is_line_break(char byte) { return byte == '\n' || byte == '\r'; }

TracedView without_final_breaks(TracedView text) {
  while (!text.bytes.empty() && is_line_break(text.bytes.back())) text.bytes.remove_suffix(1);
  return text;
}

TracedView without_quotes(TracedView text) {
  if (text.bytes.starts_with('"')) text = text.from(1);
  if (text.bytes.ends_with('"') && !is_escaped(text.bytes, text.bytes.size() - 1)) {
    text.bytes.remove_suffix(1);
  }
  return text;
}

TracedView content_of(TracedView line, const JsonValue& value) {
  return line.slice(value.content.begin, value.content.end);
}

/// Parted from its key, such a value could no longer be told for a secret.
bool may_be_secret(const JsonValue& value) {
  const std::string key = model::lower_case(value.key);
  return std::ranges::any_of(
      std::array{"pass", "pwd", "secret", "token", "key", "auth", "cookie", "credential"},
      [&](const char* part) { return key.find(part) != std::string::npos; });
}

/// Names, ids, levels and secrets are left to the remainder.
bool is_prose(TracedView line, const JsonValue& value) {
  const auto blank_or_wide = [](lanes::Bytes each) { return each <= ' '; };
  return (value.has_escape ||
          lanes::find(line.bytes.substr(0, value.content.end + lanes::width), value.content.begin,
                      blank_or_wide) < value.content.end) &&
         !may_be_secret(value);
}

}  // namespace

Unwrapper::Line Unwrapper::read(TracedView rest, Form form, bool may_wait) {
  segments_.clear();
  time_.clear();
  has_remainder_ = false;
  if (form == Form::lines) {
    if (const auto prefix = cri_prefix_of(rest.bytes)) return read_cri(rest, *prefix, may_wait);
  }
  Segment segment = first_segment(rest, raw_cleaner_, 0);
  if (form == Form::quoted_lines) {
    const std::size_t marks = quote_marks_of(segment.text.bytes);
    segment = {segment.text.from(marks), segment.raw_bytes, segment.is_changed || marks > 0};
  } else if (form != Form::lines && form != Form::plain_piece) {
    return read_escaped(segment, form);
  }
  JsonLine& json = levels_[0].json;
  if (form == Form::plain_piece || !json.scan(segment.text.bytes)) {
    return {segment.is_changed ? Outcome::cleaned : Outcome::unchanged, segment.raw_bytes,
            segment.text};
  }
  time_ += json.time();
  if (is_docker_part(json, segment.text.bytes, segment.raw_bytes)) {
    return read_docker_parts(rest, segment, may_wait);
  }
  add_object(segment.text, 0);
  return unwrapped(segment.raw_bytes, 0);
}

Unwrapper::Line Unwrapper::unwrapped(std::size_t raw_bytes, std::size_t joined_lines) const {
  return {Outcome::unwrapped, raw_bytes, segments_.view(), joined_lines, time_, has_remainder_};
}

/// Cleaning comes before JSON is read, since a GBK character may end in the byte of a backslash.
Unwrapper::Segment Unwrapper::first_segment(TracedView rest, Cleaner& cleaner, std::size_t depth) {
  const std::string_view bytes = rest.bytes;
  const std::size_t unusual =
      lanes::find(bytes, 0, [](lanes::Bytes each) { return (each < ' ') & (each != '\t'); });
  const bool is_plain = unusual == bytes.size() || is_line_break(bytes[unusual]);
  const std::size_t end = is_plain ? unusual : segment_end(bytes, unusual);
  if (is_plain || cleaner.is_clean(bytes.substr(unusual, end - unusual))) {
    return {rest.slice(0, end), end, false};
  }
  TracedText& cleaned = levels_[depth].cleaned;
  cleaned.clear();
  cleaner.append_cleaned(rest.slice(0, end), cleaned);
  return {cleaned.view(), end, true};
}

/// The parts are joined before they are cleaned: the runtime cuts through characters.
Unwrapper::Line Unwrapper::read_cri(TracedView rest, CriPrefix prefix, bool may_wait) {
  const std::string_view bytes = rest.bytes;
  time_ += prefix.time;
  joined_.clear();
  for (std::size_t begin = prefix.length, joined_lines = 0;; ++joined_lines) {
    const std::size_t feed = std::min(bytes.find('\n', begin), bytes.size());
    const std::size_t next_line = std::min(feed + 1, bytes.size());
    if (may_wait && (prefix.is_partial ? next_line : feed) == bytes.size()) {
      return {Outcome::unfinished};
    }
    const TracedView part = without_final_breaks(rest.slice(begin, feed));
    const std::optional<CriPrefix> next =
        prefix.is_partial ? cri_prefix_of(bytes.substr(next_line)) : std::nullopt;
    if (!next || next->stream != prefix.stream) {
      if (joined_lines > 0) joined_.append(part);
      add_text(joined_lines > 0 ? joined_.view() : part, raw_cleaner_, 1);
      return unwrapped(begin + part.bytes.size(), joined_lines);
    }
    joined_.append(part);
    prefix = *next;
    begin = next_line + prefix.length;
  }
}

Unwrapper::Line Unwrapper::read_docker_parts(TracedView rest, Segment part, bool may_wait) {
  JsonLine& json = levels_[0].json;
  const std::string stream(json.stream());
  std::size_t end = part.raw_bytes;
  std::size_t joined_lines = 0;
  joined_.clear();
  for (;; ++joined_lines) {
    append_unescaped(content_of(part.text, *json.message()), joined_);
    if (!is_docker_part(json, part.text.bytes, part.raw_bytes)) break;
    const std::size_t feed = end + (rest.bytes.substr(end).starts_with('\r') ? 1 : 0);
    const bool ends_line = rest.bytes.substr(feed).starts_with('\n');
    if (may_wait && feed + (ends_line ? 1 : 0) == rest.bytes.size()) return {Outcome::unfinished};
    if (!ends_line) break;
    part = first_segment(rest.from(feed + 1), raw_cleaner_, 0);
    if (!json.scan(part.text.bytes) || json.envelope() != Envelope::docker ||
        json.stream() != stream) {
      break;
    }
    end = feed + 1 + part.raw_bytes;
  }
  add_text(without_final_breaks(joined_.view()), decoded_cleaner_, 1);
  return unwrapped(end, joined_lines);
}

Unwrapper::Line Unwrapper::read_escaped(const Segment& segment, Form form) {
  TracedText& decoded = levels_[0].decoded;
  decoded.clear();
  append_unescaped(form == Form::object_piece ? segment.text : without_quotes(segment.text),
                   decoded);
  if (form == Form::strings) {
    add_text(without_final_breaks(decoded.view()), decoded_cleaner_, 1);
  } else {
    add_text(decoded.view(), decoded_cleaner_, deepest_wrapping);
  }
  return unwrapped(segment.raw_bytes, 0);
}

void Unwrapper::add_text(TracedView text, Cleaner& cleaner, std::size_t depth) {
  for (;;) {
    const Segment segment = first_segment(text, cleaner, depth);
    if (depth < deepest_wrapping && levels_[depth].json.scan(segment.text.bytes)) {
      add_object(segment.text, depth);
    } else {
      segments_.append(segment.text);
      has_remainder_ = false;
    }
    if (segment.raw_bytes == text.bytes.size()) return;
    segments_.append_in_place_of(text.slice(segment.raw_bytes, segment.raw_bytes + 1), '\r');
    text = text.from(segment.raw_bytes + 1);
  }
}

void Unwrapper::add_object(TracedView line, std::size_t depth) {
  const JsonLine& json = levels_[depth].json;
  const JsonValue* message = json.message();
  if (message != nullptr && json.envelope() != Envelope::other) {
    add_value(line, *message, depth);
    return;
  }
  const auto add_segments = [&](const JsonValue& value) {
    const std::size_t before = segments_.size();
    add_value(line, value, depth);
    if (segments_.size() > before) segments_.append_in_place_of(line, '\r');
  };
  if (message != nullptr) add_segments(*message);
  for (const JsonValue& value : json.values()) {
    if (&value != message && is_prose(line, value)) add_segments(value);
  }
  add_remainder(line, json);
}

void Unwrapper::add_value(TracedView line, const JsonValue& value, std::size_t depth) {
  TracedView text = content_of(line, value);
  if (value.has_escape || value.is_byte_array) {
    TracedText& decoded = levels_[depth].decoded;
    decoded.clear();
    (value.is_byte_array ? append_byte_values : append_unescaped)(text, decoded);
    text = without_final_breaks(decoded.view());
  }
  add_text(text, value.is_byte_array ? raw_cleaner_ : decoded_cleaner_, depth + 1);
}

void Unwrapper::add_remainder(TracedView line, const JsonLine& json) {
  std::size_t copied = 0;
  for (const JsonValue& value : json.values()) {
    const bool is_long = value.content.end - value.content.begin > longest_repeated_value;
    if ((value.has_line_break || is_long) && (&value == json.message() || is_prose(line, value))) {
      segments_.append(line.slice(copied, value.content.begin));
      copied = value.content.end;
    }
  }
  segments_.append(line.from(copied));
  has_remainder_ = true;
}

}  // namespace errkb::text
