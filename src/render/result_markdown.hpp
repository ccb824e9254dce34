// Any result as Markdown, for an editor's hover or a ticket.
#pragma once

#include <string>

#include "model/json.hpp"
#include "render/wording.hpp"

namespace errkb::render {

std::string result_markdown(const model::Json& result, Wording say);

}  // namespace errkb::render
