// A job's verdict as HTML that web/result.css styles.
#pragma once

#include "model/json.hpp"
#include "render/frame_html.hpp"

namespace errkb::render {

Html verdict_html(const model::Json& verdict, Extent extent, Wording say);

}  // namespace errkb::render
