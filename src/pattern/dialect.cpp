#include "pattern/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/ascii.hpp"

namespace errkb::pattern {
namespace {

using Kind = Node::Kind;

constexpr std::size_t most_breadth_for_re2 = 2048;
/// RE2 copies all the captures for each place that it follows.
constexpr std::size_t most_captures_times_breadth = 16 * most_breadth_for_re2;
/// Reading this many characters costs little more than a step.
constexpr unsigned short_run = 32;
constexpr unsigned longest_count_in_screen = 8;

std::string escaped(char32_t character) {
  if (model::is_word(character)) return {static_cast<char>(character)};
  return fmt::format("\\x{{{:x}}}", static_cast<std::uint32_t>(character));
}

std::string range_list(const Ranges& ranges) {
  std::string list;
  for (const Range& range : ranges) list += escaped(range.first) + "-" + escaped(range.last);
  return list;
}

std::string bracketed(const std::string& members, bool negated) {
  if (members.empty()) return negated ? R"([\x{0}-\x{10ffff}])" : R"([^\x{0}-\x{10ffff}])";
  return (negated ? "[^" : "[") + members + "]";
}

std::string property_escape(const Property& property) {
  if (property.name == "d") return property.negated ? "\\D" : "\\d";
  if (property.name == "s") return property.negated ? "\\S" : "\\s";
  if (property.name == "w") return property.negated ? "\\W" : "\\w";
  return fmt::format("\\{}{{{}}}", property.negated ? 'P' : 'p', property.name);
}

bool is_one_character(const Node& node) {
  return node.kind == Kind::char_class || (node.kind == Kind::literal && node.text.size() == 1);
}

Node any_text() {
  return {.kind = Kind::repeat,
          .children = {{.kind = Kind::char_class, .set = {{}, {}, true}}},
          .max = unbounded};
}

bool has_long_run(const Node& node) {
  return (node.kind == Kind::repeat && node.max > short_run) ||
         std::ranges::any_of(node.children, has_long_run);
}

std::string metered(const Node& node, const std::string& text) {
  return has_long_run(node) ? "(?C)(?:" + text + ")(?C)" : text;
}

std::string counts(unsigned min, unsigned max) {
  return fmt::format("{{{},{}}}", min, max == unbounded ? "" : std::to_string(max));
}

/// Where a loop is followed by one plain character, the JIT looks ahead for it without counting.
bool needs_own_group(const Node& node, const Node* before) {
  return node.kind == Kind::alternation ||
         (before != nullptr && before->kind == Kind::repeat && has_long_run(*before) &&
          ((node.kind == Kind::literal && !node.caseless) || node.kind == Kind::char_class));
}

class Writer {
 public:
  /// An alphabet selects RE2, which gets each class spelled out; PCRE2 knows the properties itself.
  Writer(const Syntax& syntax, std::optional<Alphabet> re2_alphabet)
      : syntax_(&syntax), re2_alphabet_(re2_alphabet) {}

  [[nodiscard]] std::string write(const Node& node) const {
    switch (node.kind) {
      case Kind::literal: return literal(node);
      case Kind::char_class: return char_class(node);
      case Kind::sequence: {
        std::string text;
        const Node* before = nullptr;
        for (const Node& child : node.children) {
          text += needs_own_group(child, before) ? "(?:" + write(child) + ")" : write(child);
          before = &child;
        }
        return text;
      }
      case Kind::alternation: {
        std::string text;
        for (const Node& child : node.children) text += write(child) + "|";
        text.pop_back();
        return text;
      }
      case Kind::repeat: return repeat(node);
      case Kind::capture: {
        const bool wanted = !re2_alphabet_ || !syntax_->group_names[node.group - 1].empty();
        return (wanted ? "(" : "(?:") + write(node.children[0]) + ")";
      }
      case Kind::atomic: return "(?>" + metered(node, write(node.children[0])) + ")";
      case Kind::lookaround:
        return fmt::format("(?{}{})", node.marker, metered(node, write(node.children[0])));
      case Kind::assertion: return std::string(node.marker);
      case Kind::backreference:
        return with_case(node, fmt::format("(?C'{0}{1}')\\g{{{1}}}", group_callout, node.group));
      case Kind::conditional:
        return fmt::format("(?({})(?:{})|(?:{}))", node.group, write(node.children[0]),
                           write(node.children[1]));
    }
    return {};
  }

 private:
  static std::string with_case(const Node& node, const std::string& text) {
    return node.caseless ? "(?i:" + text + ")" : text;
  }

  [[nodiscard]] std::string literal(const Node& node) const {
    const bool is_metered = !re2_alphabet_ && node.text.size() > long_text;
    std::string text;
    for (std::size_t index = 0; index < node.text.size(); ++index) {
      if (is_metered && index == short_run) {
        text += fmt::format("(?C'{}{}')", count_callout, node.text.size());
      }
      text += escaped(node.text[index]);
    }
    return with_case(node, text);
  }

  /// PCRE2 compiles a group once for each count, and a class just once.
  [[nodiscard]] std::string repeated_item(const Node& node) const {
    if (node.kind == Kind::char_class) return write(node);
    if (re2_alphabet_ || !is_one_character(node)) return "(?:" + write(node) + ")";
    const Range only{node.text[0], node.text[0]};
    return char_class({.set = {{only}, {}, false}, .caseless = node.caseless});
  }

  [[nodiscard]] std::string char_class(const Node& node) const {
    if (re2_alphabet_) {
      return bracketed(range_list(members_of(node.set, node.caseless, *re2_alphabet_)), false);
    }
    std::string members =
        range_list(members_of({node.set.ranges, {}, false}, node.caseless, Alphabet::unicode));
    for (const Property& property : node.set.properties) members += property_escape(property);
    return bracketed(members, node.set.negated);
  }

  [[nodiscard]] std::string repeat(const Node& node) const {
    const Node& child = node.children[0];
    const std::string item = repeated_item(child);
    std::string text = item + counts(node.min, node.max);
    if (!re2_alphabet_ && is_one_character(child) && node.min > long_text) {
      // Charged only once the run has shown itself to be long.
      text = fmt::format(
          "{0}{{{1}}}(?C'{2}{3}'){0}{4}", item, short_run, count_callout, node.min,
          counts(node.min - short_run, node.max == unbounded ? unbounded : node.max - short_run));
    }
    text += node.marker;
    return node.marker == "+" ? metered(node, text) : text;
  }

  const Syntax* syntax_;
  std::optional<Alphabet> re2_alphabet_;
};

bool is_beyond_re2(const Node& node, Alphabet alphabet) {
  switch (node.kind) {
    case Kind::atomic:
    case Kind::lookaround:
    case Kind::backreference:
    case Kind::conditional: return true;
    case Kind::repeat: return node.marker == "+";
    case Kind::assertion:
      // RE2's word boundary knows only ASCII letters.
      return node.marker == "\\K" || (node.marker.size() > 1 && alphabet == Alphabet::unicode);
    default: return false;
  }
}

Node loose_class(const Node& node, Alphabet alphabet) {
  Node loose{.kind = Kind::char_class, .caseless = false};
  for (const Range& range : members_of(node.set, node.caseless, alphabet)) {
    // All of the rest of Unicode takes RE2 a few instructions, and a part of it a thousand.
    loose.set.ranges.push_back(
        range.last <= last_ascii
            ? range
            : Range{std::min<char32_t>(range.first, last_ascii + 1), 0x10ffff});
    if (range.last > last_ascii) break;
  }
  return loose;
}

/// `is_last` where nothing of the pattern follows, so that a lookahead may as well be read.
Node loosened(const Node& node, Alphabet alphabet, bool is_last) {
  Node loose;
  switch (node.kind) {
    case Kind::literal:
      if (node.text.size() <= long_text) return node;
      loose.children = {node, any_text()};
      loose.children[0].text.resize(short_run);
      return loose;
    case Kind::char_class: return loose_class(node, alphabet);
    case Kind::assertion: return is_beyond_re2(node, alphabet) ? loose : node;
    case Kind::backreference: return any_text();
    case Kind::lookaround:
      if (!is_last || node.marker != "=") return loose;
      break;
    case Kind::alternation:
    case Kind::conditional: loose.kind = Kind::alternation; break;
    case Kind::repeat:
      loose = {.kind = Kind::repeat, .min = node.min, .max = node.max};
      if (const unsigned most = is_one_character(node.children[0]) ? longest_count_in_screen : 1;
          node.max > most) {
        loose.min = std::min(node.min, most);
        loose.max = unbounded;
      }
      is_last = false;
      break;
    default: break;
  }
  for (const Node& child : node.children) {
    const bool ends = loose.kind == Kind::alternation || &child == &node.children.back();
    loose.children.push_back(loosened(child, alphabet, is_last && ends));
  }
  return loose;
}

}  // namespace

std::optional<std::string> write_for_re2(const Syntax& syntax, Alphabet alphabet) {
  const std::size_t breadth = breadth_of(syntax.root);
  const auto captures = static_cast<std::size_t>(std::ranges::count_if(
      syntax.group_names, [](const std::string& name) { return !name.empty(); }));
  bool beyond = breadth > most_breadth_for_re2 || captures * breadth > most_captures_times_breadth;
  for_each_node(syntax.root,
                [&](const Node& node) { beyond = beyond || is_beyond_re2(node, alphabet); });
  if (beyond) return std::nullopt;
  return Writer(syntax, alphabet).write(syntax.root);
}

std::string write_screen(const Syntax& syntax, Alphabet alphabet) {
  return Writer(syntax, alphabet).write(loosened(syntax.root, alphabet, true));
}

std::string write_for_pcre2(const Syntax& syntax) {
  return Writer(syntax, std::nullopt).write(syntax.root);
}

}  // namespace errkb::pattern
