#include "render/graph_svg.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "render/graph_arrows.hpp"
#include "render/html.hpp"
#include "render/visible.hpp"
#include "render/wording.hpp"

namespace errkb::render {
namespace {

using model::Graph;
using model::Relation;

constexpr int character_width = 8;  // Of a 13 px monospace font, rounded up.
constexpr int box_height = 30;
constexpr int row_height = 52;
constexpr int padding = 10;
constexpr int column_gap = 110;
constexpr int margin = 40;
constexpr std::size_t longest_node_name = 56;
constexpr std::size_t longest_tooltip = 400;

struct Box {
  std::string name;
  int column = 0;
  int left = 0;
  int width = 0;
  int middle = 0;

  [[nodiscard]] int right() const { return left + width; }
};

struct Layout {
  std::vector<Box> boxes;  // By node.
  int width = 0;
  int height = 0;
};

/// XML has no way to write these two, nor any escape for them.
std::string xml_text(std::string_view raw) {
  std::string text = visible(raw);
  for (const std::string_view forbidden : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
    for (std::size_t at = 0; (at = text.find(forbidden, at)) != std::string::npos;) {
      text.replace(at, forbidden.size(), "\ufffd");
    }
  }
  return text;
}

int width_of(std::string_view text) {
  constexpr std::uint32_t first_wide_character = 0x1100;
  int cells = 0;
  for (std::size_t at = 0; at < text.size();) {
    cells += next_character(text, at) < first_wide_character ? 1 : 2;
  }
  return cells * character_width;
}

/// Each node goes one column on from the first that names it, which is the nearest to the record.
std::vector<Box> boxes_in_columns(const Graph& graph) {
  std::vector<Box> boxes(graph.size());
  std::vector<bool> is_placed(graph.size());
  is_placed.front() = true;
  for (std::size_t node = 0; node < graph.size(); ++node) {
    boxes[node].name = xml_text(clip_end(graph[node].id, longest_node_name));
    for (const model::Neighbour& neighbour : graph[node].neighbours) {
      const std::size_t next = index_of(graph, neighbour.id);
      if (is_placed[next]) continue;
      is_placed[next] = true;
      boxes[next].column = boxes[node].column +
                           static_cast<int>(neighbour.relation == Relation::leads_to) -
                           static_cast<int>(neighbour.relation == Relation::preceded_by);
    }
  }
  return boxes;
}

/// Within a column the nodes keep the order of those that named them, so those lines never cross.
Layout layout_of(const Graph& graph) {
  Layout layout{.boxes = boxes_in_columns(graph)};
  std::map<int, std::vector<Box*>> columns;
  int rows = 0;
  for (Box& box : layout.boxes) {
    columns[box.column].push_back(&box);
    if (box.column != 0) rows = std::max(rows, static_cast<int>(columns[box.column].size()));
  }
  int left = margin;
  for (const auto& [number, column] : columns) {
    int width = 0;
    for (const Box* box : column) width = std::max(width, width_of(box->name) + 2 * padding);
    const int centred_rows = number == 0 ? 1 : static_cast<int>(column.size());
    int middle = margin + std::max(0, rows - centred_rows) * row_height / 2;
    for (Box* box : column) {
      *box = {box->name, number, left, width, middle};
      layout.height = std::max(layout.height, middle + margin);
      middle += row_height;
    }
    left += width + column_gap;
  }
  layout.width = left - column_gap + 2 * margin;
  return layout;
}

Html label(int x, int y, const char* anchor, const char* size, const std::string& text) {
  return tag("text",
             {{"x", std::to_string(x)},
              {"y", std::to_string(y)},
              {"text-anchor", anchor},
              {"font-size", size}},
             text);
}

Html tooltip(const std::string& text) {
  return box("title", "", xml_text(clip_end(on_one_line(text), longest_tooltip)));
}

Html node_shape(const model::GraphNode& node, const Box& place, bool is_subject, Wording say) {
  return tag("g", {{"class", "node"}, {"font-weight", "bold", is_subject}},
             tooltip(node.id + ": " + node.signature.value_or(say("no such record", "无此记录"))),
             tag("rect", {{"x", std::to_string(place.left)},
                          {"y", std::to_string(place.middle - box_height / 2)},
                          {"width", std::to_string(place.width)},
                          {"height", std::to_string(box_height)},
                          {"rx", "6"},
                          {"fill", is_subject ? "#3f7fdb" : "currentColor"},
                          {"fill-opacity", is_subject ? "0.25" : "0.06"},
                          {"stroke", is_subject ? "#3f7fdb" : "currentColor"},
                          {"stroke-opacity", is_subject ? "1" : "0.45"},
                          {"stroke-dasharray", "2 3", !node.signature}}),
             label(place.left + place.width / 2, place.middle + 4, "middle", "13", place.name));
}

struct Route {
  std::string line;
  std::string head;  // Drawn, since a marker would need an id that is unique in the host page.
};

Route route_of(const Box& from, const Box& to) {
  constexpr int bend = column_gap / 2;
  const auto head = [](int x, int y, int back) {
    return fmt::format("M{} {}l{} -4v8z", x, y, back);
  };
  if (from.column == to.column) {
    const int loop = &from == &to ? 8 : 0;
    return {fmt::format("M{0} {2}C{1} {2} {1} {3} {0} {3}", from.right(), from.right() + margin,
                        from.middle + 8, to.middle + 8 - 2 * loop),
            head(to.right(), to.middle + 8 - 2 * loop, 8)};
  }
  const bool is_forward = from.column < to.column;
  // A line back runs a little lower, so that the two of a cycle stay apart.
  const int drop = is_forward ? 0 : 9;
  const int sign = is_forward ? 1 : -1;
  const int start = is_forward ? from.right() : from.left;
  const int end = is_forward ? to.left : to.right();
  if (std::abs(from.column - to.column) == 1) {
    return {fmt::format("M{0} {4}C{1} {4} {2} {5} {3} {5}", start, start + sign * bend,
                        end - sign * bend, end, from.middle + drop, to.middle + drop),
            head(end, to.middle + drop, -8 * sign)};
  }
  // One that skips columns goes along the top, above all their boxes.
  return {fmt::format("M{0} {4}C{1} {4} {1} 8 {6} 8H{7}C{2} 8 {2} {5} {3} {5}", start,
                      start + sign * bend, end - sign * bend, end, from.middle + drop,
                      to.middle + drop, start + sign * column_gap, end - sign * column_gap),
          head(end, to.middle + drop, -8 * sign)};
}

/// Whether words at the arrow's outer end could be of no other arrow.
bool has_end_to_itself(const Arrow& arrow, const std::vector<Arrow>& arrows, const Layout& layout) {
  const auto step = [&](const Arrow& each) {
    return layout.boxes[each.to].column - layout.boxes[each.from].column;
  };
  const bool is_effect = layout.boxes[arrow.to].column > 0;
  return step(arrow) == 1 && std::ranges::count_if(arrows, [&](const Arrow& other) {
                               return !other.is_confusion && step(other) > 0 &&
                                      (is_effect ? other.to == arrow.to : other.from == arrow.from);
                             }) == 1;
}

Html arrow_shape(const Arrow& arrow, const std::vector<Arrow>& arrows, const Layout& layout,
                 Wording say) {
  const Box& from = layout.boxes[arrow.from];
  const Box& to = layout.boxes[arrow.to];
  const Route route = route_of(from, to);
  const model::Neighbour& details = arrow.details;
  Html shapes =
      joined(tooltip(arrow.is_confusion ? details.distinction : remark_of(details, say.language)),
             tag("path", {{"d", route.line},
                          {"fill", "none"},
                          {"stroke", "currentColor"},
                          {"stroke-dasharray", "5 4", arrow.is_confusion}}));
  if (!arrow.is_confusion) shapes += tag("path", {{"d", route.head}});
  model::Neighbour chance = details;
  chance.condition.clear();
  const std::string words =
      arrow.is_confusion ? say("looks like", "易混淆") : remark_of(chance, say.language);
  if (arrow.is_confusion && to.column == 0) {
    shapes += label(to.left, to.middle - box_height / 2 - 4, "start", "11", words);
  } else if (!words.empty() && !arrow.is_confusion && has_end_to_itself(arrow, arrows, layout)) {
    shapes += to.column > 0 ? label(to.left - padding, to.middle - 7, "end", "11", words)
                            : label(from.right() + 4, from.middle - 7, "start", "11", words);
  }
  return tag("g", {{"class", "arrow"}, {"opacity", "0.75"}}, shapes);
}

}  // namespace

std::string graph_svg(const Graph& graph, model::Language language) {
  const Wording say{language};
  const Layout layout = layout_of(graph);
  Html shapes;
  const std::vector<Arrow> arrows = arrows_of(graph);
  for (const Arrow& arrow : arrows) shapes += arrow_shape(arrow, arrows, layout, say);
  for (std::size_t node = 0; node < graph.size(); ++node) {
    shapes += node_shape(graph[node], layout.boxes[node], node == 0, say);
  }
  const std::string description =
      say("What leads to {} and what it leads to", "{} 的前因后果", layout.boxes.front().name);
  return tag("svg",
             {{"xmlns", "http://www.w3.org/2000/svg"},
              {"class", "errkb-graph mathjax_ignore tex2jax_ignore"},
              {"role", "img"},
              {"aria-label", description},
              {"width", std::to_string(layout.width)},
              {"height", std::to_string(layout.height)},
              {"viewBox", fmt::format("0 0 {} {}", layout.width, layout.height)},
              {"font-family", "ui-monospace, Menlo, Consolas, monospace"},
              {"fill", "currentColor"}},
             shapes)
             .markup() +
         "\n";
}

}  // namespace errkb::render
