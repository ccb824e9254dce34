#include "model/json.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace errkb::model {

std::string dump(const Json& value) {
  std::string json = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (json.find('\x7f') == std::string::npos && json.find('\xc2') == std::string::npos) {
    return json;
  }
  // JSON allows DEL and the C1 controls unescaped, but terminals act on them.
  std::string safe;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const bool c1_control = json[at] == '\xc2' && static_cast<unsigned char>(json[at + 1]) < 0xa0;
    if (c1_control || json[at] == '\x7f') {
      at += c1_control ? 1 : 0;
      safe += fmt::format("\\u{:04x}", static_cast<unsigned char>(json[at]));
    } else {
      safe += json[at];
    }
  }
  return safe;
}

void append_quoted(std::string& json, std::string_view text) {
  unsigned char needs_care = 0;
  unsigned char needs_backslash = 0;
  for (const unsigned char byte : text) {
    needs_care |= static_cast<unsigned char>(byte < ' ' || byte > '~');
    needs_backslash |= static_cast<unsigned char>(byte == '"' || byte == '\\');
  }
  if (needs_care != 0) {
    json += dump(text);
    return;
  }
  json += '"';
  if (needs_backslash == 0) json += text;
  for (const char byte : needs_backslash != 0 ? text : "") {
    if (byte == '"' || byte == '\\') json += '\\';
    json += byte;
  }
  json += '"';
}

Json roomy_object() {
  constexpr std::size_t members = 32;
  Json::object_t object;
  object.reserve(members);
  return object;
}

const Json& member(const Json& object, const std::string& key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string string_member(const Json& object, const std::string& key) {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : std::string();
}

Text text_member(const Json& object, const std::string& key) {
  return {string_member(object, key), string_member(object, key + "_zh")};
}

std::vector<std::string> strings_under(const Json& object,
                                       std::initializer_list<const char*> keys) {
  std::vector<std::string> strings;
  for (const char* key : keys) {
    for (const Json& item : member(object, key)) {
      if (item.is_string() && !item.get_ref<const std::string&>().empty()) {
        strings.push_back(item.get<std::string>());
      }
    }
  }
  return strings;
}

}  // namespace errkb::model
