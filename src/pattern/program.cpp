#include "pattern/program.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "model/error.hpp"
#include "pattern/backtracker.hpp"
#include "pattern/dialect.hpp"

namespace errkb::pattern {
namespace {

/// Past this, what RE2 spends on each byte is worth a screen.
constexpr std::size_t most_unscreened_breadth = 64;

RE2::Options re2_options() {
  // Each pattern keeps its own automaton. At RE2's default, a few hundred could take gigabytes.
  constexpr std::int64_t most_bytes = std::int64_t{2} << 20U;
  RE2::Options options(RE2::Quiet);
  options.set_max_mem(most_bytes);
  return options;
}

/// Of several groups with one name, the first that took part counts.
void add_capture(Found& found, const std::string& name, std::string_view value) {
  if (model::find_capture(found.captures, name) == nullptr) {
    found.captures.emplace_back(name, value);
  }
}

class Re2Program final : public Program {
 public:
  Re2Program(const std::string& source, const Syntax& syntax) : regex_(source, re2_options()) {
    std::ranges::copy_if(syntax.group_names, std::back_inserter(names_),
                         [](const std::string& name) { return !name.empty(); });
  }

  [[nodiscard]] bool ok() const { return regex_.ok(); }

  Result search(std::string_view line, std::size_t from, Found& found) const override {
    std::vector<re2::StringPiece> groups(names_.size() + 1);
    if (!regex_.Match({line.data(), line.size()}, from, line.size(), RE2::UNANCHORED, groups.data(),
                      static_cast<int>(groups.size()))) {
      return Result::no_match;
    }
    const auto begin = static_cast<std::size_t>(groups[0].data() - line.data());
    found = {{begin, begin + groups[0].size()}, {}};
    for (std::size_t index = 0; index < names_.size(); ++index) {
      const re2::StringPiece& group = groups[index + 1];
      if (group.data() != nullptr) add_capture(found, names_[index], {group.data(), group.size()});
    }
    return Result::match;
  }

 private:
  RE2 regex_;
  std::vector<std::string> names_;
};

Backtracker backtracker_for_any_line(const Syntax& syntax) {
  Backtracker backtracker(write_for_pcre2(syntax), syntax.group_names,
                          Backtracker::Subject::utf8_with_properties,
                          Backtracker::Allowance::for_the_line);
  if (backtracker.refusal().empty()) return backtracker;
  throw model::Error(model::Fault::record, model::say("the pattern does not compile: {}",
                                                      "模式无法编译：{}", backtracker.refusal()));
}

class BacktrackingProgram final : public Program {
 public:
  explicit BacktrackingProgram(const Syntax& syntax)
      : backtracker_(backtracker_for_any_line(syntax)) {
    backtracker_.compile_to_machine_code();
  }

  Result search(std::string_view line, std::size_t from, Found& found) const override {
    return backtracker_.search(line, from, found.span, &found.captures);
  }

 private:
  Backtracker backtracker_;
};

/// A search runs away mostly where it must fail. The screen sees that in one pass, and else tells
/// the earliest place where a match may start.
class ScreenedProgram final : public Program {
 public:
  ScreenedProgram(const std::string& screen, std::unique_ptr<const Program> exact)
      : screen_(screen, re2_options()), exact_(std::move(exact)) {}

  Result search(std::string_view line, std::size_t from, Found& found) const override {
    if (!screen_.ok()) return exact_->search(line, from, found);
    re2::StringPiece loose;
    if (!screen_.Match({line.data(), line.size()}, from, line.size(), RE2::UNANCHORED, &loose, 1)) {
      return Result::no_match;
    }
    return exact_->search(line, static_cast<std::size_t>(loose.data() - line.data()), found);
  }

 private:
  RE2 screen_;
  std::unique_ptr<const Program> exact_;
};

/// Null where RE2 cannot take the pattern.
std::unique_ptr<const Program> linear_program(const Syntax& syntax, Alphabet alphabet) {
  const std::optional<std::string> source = write_for_re2(syntax, alphabet);
  if (!source) return nullptr;
  auto program = std::make_unique<const Re2Program>(*source, syntax);
  return program->ok() ? std::move(program) : nullptr;
}

}  // namespace

std::unique_ptr<const Program> compile(const Syntax& syntax, Alphabet alphabet) {
  std::unique_ptr<const Program> exact = linear_program(syntax, alphabet);
  if (exact && breadth_of(syntax.root) <= most_unscreened_breadth) return exact;
  if (!exact) exact = std::make_unique<const BacktrackingProgram>(syntax);
  return std::make_unique<const ScreenedProgram>(write_screen(syntax, alphabet), std::move(exact));
}

void require_compilable(const Syntax& syntax) {
  try {
    // The last resort of both alphabets, and far quicker to compile than RE2's Unicode classes.
    backtracker_for_any_line(syntax);
  } catch (const model::Error&) {
    if (!linear_program(syntax, Alphabet::ascii) || !linear_program(syntax, Alphabet::unicode)) {
      throw;
    }
  }
}

}  // namespace errkb::pattern
