#include "render/html.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "model/ascii.hpp"
#include "render/visible.hpp"

namespace errkb::render {
namespace {

enum class Context : std::uint8_t { content, attribute };

std::string escaped(std::string_view text, Context context) {
  std::string markup;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    const std::uint32_t character = next_character(text, at);
    if (character == '&') {
      markup += "&amp;";
    } else if (character == '<') {
      markup += "&lt;";
    } else if (character == '>') {
      markup += "&gt;";
    } else if (character == '"') {
      markup += "&quot;";
    } else if (character == replacement_character) {
      markup += "\ufffd";
    } else if (!is_deceptive(character)) {
      markup += text.substr(begin, at - begin);
    } else if (context == Context::attribute) {
      markup += escape_of(character);
    } else {
      markup += "<span class=\"escape\">" + escape_of(character) + "</span>";
    }
  }
  return markup;
}

bool is_web_address(std::string_view address) {
  const std::string lower = model::lower_case(address);
  if (!lower.starts_with("https://") && !lower.starts_with("http://")) return false;
  for (std::size_t at = 0; at < address.size();) {
    const std::uint32_t character = next_character(address, at);
    if (character <= ' ' || is_deceptive(character)) return false;
  }
  return true;
}

}  // namespace

Html::Html(std::string_view text) : markup_(escaped(text, Context::content)) {}

Html Html::lines(std::string_view text) {
  Html all;
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    all += text.substr(0, end);
    all.markup_ += '\n';
    text.remove_prefix(end + 1);
  }
  return all += text;
}

Html Html::element(Name name, const std::vector<Attribute>& attributes, const Html& content) {
  Html html;
  html.markup_ = fmt::format("<{}", name.text);
  for (const Attribute& attribute : attributes) {
    if (!attribute.is_present) continue;
    html.markup_ += fmt::format(" {}=\"{}\"", attribute.name.text,
                                escaped(attribute.value, Context::attribute));
  }
  html.markup_ += '>';
  const bool is_void = name.text == "input" || name.text == "meta";
  if (!is_void) html.markup_ += fmt::format("{}</{}>", content.markup_, name.text);
  return html;
}

Html Html::link(std::string_view address) {
  Html html(address);
  if (is_web_address(address)) {
    html.markup_ = fmt::format(R"(<a href="{}" rel="noopener noreferrer">{}</a>)",
                               escaped(address, Context::attribute), html.markup_);
  }
  return html;
}

Html Html::link_within_page(std::string_view id, const Html& content) {
  Html html;
  html.markup_ =
      fmt::format(R"(<a href="#{}">{}</a>)", escaped(id, Context::attribute), content.markup_);
  return html;
}

std::size_t character_start(std::string_view text, std::size_t byte_offset) {
  if (byte_offset >= text.size()) return text.size();
  const std::size_t earliest = byte_offset - std::min<std::size_t>(byte_offset, 3);
  while (byte_offset > earliest && is_continuation(text[byte_offset])) --byte_offset;
  return byte_offset;
}

std::string clip_end(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  return std::string(text.substr(0, character_start(text, bytes))) + "…";
}

std::string clip_start(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  return "…" + std::string(text.substr(character_start(text, text.size() - bytes)));
}

}  // namespace errkb::render
