#include "text/paste_marks.hpp"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <span>

#include "model/ascii.hpp"
#include "text/json_string.hpp"

namespace errkb::text {
namespace {

using model::npos;

using Pair = std::pair<std::string_view, std::string_view>;

// As in Markdown. A traceback's source lines are indented further.
constexpr std::size_t deepest_mark = 3;
constexpr std::size_t longest_reference = 10;

constexpr auto borders = std::to_array<std::string_view>({"|", "│", "┃", "║", "▌", "▎"});
constexpr auto bullets = std::to_array<std::string_view>({"- ", "* ", "• ", "◦ ", "· "});
constexpr auto box_edges =
    std::to_array<std::string_view>({"╭─", "╰──", "┌─", "└──", "┏━", "┗━", "╔═", "╚═", "+--"});
constexpr auto enclosures = std::to_array<Pair>({{"```", "```"},
                                                 {"``", "``"},
                                                 {"`", "`"},
                                                 {R"(""")", R"(""")"},
                                                 {"\"", "\""},
                                                 {"'", "'"},
                                                 {"**", "**"},
                                                 {"“", "”"},
                                                 {"‘", "’"},
                                                 {"「", "」"}});
constexpr auto named_references = std::to_array<std::pair<std::string_view, char32_t>>(
    {{"lt", U'<'}, {"gt", U'>'}, {"amp", U'&'}, {"quot", U'"'}, {"apos", U'\''}, {"nbsp", U' '}});
// The first that fits counts.
constexpr auto typed_forms = std::to_array<Pair>({{"‘", "'"},
                                                  {"’", "'"},
                                                  {"“", "\""},
                                                  {"”", "\""},
                                                  {"„", "\""},
                                                  {"– ", "- "},
                                                  {"–", "--"},
                                                  {"—", "--"},
                                                  {"‑", "-"},
                                                  {"−", "-"},
                                                  {"…", "..."}});

std::string_view prefix_among(std::string_view text, std::span<const std::string_view> marks) {
  const auto found =
      std::ranges::find_if(marks, [&](std::string_view mark) { return text.starts_with(mark); });
  return found == marks.end() ? std::string_view() : *found;
}

std::size_t bullet_bytes(std::string_view text) {
  const std::size_t digits = text.find_first_not_of("0123456789");
  if (digits != 1 && digits != 2) return prefix_among(text, bullets).size();
  const std::string_view after = text.substr(digits, 2);
  return after == ". " || after == ") " ? digits + after.size() : 0;
}

/// The character at `at`, which moves past it. A reference such as `&lt;` is one character.
UChar32 next_shown(std::string_view text, std::size_t& at) {
  const std::size_t length = text[at] == '&' ? text.substr(at, longest_reference).find(';') : npos;
  if (length != npos) {
    std::string_view name = text.substr(at + 1, length - 1);
    std::uint32_t value = 0;
    for (const auto& [known, character] : named_references) {
      if (name == known) value = character;
    }
    if (name.starts_with('#')) {
      const bool is_hex = name.starts_with("#x") || name.starts_with("#X");
      name.remove_prefix(is_hex ? 2 : 1);
      const char* const end = std::to_address(name.end());
      const int base = is_hex ? 16 : 10;
      if (std::from_chars(std::to_address(name.begin()), end, value, base).ptr != end) value = 0;
    }
    if (value >= ' ' && U_IS_UNICODE_CHAR(value)) {
      at += length + 1;
      return static_cast<UChar32>(value);
    }
  }
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  UChar32 character = 0;
  U8_NEXT_OR_FFFD(bytes, at, text.size(), character);
  return character;
}

}  // namespace

std::size_t indent_of(std::string_view line) {
  return std::min(line.find_first_not_of(" \t"), line.size());
}

Margins margins_of(std::string_view line, std::size_t indent) {
  Margins margins{0, 0, line.size()};
  std::string_view outer_border;
  const auto next_mark = [&] {
    const std::size_t blanks = indent_of(line.substr(margins.quotes_end));
    return blanks <= std::max(indent, deepest_mark) ? margins.quotes_end + blanks : line.size();
  };
  for (;;) {
    std::size_t at = next_mark();
    const std::string_view border = prefix_among(line.substr(at), borders);
    if (border.empty() && !line.substr(at).starts_with('>')) break;
    if (outer_border.empty()) outer_border = border;
    at += std::max<std::size_t>(border.size(), 1);
    margins.quotes_end = at + (line.substr(at).starts_with(' ') ? 1 : 0);
  }
  const std::size_t bullet = bullet_bytes(line.substr(next_mark()));
  margins.begin = bullet > 0 ? next_mark() + bullet : margins.quotes_end;
  std::string_view rest = line.substr(margins.begin);
  rest = rest.substr(0, rest.find_last_not_of(' ') + 1);
  if (!outer_border.empty() && rest.ends_with(outer_border)) {
    rest.remove_suffix(outer_border.size());
    margins.end = margins.begin + (rest.find_last_not_of(' ') + 1);
  }
  return margins;
}

bool is_divider(std::string_view line) {
  line = model::trimmed(line);
  const bool is_fence = (line.starts_with("```") || line.starts_with("~~~")) &&
                        line.find_first_of(" `", line.find_first_not_of('`')) == npos;
  return line.empty() || is_fence || !prefix_among(line, box_edges).empty();
}

Enclosure enclosure_of(std::string_view first, std::string_view last) {
  const bool is_one_line = first.data() == last.data();
  for (const auto& [opening, closing] : enclosures) {
    if (first.starts_with(opening) && last.ends_with(closing) &&
        first.size() > opening.size() + (is_one_line ? closing.size() : 0)) {
      return {opening.size(), closing.size()};
    }
  }
  return {};
}

bool may_have_marks(std::string_view line) {
  if (line.empty()) return false;
  const bool starts_plainly = model::is_word(line.front()) || line.front() == '[';
  return !starts_plainly || line.back() == ' ' || bullet_bytes(line) > 0 ||
         std::ranges::any_of(
             line, [](unsigned char byte) { return byte >= 0x80 || byte == '&' || byte == '\\'; });
}

bool has_string_escapes(std::string_view text) {
  constexpr std::string_view letters = "nrtu\"'/\\";
  std::size_t at = text.find('\\');
  if (at == npos) return false;
  for (; at != npos; at = text.find('\\', at + 2)) {
    if (at + 1 == text.size() || letters.find(text[at + 1]) == npos) return false;
  }
  return true;
}

void append_string_content(TracedView escaped, TracedText& text) {
  std::size_t done = 0;
  for (std::size_t at = escaped.bytes.find('\\'); at != npos;
       at = escaped.bytes.find('\\', at + 2)) {
    if (!escaped.bytes.substr(at).starts_with("\\'")) continue;
    append_unescaped(escaped.slice(done, at), text);
    done = at + 1;
  }
  append_unescaped(escaped.from(done), text);
}

void append_as_shown(TracedView marked, TracedText& text) {
  const auto is_plain = [](unsigned char byte) { return byte < 0x80 && byte != '&'; };
  const std::string_view bytes = marked.bytes;
  for (std::size_t at = 0; at < bytes.size();) {
    const auto begin = static_cast<std::size_t>(
        std::ranges::find_if_not(bytes.substr(at), is_plain) - bytes.begin());
    text.append(marked.slice(at, begin));
    at = begin;
    if (at == bytes.size()) break;
    const UChar32 character = next_shown(bytes, at);
    if (u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0) continue;
    const bool is_space = u_charType(character) == U_SPACE_SEPARATOR;
    text.append_character(marked.slice(begin, at),
                          is_space ? U' ' : static_cast<char32_t>(character));
  }
}

void append_as_typed(TracedView typeset, TracedText& text) {
  constexpr char lead_byte = '\xe2';  // Of all in the table.
  const std::string_view bytes = typeset.bytes;
  std::size_t done = 0;
  for (std::size_t at = bytes.find(lead_byte); at != npos; at = bytes.find(lead_byte, at + 1)) {
    const auto* const form = std::ranges::find_if(
        typed_forms, [&](const Pair& one) { return bytes.substr(at).starts_with(one.first); });
    if (form == typed_forms.end()) continue;
    text.append(typeset.slice(done, at));
    done = at + form->first.size();
    for (const char byte : form->second) text.append_in_place_of(typeset.slice(at, done), byte);
  }
  text.append(typeset.from(done));
}

}  // namespace errkb::text
