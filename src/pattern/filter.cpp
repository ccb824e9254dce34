#include "pattern/filter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "model/ascii.hpp"

namespace errkb::pattern {
namespace {

using Kind = Node::Kind;
using Nodes = std::span<const Node>;

constexpr unsigned max_counted_repeat = 8;

std::string escaped_bytes(char32_t character) {
  if (model::is_word(character)) return {static_cast<char>(character)};
  std::string bytes;
  append_utf8(bytes, character);
  std::string text;
  for (const char byte : bytes) text += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  return text;
}

/// Hyperscan folds only ASCII, so other letters are spelled in each of their cases.
std::string literal(std::u32string_view characters) {
  std::string text;
  for (const char32_t character : characters) {
    const std::u32string cases =
        character > last_ascii ? cases_of(character) : std::u32string{character};
    std::string choices;
    for (const char32_t other : cases) {
      choices += (choices.empty() ? "" : "|") + escaped_bytes(other);
    }
    text += cases.size() > 1 ? "(?:" + choices + ")" : choices;
  }
  return text;
}

bool reaches_beyond_ascii(const CharClass& set) {
  return set.negated || !set.properties.empty() ||
         std::ranges::any_of(set.ranges,
                             [](const Range& range) { return range.last > last_ascii; });
}

/// The bytes that members of the class consist of, less the line ends.
std::string byte_class(const Node& node) {
  std::string members = reaches_beyond_ascii(node.set) ? "\\x80-\\xff" : "";
  for (const Range& range : members_of(node.set, node.caseless, Alphabet::ascii)) {
    for (const Range& allowed : {Range{0, '\t'}, Range{'\v', '\f'}, Range{'\r' + 1, last_ascii}}) {
      const char32_t first = std::max(range.first, allowed.first);
      const char32_t last = std::min(range.last, allowed.last);
      if (first <= last) members += escaped_bytes(first) + "-" + escaped_bytes(last);
    }
  }
  return members.empty() ? "\\x00" : "[" + members + "]";  // No cleaned line holds a NUL.
}

std::string loosen(const Node& node);

std::string loosen_repeat(const Node& node) {
  const Node& child = node.children[0];
  const std::string inside = loosen(child);
  if (inside.empty() || node.max == 0) return {};
  if (node.max == 1) return "(?:" + inside + (node.min == 0 ? ")?" : ")");
  if (child.kind != Kind::char_class) return "(?:" + inside + (node.min == 0 ? ")*" : ")+");
  return fmt::format("{}{{{},}}", byte_class(child), std::min(node.min, max_counted_repeat));
}

std::string loosen(Nodes sequence) {
  std::string text;
  for (const Node& node : sequence) text += loosen(node);
  return text;
}

std::string loosen(const Node& node) {
  switch (node.kind) {
    case Kind::literal: return literal(node.text);
    case Kind::char_class:
      return byte_class(node) + (reaches_beyond_ascii(node.set) ? "[\\x80-\\xbf]{0,3}" : "");
    case Kind::sequence:
    case Kind::capture:
    case Kind::atomic: return loosen(node.children);
    case Kind::alternation:
    case Kind::conditional: {
      std::string choices;
      for (const Node& child : node.children) choices += loosen(child) + "|";
      choices.back() = ')';
      return "(?:" + choices;
    }
    case Kind::repeat: return loosen_repeat(node);
    case Kind::backreference: return R"([^\r\n]*)";
    case Kind::lookaround:
    case Kind::assertion: return {};
  }
  return {};
}

/// Whether every match takes up at least one byte.
bool consumes(const Node& node) {
  switch (node.kind) {
    case Kind::literal:
    case Kind::char_class: return true;
    case Kind::alternation:
    case Kind::conditional: return std::ranges::all_of(node.children, consumes);
    case Kind::repeat: return node.min > 0 && consumes(node.children[0]);
    case Kind::lookaround: return false;
    default: return std::ranges::any_of(node.children, consumes);
  }
}

/// Drops what lies outside the first and last fixed words: it rules out little and, as in
/// "error.*", would report a match at every byte.
Nodes trim(Nodes sequence) {
  const bool has_words = std::ranges::any_of(
      sequence, [](const Node& node) { return consumes(node) && least_fixed_bytes(node) > 0; });
  const auto keep = [&](const Node& node) {
    return consumes(node) && (!has_words || least_fixed_bytes(node) > 0);
  };
  while (!sequence.empty() && !keep(sequence.front())) sequence = sequence.subspan(1);
  while (!sequence.empty() && !keep(sequence.back())) {
    sequence = sequence.first(sequence.size() - 1);
  }
  return sequence;
}

}  // namespace

std::string loose_expression(const Node& node) {
  const Nodes core = trim(node.kind == Kind::sequence ? Nodes(node.children) : Nodes(&node, 1));
  return core.empty() ? any_line : loosen(core);
}

}  // namespace errkb::pattern
