// Finds the strings of a log line that is a JSON object, in one pass and without decoding them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "model/hit.hpp"

namespace errkb::text {

struct JsonValue {
  model::Span content;        ///< In the line, without quotes or brackets.
  std::string_view key = {};  ///< The nearest before it, at any depth.
  bool has_escape = false;
  bool has_line_break = false;
  bool is_byte_array = false;
};

/// Who wrote a line. Docker and journald add nothing of interest to the message.
enum class Envelope : std::uint8_t { docker, journald, other };

class JsonLine {
 public:
  /// Whether the segment is a JSON object, whole or cut short, alone or after a label. What the
  /// other methods return refers to it.
  bool scan(std::string_view segment);

  [[nodiscard]] Envelope envelope() const;
  /// The strings at any depth, keys aside, in order.
  [[nodiscard]] std::span<const JsonValue> values() const { return values_; }
  /// One of the values, or null. Docker's and journald's lines have one.
  [[nodiscard]] const JsonValue* message() const {
    return found_.message_rank == unranked ? nullptr : &values_[found_.message];
  }
  [[nodiscard]] std::string_view time() const { return found_.time; }
  [[nodiscard]] std::string_view stream() const { return found_.stream; }

 private:
  static constexpr std::size_t unranked = SIZE_MAX;

  /// What the outermost keys have told.
  struct Found {
    std::size_t keys = 0;
    std::size_t message = 0;
    std::size_t message_rank = unranked;
    std::size_t time_rank = unranked;
    std::string_view time;
    std::string_view stream;
    std::string_view last_key;
    bool has_journal_key = false;
  };

  // These return false where the text is not JSON. Its end may come anywhere.
  bool read_object(std::size_t depth);
  bool read_array(std::string_view key, std::size_t depth);
  bool read_value(std::string_view key, std::size_t depth);
  bool read_literal(std::string_view key);

  JsonValue read_string();
  bool at_end();
  bool take(char expected);
  void add(std::string_view key, const JsonValue& value);
  void note_time(std::string_view key, std::string_view value);
  [[nodiscard]] std::string_view text_of(const JsonValue& value) const;

  std::string_view text_;
  std::size_t at_ = 0;
  bool has_label_ = false;
  std::vector<JsonValue> values_;
  Found found_;
};

}  // namespace errkb::text
