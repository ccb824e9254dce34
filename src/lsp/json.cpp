#include "lsp/json.hpp"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

namespace errkb::lsp {
namespace {

constexpr std::size_t escape_bytes = 6;

/// The value of the \uXXXX at this place, or 0.
unsigned escaped_unit(std::string_view text, std::size_t at) {
  unsigned unit = 0;
  if (at + escape_bytes <= text.size() && text.substr(at, 2) == "\\u") {
    const std::string_view digits = text.substr(at + 2, 4);
    std::from_chars(digits.begin(), digits.end(), unit, 16);
  }
  return unit;
}

void replace_lone_surrogates(std::string& text) {
  for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    const unsigned unit = escaped_unit(text, at);
    if (U16_IS_LEAD(unit) && U16_IS_TRAIL(escaped_unit(text, at + escape_bytes))) {
      at += escape_bytes;
    } else if (U16_IS_SURROGATE(unit)) {
      text.replace(at, escape_bytes, "\\ufffd");
    }
  }
}

void replace_stray_bytes(std::string& text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    UChar32 character = 0;
    U8_NEXT(bytes, at, text.size(), character);
    if (character < 0) text.replace(begin, at - begin, at - begin, '?');
  }
}

const Json& checked(const Json& json, std::string_view path, Json::value_t type) {
  const Json& value = member(json, path);
  if (value.type() != type) throw BadMember{std::string(path)};
  return value;
}

}  // namespace

Json parse_leniently(std::string text) {
  if (Json json = Json::parse(text, nullptr, false); !json.is_discarded()) return json;
  replace_lone_surrogates(text);
  replace_stray_bytes(text);
  return Json::parse(text, nullptr, false);
}

bool is_nested_over(const Json& json, std::size_t depth) {
  if (!json.is_structured()) return false;
  return depth == 0 || std::any_of(json.begin(), json.end(), [&](const Json& item) {
           return is_nested_over(item, depth - 1);
         });
}

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

const Json& member(const Json& json, std::string_view path) {
  static const Json null;
  const std::size_t dot = path.find('.');
  const auto found = json.find(path.substr(0, dot));
  if (found == json.end()) return null;
  return dot == std::string_view::npos ? *found : member(*found, path.substr(dot + 1));
}

std::string text_or_empty(const Json& json, std::string_view path) {
  return member(json, path).is_string() ? text_at(json, path) : "";
}

bool lists(const Json& list, std::string_view text) {
  return list.is_array() && std::any_of(list.begin(), list.end(), [&](const Json& item) {
           return item.is_string() && item.get_ref<const std::string&>() == text;
         });
}

const std::string& text_at(const Json& json, std::string_view path) {
  return checked(json, path, Json::value_t::string).get_ref<const std::string&>();
}

std::size_t count_at(const Json& json, std::string_view path) {
  return checked(json, path, Json::value_t::number_unsigned).get<std::size_t>();
}

bool flag_at(const Json& json, std::string_view path) {
  return checked(json, path, Json::value_t::boolean).get<bool>();
}

const Json& array_at(const Json& json, std::string_view path) {
  return checked(json, path, Json::value_t::array);
}

}  // namespace errkb::lsp
