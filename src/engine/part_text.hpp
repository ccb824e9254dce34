// A part as text. It is not JSON, since a part can have millions of hits, and file names that are
// not UTF-8. It lasts as long as one scan, so only its own version of the format is read.
#pragma once

#include "engine/part.hpp"

namespace errkb::engine {

std::string to_text(const Part& part);

/// Both throw model::Error. An outline has the extent and the settings alone.
Part part_from_text(std::string_view text);
Part outline_from_text(std::string_view text);

}  // namespace errkb::engine
