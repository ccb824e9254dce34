// Reads the JSON of a client, which may be of any shape.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace errkb::lsp {

using Json = nlohmann::json;

/// A member is missing or of the wrong type.
struct BadMember {
  std::string name;
};

/// A discarded value where the text is no JSON. Editors pass on what a log holds, so a lone
/// surrogate becomes U+FFFD and a byte that is not UTF-8 "?": neither moves a later column.
Json parse_leniently(std::string text);
/// Copying or writing a value takes a stack frame for each level.
bool is_nested_over(const Json& json, std::size_t depth);
std::string dump(const Json& json);

/// Follows a path such as "textDocument.uri". Null where it leads nowhere.
const Json& member(const Json& json, std::string_view path);
/// "" where there is no such text.
std::string text_or_empty(const Json& json, std::string_view path);
/// Whether `list` is an array that holds this text.
bool lists(const Json& list, std::string_view text);

// These throw BadMember.
const std::string& text_at(const Json& json, std::string_view path);
std::size_t count_at(const Json& json, std::string_view path);
bool flag_at(const Json& json, std::string_view path);
const Json& array_at(const Json& json, std::string_view path);

}  // namespace errkb::lsp
