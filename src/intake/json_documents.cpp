#include "intake/json_documents.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include "intake/json_slips.hpp"
#include "model/ascii.hpp"
#include "text/encoding.hpp"

namespace errkb::intake {
namespace {

using model::Json;
using model::say;

constexpr std::size_t max_depth = 64;
constexpr std::size_t max_keys = 10'000;

/// A first pass that stops at whatever would lose a value or exhaust the stack.
class Screen final : public nlohmann::json_sax<Json> {
 public:
  [[nodiscard]] const model::Text& cause() const { return cause_; }
  /// Just past the offending byte; 0 where the parser does not tell.
  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] const std::string& field() const { return field_; }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& text) override {
    return text.find_first_of(".eE") != std::string::npos ||
           refuse(say("the whole number {} does not fit in 64 bits; write it as a string",
                      "整数 {} 超出 64 位；请写成字符串", text));
  }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override {
    keys_.emplace_back();
    return keys_.size() <= max_depth ||
           refuse(say("the JSON is nested over {} deep", "JSON 嵌套超过 {} 层", max_depth));
  }
  bool start_array(std::size_t size) override { return start_object(size); }
  bool end_object() override {
    keys_.pop_back();
    return true;
  }
  bool end_array() override { return end_object(); }
  bool key(string_t& name) override {
    field_ = name;
    if (keys_.back().size() == max_keys) {
      return refuse(say("an object has over {} keys", "对象的键超过 {} 个", max_keys));
    }
    return keys_.back().insert(name).second ||
           refuse(say("this key stands twice in one object, so a value would be lost",
                      "同一对象中该键出现了两次，会丢失其中一个值"));
  }
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The library's text runs "[code] parse error at line L, column C: cause; last read: '...'".
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    position_ = position;
    field_.clear();
    return refuse(say("not valid JSON: {}", "不是合法的 JSON：{}",
                      cause.substr(0, cause.find("; last read"))));
  }

 private:
  bool refuse(model::Text cause) {
    cause_ = std::move(cause);
    return false;
  }

  std::vector<std::set<std::string>> keys_;
  model::Text cause_;
  std::string field_;
  std::size_t position_ = 0;
};

/// `place.line` is the text's first line, or 0 for a whole file.
std::optional<Json> parse(std::string_view text, Place place,
                          std::vector<model::Problem>& problems) {
  Screen screen;
  // The parser would take a NUL for the end, and drop what follows.
  const std::size_t nul = text.find('\0');
  if (nul == std::string_view::npos && Json::sax_parse(text, &screen)) return Json::parse(text);
  const bool has_nul = nul != std::string_view::npos;
  place.message = has_nul ? say("not valid JSON: a NUL byte, as where UTF-16 was added to UTF-8",
                                "不是合法的 JSON：含有 NUL 字节，可能是在 UTF-8 之后追加了 UTF-16")
                          : screen.cause();
  place.field = screen.field();
  if (const std::size_t position = has_nul ? nul + 1 : screen.position(); position > 0) {
    const std::string_view before = text.substr(0, position - 1);
    if (const auto slip = has_nul ? std::nullopt : slip_at(text, before.size())) {
      place.message = say("not valid JSON: {}", "不是合法的 JSON：{}", *slip);
    }
    const auto starts_character = [](unsigned char byte) { return (byte & 0xc0U) != 0x80; };
    place.line = std::max<std::uint64_t>(place.line, 1) +
                 static_cast<std::uint64_t>(std::ranges::count(before, '\n'));
    place.message =
        say("{} (column {})", "{}（第 {} 列）", place.message,
            std::ranges::count_if(before.substr(before.rfind('\n') + 1), starts_character) + 1);
  }
  problems.push_back(std::move(place));
  return std::nullopt;
}

/// In UTF-8, with LF for a lone CR, and without the marks that start each of several joined files.
/// None of these can lie within a JSON string.
std::string as_plain_text(std::string_view bytes) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  std::string text = text::to_utf8(bytes);
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool starts_line = kept == 0 || text[kept - 1] == '\n';
    if (starts_line && std::string_view(text).substr(at).starts_with(byte_order_mark)) {
      at += byte_order_mark.size() - 1;
    } else {
      text[kept++] = text[at] == '\r' && text[at + 1] != '\n' ? '\n' : text[at];
    }
  }
  text.resize(kept);
  return text;
}

bool is_json_lines(const std::string& name, std::string_view text) {
  text = model::trimmed(text);
  const std::string_view first_line = model::trimmed(text.substr(0, text.find('\n')));
  if (name.ends_with(".jsonl") || name.ends_with(".ndjson")) {
    return first_line != "{" && first_line != "[";
  }
  const bool has_object = first_line.starts_with('{') && first_line.ends_with('}');
  return first_line.size() < text.size() &&
         (Json::accept(first_line) || (has_object && !Json::accept(text)));
}

}  // namespace

void read_json_documents(const std::string& name, std::string_view bytes,
                         const std::function<void(Json, const Place&)>& on_document,
                         std::vector<model::Problem>& problems) {
  const auto read = [&](std::string_view text, std::uint64_t line) {
    Place place{.message = {}, .file = name, .line = line};
    std::optional<Json> value = parse(text, place, problems);
    if (!value) return;
    if (!value->is_array()) {
      on_document(std::move(*value), place);
      return;
    }
    std::size_t number = 0;
    for (Json& item : *value) {
      place.record = fmt::format("#{}", ++number);
      on_document(std::move(item), place);
    }
  };
  std::string decoded;
  try {
    decoded = as_plain_text(bytes);
  } catch (const model::Error& error) {
    problems.push_back({error.summary(), name});
    return;
  }
  const std::string_view text = decoded;
  if (!is_json_lines(name, text)) {
    if (!model::trimmed(text).empty() || name.ends_with(".json")) read(text, 0);
    return;
  }
  std::uint64_t line = 1;
  for (std::size_t begin = 0; begin < text.size(); ++line) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    if (const auto row = text.substr(begin, end - begin); !model::trimmed(row).empty()) {
      read(row, line);
    }
    begin = end + 1;
  }
}

}  // namespace errkb::intake
