#include "pattern/pattern.hpp"

#include <unicode/utf8.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "model/ascii.hpp"
#include "model/error.hpp"
#include "pattern/program.hpp"
#include "pattern/quick_program.hpp"

namespace errkb::pattern {
namespace {

template <class Lazy, class Compile>
auto* compiled(Lazy& lazy, const Compile& compile_it) {
  // call_once alone costs a call into the C library each time.
  if (!lazy.is_compiled.load(std::memory_order_acquire)) {
    std::call_once(lazy.once, [&] { lazy.compiled = compile_it(); });
    lazy.is_compiled.store(true, std::memory_order_release);
  }
  return lazy.compiled.get();
}

/// Nothing where the text is sound already. PCRE2's JIT would read past the end of broken UTF-8.
std::optional<std::string> without_stray_bytes(std::string_view text) {
  std::optional<std::string> mended;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    UChar32 character = 0;
    U8_NEXT(bytes, at, text.size(), character);
    if (character >= 0) continue;
    (mended ? *mended : mended.emplace(text)).replace(begin, at - begin, at - begin, '?');
  }
  return mended;
}

}  // namespace

Alphabet alphabet_of(std::string_view line) {
  constexpr std::uint64_t high_bits = 0x8080'8080'8080'8080;
  std::uint64_t bits = 0;
  for (; line.size() >= sizeof bits; line.remove_prefix(sizeof bits)) {
    std::uint64_t word = 0;
    std::memcpy(&word, line.data(), sizeof word);
    bits |= word;
  }
  for (const unsigned char byte : line) bits |= byte;
  return (bits & high_bits) != 0 ? Alphabet::unicode : Alphabet::ascii;
}

Pattern::Pattern(std::string_view source) : syntax_(parse(source)) {
  for_each_node(syntax_.root, [this](const Node& node) {
    if (node.kind != Node::Kind::literal) return;
    std::string word;
    for (const char32_t character : node.text) append_utf8(word, character);
    literals_.push_back(model::lower_case(word));
  });
}

Pattern::~Pattern() = default;

const Program& Pattern::program_for(Alphabet alphabet) const {
  return *compiled(programs_.at(static_cast<std::size_t>(alphabet)),
                   [&] { return compile(syntax_, alphabet); });
}

const QuickProgram* Pattern::quick_program_for(Alphabet alphabet) const {
  return compiled(quick_programs_.at(static_cast<std::size_t>(alphabet)),
                  [&] { return QuickProgram::compile(syntax_, alphabet); });
}

void Pattern::validate() const {
  require_compilable(syntax_);
  if (matches("")) {
    throw model::Error(model::Fault::record,
                       model::say("the pattern matches empty text; it needs some fixed words",
                                  "该模式能匹配空文本；它需要包含固定的文字"));
  }
}

Result Pattern::decide(std::string_view line, Alphabet alphabet, std::size_t from,
                       model::Span& span, model::Captures* captures) const {
  if (const QuickProgram* quick = quick_program_for(alphabet)) {
    const Result result = quick->search(line, from, span, captures);
    if (result != Result::gave_up) return result;
  }
  Found found;
  const Result result = program_for(alphabet).search(line, from, found);
  span = found.span;
  if (captures != nullptr) *captures = std::move(found.captures);
  return result;
}

Result Pattern::search(std::string_view line, Alphabet alphabet, std::size_t from,
                       Found& found) const {
  const auto mended = alphabet == Alphabet::unicode ? without_stray_bytes(line) : std::nullopt;
  found.captures.clear();
  return decide(mended ? *mended : line, alphabet, from, found.span, &found.captures);
}

Result Pattern::locate(std::string_view line, Alphabet alphabet, std::size_t from,
                       model::Span& span) const {
  return decide(line, alphabet, from, span, nullptr);
}

bool Pattern::matches(std::string_view line) const {
  const Alphabet alphabet = alphabet_of(line);
  const auto mended = alphabet == Alphabet::unicode ? without_stray_bytes(line) : std::nullopt;
  model::Span span;
  return locate(mended ? *mended : line, alphabet, 0, span) == Result::match;
}

bool Pattern::is_indiscriminate() const {
  // Lines that say nothing, with the letters, digits and marks that most lines have.
  static constexpr std::array idle_lines{
      "2001-02-03 04:05:06,789 [zebra.py:12] the five boxing wizards jump quickly (n=0.5) /a/b_c",
      "The quick brown fox jumps over the lazy dog, and then it jumps back again, 1234567890."};
  std::call_once(probed_, [this] {
    is_indiscriminate_ =
        std::ranges::any_of(idle_lines, [this](const char* line) { return matches(line); });
  });
  return is_indiscriminate_;
}

std::size_t Pattern::fixed_bytes_in(std::string_view matched) const {
  std::string covered(matched.size(), '\0');
  for (const std::string& word : literals_) {
    // A word that the pattern has twice covers two places.
    for (std::size_t at = matched.find(word); at != std::string::npos;
         at = matched.find(word, at + 1)) {
      if (covered.find('\0', at) >= at + word.size()) continue;
      covered.replace(at, word.size(), word.size(), '\1');
      break;
    }
  }
  constexpr std::size_t fewest_of_a_word = 3;
  const auto bytes = static_cast<std::size_t>(std::ranges::count(covered, '\1'));
  if (bytes >= fewest_of_a_word) return bytes;
  return is_indiscriminate() ? 0 : std::max<std::size_t>(bytes, 1);
}

}  // namespace errkb::pattern
