// Python's pickle, read as plain data. Whatever would name or run code is refused.
#pragma once

#include <string_view>

#include "model/json.hpp"
#include "model/json_limits.hpp"

namespace errkb::evidence {

/// For a dump in either form.
constexpr model::JsonLimits dump_limits{.keys = 10'000, .values = 8'000'000};

/// Whether the bytes start as a pickle of protocol 2 or later does.
bool starts_like_pickle(std::string_view bytes);

/// Tuples become arrays and keys become strings. Throws model::Error, with the byte's offset.
model::Json read_pickle(std::string_view bytes);

}  // namespace errkb::evidence
