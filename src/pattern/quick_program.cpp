#include "pattern/quick_program.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <utility>

#include "pattern/dialect.hpp"

namespace errkb::pattern {
namespace {

using Kind = Node::Kind;

constexpr std::size_t longest_line = 2048;
constexpr std::uint32_t steps_per_start = 1000;
constexpr std::size_t most_groups = 31;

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

pcre2_code* compile_source(const std::string& source, std::uint32_t options) {
  int status = 0;
  PCRE2_SIZE offset = 0;
  return pcre2_compile(reinterpret_cast<PCRE2_SPTR>(source.data()), source.size(),
                       options | PCRE2_DOLLAR_ENDONLY | PCRE2_NO_AUTO_POSSESS, &status, &offset,
                       nullptr);
}

/// What one thread's searches work in.
struct Workspace {
  Workspace() {
    if (!data || !limits) throw std::bad_alloc();
    pcre2_set_match_limit(limits.get(), steps_per_start);
  }

  std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data{
      pcre2_match_data_create(most_groups + 1, nullptr), pcre2_match_data_free};
  std::unique_ptr<pcre2_match_context, decltype(&pcre2_match_context_free)> limits{
      pcre2_match_context_create(nullptr), pcre2_match_context_free};
};

}  // namespace

std::unique_ptr<const QuickProgram> QuickProgram::compile(const Syntax& syntax, Alphabet alphabet) {
  if (syntax.group_names.size() > most_groups || loops_over_nothing(syntax.root)) return nullptr;
  auto program = std::make_unique<QuickProgram>();
  program->names_ = syntax.group_names;
  pcre2_code* code = nullptr;
  // RE2's spelling where there is one, so that both go by the same Unicode tables.
  if (const std::optional<std::string> source = write_for_re2(syntax, alphabet)) {
    std::erase(program->names_, "");
    if (alphabet == Alphabet::ascii) code = compile_source(*source, 0);
    if (code == nullptr) code = compile_source(*source, PCRE2_UTF);
  } else {
    code = compile_source(write_for_pcre2(syntax), PCRE2_UTF | PCRE2_UCP);
  }
  program->code_ = {code, pcre2_code_free};
  if (code == nullptr || pcre2_jit_compile(code, PCRE2_JIT_COMPLETE) != 0) return nullptr;
  return program;
}

Result QuickProgram::search(std::string_view line, std::size_t from, model::Span& span,
                            model::Captures* captures) const {
  if (line.size() > longest_line || line.empty()) return Result::gave_up;
  thread_local const Workspace workspace;
  const int groups =
      pcre2_jit_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(line.data()), line.size(), from, 0,
                      workspace.data.get(), workspace.limits.get());
  if (groups <= 0) return groups == PCRE2_ERROR_NOMATCH ? Result::no_match : Result::gave_up;

  const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(workspace.data.get());
  span = {std::min(offsets[0], offsets[1]), offsets[1]};
  if (captures == nullptr) return Result::match;
  captures->reserve(static_cast<std::size_t>(groups) - 1);
  for (std::size_t group = 1; std::cmp_less(group, groups); ++group) {
    const std::string& name = names_[group - 1];
    const PCRE2_SIZE begin = offsets[2 * group];
    if (name.empty() || begin == PCRE2_UNSET || model::find_capture(*captures, name) != nullptr) {
      continue;
    }
    captures->emplace_back(name, line.substr(begin, offsets[(2 * group) + 1] - begin));
  }
  return Result::match;
}

}  // namespace errkb::pattern
