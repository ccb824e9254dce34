// The JSON type, declared only: its definition is slow to compile, so headers do without it.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "model/language.hpp"

namespace errkb::model {

using Json = nlohmann::ordered_json;

/// One line of JSON, valid UTF-8 even where a file name was not, and free of control characters.
std::string dump(const Json& value);

/// Appends the text as dump() would write it, but faster.
void append_quoted(std::string& json, std::string_view text);

/// An empty object with room for many members. One that grows copies all that it holds.
Json roomy_object();

/// The member `key` of an object, or null where there is none.
const Json& member(const Json& object, const std::string& key);

/// The member `key` where it is a string, else "".
std::string string_member(const Json& object, const std::string& key);

/// The member `key` with its twin `key_zh`.
Text text_member(const Json& object, const std::string& key);

/// The non-empty strings under the given keys, each of which holds a string or a list.
std::vector<std::string> strings_under(const Json& object, std::initializer_list<const char*> keys);

}  // namespace errkb::model
