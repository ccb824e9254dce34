#include "render/graph.hpp"

#include <array>
#include <nlohmann/json.hpp>
#include <set>

#include "model/ascii.hpp"
#include "render/graph_arrows.hpp"
#include "render/graph_svg.hpp"

namespace errkb::render {
namespace {

using model::Graph;
using model::Json;
using model::Language;
using model::Neighbour;
using model::say;

class TreeWriter {
 public:
  TreeWriter(const Graph& graph, Language language) : graph_(&graph), language_(language) {}

  std::string write() {
    text_ = graph_->front().id + "\n";
    add_branches(0, "");
    return text_;
  }

 private:
  [[nodiscard]] std::string label_of(const Neighbour& neighbour, bool is_repeat) const {
    const std::array relations{say("leads to", "导致"), say("follows", "源于"),
                               say("looks like", "易混淆")};
    std::string label = relations.at(static_cast<std::size_t>(neighbour.relation)).in(language_) +
                        " " + on_one_line(neighbour.id);
    std::string remark = remark_of(neighbour, language_);
    if (!neighbour.signature) {
      remark += (remark.empty() ? "" : ", ") + say("no such record", "无此记录").in(language_);
    }
    if (is_repeat) remark += (remark.empty() ? "" : ", ") + say("see above", "见上").in(language_);
    if (!remark.empty()) label += " (" + remark + ")";
    return neighbour.distinction.empty() ? label
                                         : label + ": " + on_one_line(neighbour.distinction);
  }

  void add_branches(std::size_t node, const std::string& indent) {
    opened_.insert(node);
    const std::vector<Neighbour>& neighbours = (*graph_)[node].neighbours;
    for (const Neighbour& neighbour : neighbours) {
      const bool is_last = &neighbour == &neighbours.back();
      const std::size_t next = index_of(*graph_, neighbour.id);
      const bool is_repeat = opened_.contains(next) && !(*graph_)[next].neighbours.empty();
      text_ += indent + (is_last ? "└─ " : "├─ ") + label_of(neighbour, is_repeat) + "\n";
      if (!is_repeat) add_branches(next, indent + (is_last ? "   " : "│  "));
    }
  }

  const Graph* graph_;
  Language language_;
  std::string text_;
  std::set<std::size_t> opened_;
};

std::string dot_string(const std::string& text) {
  std::string quoted = "\"";
  for (const char byte : on_one_line(text)) {
    quoted += byte == '"' || byte == '\\' ? std::string{'\\', byte} : std::string{byte};
  }
  return quoted + '"';
}

/// Mermaid reads HTML and Markdown in labels, so all punctuation that could matter is an entity.
std::string mermaid_string(const std::string& text) {
  std::string quoted = "\"";
  for (const char byte : on_one_line(text)) {
    const bool is_plain = static_cast<unsigned char>(byte) > 0x7f || model::is_letter(byte) ||
                          model::is_digit(byte) ||
                          std::string_view(" /-.,").find(byte) != std::string_view::npos;
    quoted += is_plain ? std::string{byte} : fmt::format("#{};", static_cast<int>(byte));
  }
  return quoted + '"';
}

std::string write_dot(const Graph& graph, Language language) {
  std::string text = "digraph errkb {\n  rankdir=LR;\n  node [shape=box];\n";
  for (std::size_t node = 0; node < graph.size(); ++node) {
    const char* style = graph[node].signature ? "solid" : "dotted";
    text += fmt::format("  n{} [label={}, style={}];\n", node, dot_string(graph[node].id),
                        node == 0 ? "bold" : style);
  }
  for (const Arrow& arrow : arrows_of(graph)) {
    text += fmt::format("  n{} -> n{} [label={}{}];\n", arrow.from, arrow.to,
                        dot_string(remark_of(arrow.details, language)),
                        arrow.is_confusion ? ", style=dashed, dir=none" : "");
  }
  return text + "}\n";
}

std::string write_mermaid(const Graph& graph, Language language) {
  std::string text = "flowchart LR\n";
  for (std::size_t node = 0; node < graph.size(); ++node) {
    text += fmt::format("  n{}[{}]\n", node, mermaid_string(graph[node].id));
    if (!graph[node].signature) text += fmt::format("  style n{} stroke-dasharray: 4\n", node);
  }
  for (const Arrow& arrow : arrows_of(graph)) {
    const std::string remark = remark_of(arrow.details, language);
    text += fmt::format("  n{} {}{} n{}\n", arrow.from, arrow.is_confusion ? "-.-" : "-->",
                        remark.empty() ? "" : "|" + mermaid_string(remark) + "|", arrow.to);
  }
  return text;
}

std::string write_json(const Graph& graph) {
  Json nodes = Json::array();
  Json edges = Json::array();
  for (const model::GraphNode& node : graph) {
    nodes.push_back(
        {{"id", node.id}, {"signature", node.signature ? Json(*node.signature) : Json()}});
    for (const Neighbour& neighbour : node.neighbours) {
      edges.push_back(
          {{"from", node.id},
           {"relation", name_of(neighbour.relation)},
           {"to", neighbour.id},
           {"probability", neighbour.probability ? Json(*neighbour.probability) : Json()},
           {"learned", neighbour.learned ? counts_of(*neighbour.learned) : Json()},
           {"condition", neighbour.condition},
           {"distinction", neighbour.distinction}});
    }
  }
  return model::dump(
      {{"id", graph.front().id}, {"nodes", std::move(nodes)}, {"edges", std::move(edges)}});
}

}  // namespace

std::string write_graph(const Graph& graph, GraphFormat format, Language language) {
  switch (format) {
    case GraphFormat::tree: return TreeWriter(graph, language).write();
    case GraphFormat::dot: return write_dot(graph, language);
    case GraphFormat::mermaid: return write_mermaid(graph, language);
    case GraphFormat::svg: return graph_svg(graph, language);
    case GraphFormat::json: break;
  }
  return write_json(graph);
}

}  // namespace errkb::render
