#include "pattern/quick_program.hpp"

#include <algorithm>

#include "pattern/dialect.hpp"

namespace errkb::pattern {
namespace {

using Kind = Node::Kind;

constexpr std::size_t longest_line_bytes = 2048;

bool may_be_empty(const Node& node) {
  switch (node.kind) {
    case Kind::literal: return node.text.empty();
    case Kind::char_class: return false;
    case Kind::sequence:
    case Kind::capture:
    case Kind::atomic: return std::ranges::all_of(node.children, may_be_empty);
    case Kind::alternation: return std::ranges::any_of(node.children, may_be_empty);
    case Kind::repeat: return node.min == 0 || may_be_empty(node.children[0]);
    default: return true;
  }
}

/// Engines disagree on where such a loop ends.
bool loops_over_nothing(const Node& node) {
  return (node.kind == Kind::repeat && node.max > 1 && may_be_empty(node.children[0])) ||
         std::ranges::any_of(node.children, loops_over_nothing);
}

Backtracker backtracker_for(const Syntax& syntax, Alphabet alphabet) {
  using enum Backtracker::Subject;
  constexpr auto allowance = Backtracker::Allowance::for_each_start;
  std::vector<std::string> names = syntax.group_names;
  // RE2's spelling where there is one, so that both go by the same Unicode tables.
  const std::optional<std::string> source = write_for_re2(syntax, alphabet);
  if (!source) return {write_for_pcre2(syntax), names, utf8_with_properties, allowance};
  std::erase(names, "");
  if (alphabet == Alphabet::ascii) {
    if (Backtracker made(*source, names, bytes, allowance); made.refusal().empty()) return made;
  }
  return {*source, names, utf8, allowance};
}

}  // namespace

std::unique_ptr<const QuickProgram> QuickProgram::compile(const Syntax& syntax, Alphabet alphabet) {
  if (loops_over_nothing(syntax.root)) return nullptr;
  Backtracker backtracker = backtracker_for(syntax, alphabet);
  if (!backtracker.compile_to_machine_code()) return nullptr;
  return std::make_unique<const QuickProgram>(std::move(backtracker));
}

Result QuickProgram::search(std::string_view line, std::size_t from, model::Span& span,
                            model::Captures* captures) const {
  if (line.size() > longest_line_bytes) return Result::gave_up;
  return backtracker_.search(line, from, span, captures);
}

}  // namespace errkb::pattern
