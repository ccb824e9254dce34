// The report of a scan: one HTML file that needs no network, and a script only for its filters.
#pragma once

#include <string>

#include "model/json.hpp"
#include "model/language.hpp"
#include "render/frame_html.hpp"

namespace errkb::render {

/// The summary's texts must be in `language` already, and redacted if they are to be.
std::string summary_page(const model::Json& summary, model::Language language);

/// The same findings without the filters, for a part of another page.
Html summary_html(const model::Json& summary, Extent extent, Wording say);

}  // namespace errkb::render
