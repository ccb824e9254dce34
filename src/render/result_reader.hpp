// Takes back the JSON that the library gave, which may have been anywhere since.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/json.hpp"

namespace errkb::render {

enum class ResultKind : std::uint8_t { matches, match, record, verdict, summary };

/// Every member that a view reads is then absent, null or of its proper type. Throws model::Error.
model::Json read_result(std::string_view json);

/// Throws model::Error for what is no result.
ResultKind kind_of(const model::Json& result);

}  // namespace errkb::render
