// Validates what an import may hold besides records: outcomes and learned logs.
#pragma once

#include <vector>

#include "model/error.hpp"

namespace errkb::intake {

std::vector<model::Problem> check_outcome(const model::Json& document);
std::vector<model::Problem> check_learned_log(const model::Json& document);

}  // namespace errkb::intake
