// A record's pattern as a tree. Python, PCRE2, RE2 and Hyperscan each read the same text a little
// differently, so it is parsed once here and written out again for each engine.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "pattern/char_class.hpp"

namespace errkb::pattern {

constexpr unsigned unbounded = std::numeric_limits<unsigned>::max();

struct Node {
  enum class Kind : std::uint8_t {
    literal,        ///< `text`
    char_class,     ///< `set`
    sequence,       ///< `children`, in order
    alternation,    ///< one of `children`
    repeat,         ///< the child, `min` to `max` times; `marker` is "", "?" or "+"
    capture,        ///< the child, as group number `group`
    atomic,         ///< the child, without backtracking into it
    lookaround,     ///< the child; `marker` is "=", "!", "<=" or "<!"
    assertion,      ///< `marker` is "^", "$", "\b", "\B" or "\K"
    backreference,  ///< to `group`
    conditional,    ///< the first child if `group` took part, else the second
  };

  Kind kind = Kind::sequence;
  std::vector<Node> children = {};
  std::u32string text = {};
  CharClass set = {};
  std::string_view marker = {};
  unsigned min = 0;
  unsigned max = 0;
  unsigned group = 0;
  bool caseless = true;
};

struct Syntax {
  Node root;
  std::vector<std::string> group_names;  ///< From group 1; empty for an unnamed group.
};

/// Throws model::Error with the place and cause of a mistake.
Syntax parse(std::string_view pattern);

/// The fewest bytes of fixed text in any match: how selective the pattern is.
std::size_t least_fixed_bytes(const Node& node);

/// Fixed text of more characters than this is costly where it overlaps itself.
constexpr std::size_t long_text = 128;

/// How many classes, and characters of repeated or long text, it has with its counts written out.
/// An automaton may have to follow them all at once.
std::size_t breadth_of(const Node& node);

/// Calls `visit` for the node and all below it.
template <class Visit>
void for_each_node(const Node& node, const Visit& visit) {
  visit(node);
  for (const Node& child : node.children) for_each_node(child, visit);
}

}  // namespace errkb::pattern
