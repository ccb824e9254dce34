#include "render/graph_arrows.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace errkb::render {

using model::Graph;
using model::Language;
using model::Neighbour;
using model::Relation;
using model::say;

std::size_t index_of(const Graph& graph, const std::string& id) {
  return static_cast<std::size_t>(std::ranges::find(graph, id, &model::GraphNode::id) -
                                  graph.begin());
}

std::vector<Arrow> arrows_of(const Graph& graph) {
  std::vector<Arrow> arrows;
  std::set<std::tuple<std::size_t, std::size_t, bool>> drawn;
  for (std::size_t node = 0; node < graph.size(); ++node) {
    for (const Neighbour& neighbour : graph[node].neighbours) {
      Arrow arrow{node, index_of(graph, neighbour.id),
                  neighbour.relation == Relation::frequently_confused_with, neighbour};
      if (neighbour.relation == Relation::preceded_by) {
        std::swap(arrow.from, arrow.to);
        arrow.details.probability.reset();  // It is the chance in the other direction.
      }
      if (drawn.emplace(arrow.from, arrow.to, arrow.is_confusion).second) {
        arrows.push_back(std::move(arrow));
      }
    }
  }
  return arrows;
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, ' ');
  return text;
}

std::string remark_of(const Neighbour& neighbour, Language language) {
  std::string remark;
  if (const auto& edge = neighbour.learned) {
    remark = (neighbour.relation == Relation::leads_to
                  ? say("{} of {} times", "{1} 次中有 {0} 次", edge->count, edge->out_of)
                  : say("{} times", "{} 次", edge->count))
                 .in(language);
  } else if (neighbour.probability) {
    remark = say("est. {}%", "估计 {}%", std::lround(100 * *neighbour.probability)).in(language);
  }
  if (!neighbour.condition.empty()) remark += (remark.empty() ? "" : ", ") + neighbour.condition;
  return on_one_line(remark);
}

}  // namespace errkb::render
