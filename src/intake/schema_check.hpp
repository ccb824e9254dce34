#pragma once

#include <cstdint>
#include <vector>

#include "model/error.hpp"

namespace errkb::intake {

/// The files of schema/.
enum class Schema : std::uint8_t { record, outcome, rule, learned_log };

/// Where the document departs from the schema: each with its field and what was expected.
std::vector<model::Problem> check_against(Schema schema, const model::Json& document);

}  // namespace errkb::intake
