#include "render/markdown.hpp"

#include <algorithm>
#include <vector>

#include "model/ascii.hpp"
#include "render/visible.hpp"

namespace errkb::render {
namespace {

using model::npos;

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

bool is_alphanumeric(char byte) { return model::is_letter(byte) || model::is_digit(byte); }
bool is_graphic(char byte) { return byte > ' ' && byte <= '~'; }

/// More backticks than any run in the text has.
std::string fence_for(std::string_view text, std::size_t shortest) {
  std::size_t run = 0;
  for (const char byte : text) {
    run = byte == '`' ? run + 1 : 0;
    shortest = std::max(shortest, run + 1);
  }
  std::string fence(shortest, '`');
  return fence;
}

/// Many renderers link such a word whatever is escaped in it, but none does so within code.
bool looks_like_address(std::string_view word) {
  const std::size_t at_sign = word.find('@');
  return word.find("//") != npos || model::lower_case(word).find("www.") != npos ||
         (at_sign != npos && word.find('.', at_sign) != npos);
}

std::string escaped_word(std::string_view word) {
  if (looks_like_address(word)) {
    const std::string fence = fence_for(word, 1);
    const std::string space = fence.size() > 1 ? " " : "";
    return fence + space + std::string(word) + space + fence;
  }
  std::string text;
  for (std::size_t at = 0; at < word.size(); ++at) {
    const bool joins = word[at] == '_' && at > 0 && at + 1 < word.size() &&
                       is_alphanumeric(word[at - 1]) && is_alphanumeric(word[at + 1]);
    if (!joins && std::string_view("\\`*_[]<>&~|$#").find(word[at]) != npos) text += '\\';
    text += word[at];
  }
  return text;
}

std::string escaped_line(std::string_view raw) {
  const std::string line = visible(model::trimmed(raw, " \t"));
  std::string text;
  for (auto at = line.begin(); at != line.end();) {
    const auto word_end = std::find_if_not(at, line.end(), is_graphic);
    const auto next = std::find_if(word_end, line.end(), is_graphic);
    text.append(escaped_word({at, word_end})).append(word_end, next);
    at = next;
  }
  // What would start a list, a rule or a fenced container.
  const std::size_t first = text.find_first_not_of("0123456789");
  if (first != npos && std::string_view(first == 0 ? "-+=:" : ".)").find(text[first]) != npos) {
    text.insert(first, 1, '\\');
  }
  return text;
}

}  // namespace

void Markdown::add_block(const std::string& block) {
  text_.append(text_.empty() ? "" : "\n").append(block).append("\n");
}

void Markdown::heading(std::string_view text) { add_block("#### " + escaped_line(text)); }

void Markdown::paragraphs(std::string_view text) {
  for (const std::string_view line : lines_of(text)) {
    if (const std::string escaped = escaped_line(line); !escaped.empty()) add_block(escaped);
  }
}

void Markdown::code(std::string_view text) {
  if (text.empty()) return;
  const std::string fence = fence_for(text, 3);
  std::string block = fence + "text\n";
  for (const std::string_view line : lines_of(text)) block += visible(line) + "\n";
  add_block(block + fence);
}

void Markdown::item(std::string_view marker, const Markdown& content) {
  std::string block;
  for (const std::string_view line : lines_of(content.text_)) {
    if (block.empty()) {
      block.append(marker).append(" ");
    } else {
      block.append("\n").append(line.empty() ? 0 : marker.size() + 1, ' ');
    }
    block += line;
  }
  if (!block.empty()) add_block(block);
}

void Markdown::rule() { add_block("---"); }

}  // namespace errkb::render
