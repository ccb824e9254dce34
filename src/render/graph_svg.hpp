// Draws a graph in columns: causes to the left of the record, effects to the right, and look-alikes
// below it. All lines and text take the colour of the text around the drawing.
#pragma once

#include <string>

#include "model/graph.hpp"

namespace errkb::render {

std::string graph_svg(const model::Graph& graph, model::Language language);

}  // namespace errkb::render
