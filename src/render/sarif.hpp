// SARIF 2.1.0, written as the hits come: the results first, and the rules once all are known.
#pragma once

#include <string>

#include "model/report.hpp"

namespace errkb::render {

std::string sarif_start();
std::string sarif_result(const model::Hit& hit, const model::Record& record,
                         model::Language language);
std::string sarif_end(const model::Report& report);

}  // namespace errkb::render
