#pragma once

#include "engine/knowledge.hpp"

namespace errkb::engine {

/// All that the user's store holds, as JSON Lines that an import takes.
std::string export_all(const Knowledge& knowledge);

}  // namespace errkb::engine
