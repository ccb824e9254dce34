// How large a record may be. Checking, compiling and advising grow faster than a record does.
#pragma once

#include <vector>

#include "model/error.hpp"

namespace errkb::intake {

/// The document need not be a valid record.
std::vector<model::Problem> check_record_limits(const model::Json& document);

}  // namespace errkb::intake
