// Turns the JSON of a result into what people read, once for every client.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/language.hpp"

namespace errkb::render {

/// In the order of errkb_format.
enum class Format : std::uint8_t { jsonl, csv, sarif, html, html_fragment, markdown, html_brief };

/// Throws model::Error where the JSON is no result, or one that the format cannot hold.
std::string write_result(std::string_view json, Format format, model::Language language);

}  // namespace errkb::render
