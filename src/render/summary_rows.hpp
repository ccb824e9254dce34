// A summary's JSON as rows: its records, its unknown templates, then what is gone since the
// baseline. Each row says whether it is new, growing or gone.
#pragma once

#include <string>

#include "model/json.hpp"

namespace errkb::render {

std::string summary_lines(const model::Json& summary);
std::string summary_csv(const model::Json& summary, model::Language language);

}  // namespace errkb::render
