// Joins shapes that differ only in names. In doubt they stay apart: a split error is easier to
// notice than two errors counted as one.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace errkb::summary {

struct Template {
  std::string text;                  ///< The members' words, with `<*>` where they differ.
  std::vector<std::size_t> members;  ///< Indexes of shapes, ascending.
};

/// `shapes` are distinct and sorted. Each is in exactly one template, and the templates have
/// distinct texts and come in the order of their first members.
std::vector<Template> group_shapes(std::span<const std::string_view> shapes);

}  // namespace errkb::summary
