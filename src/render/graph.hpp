// Writes a graph for people and other programs, once for every client.
#pragma once

#include <cstdint>
#include <string>

#include "model/graph.hpp"

namespace errkb::render {

enum class GraphFormat : std::uint8_t { json, tree, dot, mermaid, svg };

std::string write_graph(const model::Graph& graph, GraphFormat format, model::Language language);

}  // namespace errkb::render
