// Matches and records as HTML that web/result.css styles.
#pragma once

#include "model/json.hpp"
#include "render/frame_html.hpp"

namespace errkb::render {

/// A match, or a record, which has a typical message in place of a line.
Html match_html(const model::Json& match, Extent extent, Wording say);

/// A report of matches: the best in view, and each of the others folded.
Html matches_html(const model::Json& report, Extent extent, Wording say);

}  // namespace errkb::render
