// A summary's known errors and unknown templates, as lists of rows that unfold without a script.
// The rows' data attributes are what web/filters.js goes by.
#pragma once

#include <string>

#include "model/json.hpp"
#include "render/html.hpp"
#include "render/timeline_chart.hpp"
#include "render/wording.hpp"

namespace errkb::render {

/// A record's `domain`, or else its id up to the first slash.
std::string domain_of(const model::Json& record);

Html known_findings(const model::Json& summary, const TimelineChart& chart, std::size_t rows_open,
                    Wording say);

/// The most frequent templates and those that the baseline names, and a note on the rest.
Html unknown_findings(const model::Json& summary, Wording say);

}  // namespace errkb::render
