// The report of a scan: one HTML file that needs no network, and a script only for its filters.
#pragma once

#include <string>

#include "model/json.hpp"
#include "model/language.hpp"

namespace errkb::render {

/// The summary's texts must be in `language` already, and redacted if they are to be.
std::string summary_page(const model::Json& summary, model::Language language);

}  // namespace errkb::render
