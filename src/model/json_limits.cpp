#include "model/json_limits.hpp"

#include <vector>

namespace errkb::model {

std::optional<Text> excess_of_json(std::string_view text, const JsonLimits& limits) {
  std::vector<std::size_t> keys;  // Of each open object or array.
  std::size_t values = 1;
  bool in_string = false;
  bool is_just_opened = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (in_string) {
      in_string = byte != '"';
      at += byte == '\\' ? 1 : 0;
      continue;
    }
    if (static_cast<unsigned char>(byte) <= ' ') continue;
    const bool closes = byte == ']' || byte == '}';
    if ((byte == ',' || (is_just_opened && !closes)) && ++values > limits.values) {
      return say("the JSON holds over {} values", "JSON 中的值超过 {} 个", limits.values);
    }
    in_string = byte == '"';
    is_just_opened = byte == '[' || byte == '{';
    if (is_just_opened) keys.push_back(0);
    if (keys.size() > JsonLimits::depth) {
      return say("the JSON is nested over {} deep", "JSON 嵌套超过 {} 层", JsonLimits::depth);
    }
    if (keys.empty()) continue;
    if (byte == ':' && ++keys.back() > limits.keys) {
      return say("an object has over {} keys", "对象的键超过 {} 个", limits.keys);
    }
    if (closes) keys.pop_back();
  }
  return std::nullopt;
}

}  // namespace errkb::model
