#include "pattern/program.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "model/error.hpp"
#include "pattern/dialect.hpp"

namespace errkb::pattern {
namespace {

constexpr std::uint32_t steps_per_line = 200'000;
constexpr std::uint32_t steps_per_byte = 100;
constexpr std::uint32_t heap_limit_kib = 16 * 1024;

/// Of several groups with one name, the first that took part counts.
void add_capture(Found& found, const std::string& name, std::string_view value) {
  if (model::find_capture(found.captures, name) == nullptr) {
    found.captures.emplace_back(name, value);
  }
}

class Re2Program final : public Program {
 public:
  Re2Program(const std::string& source, const Syntax& syntax) : regex_(source, RE2::Quiet) {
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

template <class Resource>
using Owned = std::unique_ptr<Resource, void (*)(Resource*)>;

PCRE2_SPTR code_units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

/// Interpreted, not JIT-compiled, so that the step limit falls at the same place on every machine.
class Pcre2Program final : public Program {
 public:
  explicit Pcre2Program(const Syntax& syntax) : names_(syntax.group_names) {
    // PCRE2 counts steps afresh at each starting point. One anchored attempt that walks the line
    // itself puts the whole search under the limit.
    const std::string source = R"((?s:.*?)\K(?:)" + write_for_pcre2(syntax) + ")";
    int status = 0;
    PCRE2_SIZE offset = 0;
    code_.reset(pcre2_compile(code_units(source), source.size(),
                              PCRE2_UTF | PCRE2_UCP | PCRE2_ANCHORED | PCRE2_NO_AUTO_POSSESS,
                              &status, &offset, nullptr));
    if (code_) return;
    std::array<PCRE2_UCHAR, 256> message{};
    pcre2_get_error_message(status, message.data(), message.size());
    throw model::Error(model::Fault::record,
                       model::say("the pattern does not compile: {}", "模式无法编译：{}",
                                  reinterpret_cast<const char*>(message.data())));
  }

  Result search(std::string_view line, std::size_t from, Found& found) const override {
    const Owned<pcre2_match_data> data(pcre2_match_data_create_from_pattern(code_.get(), nullptr),
                                       pcre2_match_data_free);
    const Owned<pcre2_match_context> limits(pcre2_match_context_create(nullptr),
                                            pcre2_match_context_free);
    if (!data || !limits) throw std::bad_alloc();
    pcre2_set_match_limit(
        limits.get(), steps_per_line + (steps_per_byte * static_cast<std::uint32_t>(line.size())));
    pcre2_set_heap_limit(limits.get(), heap_limit_kib);
    const int groups =
        pcre2_match(code_.get(), code_units(line), line.size(), from, 0, data.get(), limits.get());
    if (groups < 0) return groups == PCRE2_ERROR_NOMATCH ? Result::no_match : Result::gave_up;

    const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(data.get());
    found = {{std::min(offsets[0], offsets[1]), offsets[1]}, {}};
    for (std::size_t group = 1; std::cmp_less(group, groups); ++group) {
      const PCRE2_SIZE begin = offsets[2 * group];
      if (names_[group - 1].empty() || begin == PCRE2_UNSET) continue;
      add_capture(found, names_[group - 1], line.substr(begin, offsets[(2 * group) + 1] - begin));
    }
    return Result::match;
  }

 private:
  Owned<pcre2_code> code_{nullptr, pcre2_code_free};
  std::vector<std::string> names_;
};

}  // namespace

std::unique_ptr<const Program> compile(const Syntax& syntax, Alphabet alphabet) {
  if (const std::optional<std::string> source = write_for_re2(syntax, alphabet)) {
    auto program = std::make_unique<const Re2Program>(*source, syntax);
    if (program->ok()) return program;
  }
  return std::make_unique<const Pcre2Program>(syntax);
}

void require_compilable(const Syntax& syntax) {
  try {
    // The last resort of both alphabets, and far quicker to compile than RE2's Unicode classes.
    const Pcre2Program program(syntax);
  } catch (const model::Error&) {
    compile(syntax, Alphabet::ascii);
    compile(syntax, Alphabet::unicode);
  }
}

}  // namespace errkb::pattern
