// A graph's edges as every drawing of it shows them.
#pragma once

#include <string>
#include <vector>

#include "model/graph.hpp"

namespace errkb::render {

/// An edge, with "preceded by" turned into the "leads to" that it is.
struct Arrow {
  std::size_t from;
  std::size_t to;
  bool is_confusion;
  model::Neighbour details;
};

std::size_t index_of(const model::Graph& graph, const std::string& id);
std::vector<Arrow> arrows_of(const model::Graph& graph);
std::string on_one_line(std::string text);
/// How likely the edge is, and when it holds.
std::string remark_of(const model::Neighbour& neighbour, model::Language language);

}  // namespace errkb::render
