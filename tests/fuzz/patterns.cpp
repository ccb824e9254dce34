// A pattern on the first line, and on the others text that all its translations must agree on.
#include <re2/re2.h>

#include <algorithm>
#include <optional>

#include "fuzz/fuzzing.hpp"
#include "model/ascii.hpp"
#include "model/error.hpp"
#include "pattern/filter.hpp"
#include "pattern/fixed_words.hpp"
#include "pattern/program.hpp"
#include "text/block.hpp"

namespace {

using namespace errkb;
using fuzz::require;
using pattern::Result;

/// Patterns see only what the text layer gives.
std::string cleaned(std::string_view bytes) {
  text::Block block({"UTF-8"});
  block.assign(bytes, 1, 0);
  std::string lines(block.text());
  std::ranges::replace(lines, '\r', '\n');
  return lines;
}

bool passes_filters(const pattern::Branch& branch, std::string_view line) {
  const std::string folded = model::lower_case(line);
  const auto is_present = [&](const pattern::Choice& choice) {
    return std::ranges::any_of(
        choice, [&](const std::string& word) { return folded.find(word) != std::string::npos; });
  };
  RE2::Options options(RE2::Latin1);
  options.set_case_sensitive(false);
  options.set_log_errors(false);
  const RE2 loose(pattern::loose_expression(*branch.node), options);
  return std::ranges::all_of(branch.choices, is_present) &&
         (!loose.ok() || RE2::PartialMatch({line.data(), line.size()}, loose));
}

void compare_engines(const pattern::Pattern& compiled, const std::vector<pattern::Branch>& branches,
                     std::string_view line) {
  const pattern::Alphabet alphabet = pattern::alphabet_of(line);
  pattern::Found quick;
  pattern::Found defined;
  const Result result = compiled.program_for(alphabet).search(line, 0, defined);
  if (result == Result::gave_up) return;
  require(compiled.search(line, alphabet, 0, quick) == result, "engines agree on whether");
  if (result == Result::no_match) return;
  require(quick.span == defined.span, "engines agree on where");
  require(quick.captures == defined.captures, "engines agree on captures");
  require(quick.span.begin <= quick.span.end && quick.span.end <= line.size() &&
              fuzz::is_utf8(line.substr(quick.span.begin, quick.span.end - quick.span.begin)),
          "a match is whole characters of its line");
  require(std::ranges::any_of(branches, [&](auto& each) { return passes_filters(each, line); }),
          "the filters let every match through");
}

}  // namespace

void fuzz::run(std::string_view input) {
  const std::string_view source = take_line(input);
  if (!is_utf8(source)) return;
  std::optional<pattern::Pattern> compiled;
  try {
    compiled.emplace(source).validate();
  } catch (const model::Error& error) {
    require(is_utf8(error.message(model::Language::chinese)), "a refusal is UTF-8");
    return;
  }
  const pattern::Syntax syntax = pattern::parse(source);
  const std::vector<pattern::Branch> branches = pattern::branches_of(syntax);
  const std::string lines = cleaned(input);
  std::string_view rest = lines;
  for (int count = 0; count < 3 && !rest.empty(); ++count) {
    compare_engines(*compiled, branches, take_line(rest));
  }
}
