#include "render/html_document.hpp"

#include <generated/web_files.hpp>

namespace errkb::render {
namespace {

const generated::web_files_entry& entry_named(std::string_view name) {
  for (const auto& file : generated::web_files) {
    if (file.name == name) return file;
  }
  throw std::logic_error(fmt::format("render/web has no {}", name));
}

std::string base64_of_hex(std::string_view hex) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < hex.size(); at += 3) {
    const std::size_t bits = std::stoul(fmt::format("{:0<3}", hex.substr(at, 3)), nullptr, 16);
    text += digits[bits >> 6U];
    if (at + 1 < hex.size()) text += digits[bits & 0x3fU];
  }
  return text.append((4 - (text.size() % 4)) % 4, '=');
}

/// The files of one kind as inline elements, and the policy directive that allows just those.
struct Inlined {
  std::string elements;
  std::string directive;
};

Inlined inlined(std::initializer_list<std::string_view> names, std::string_view extension,
                std::string_view element) {
  std::string elements;
  std::string hashes;
  for (const std::string_view name : names) {
    if (!name.ends_with(extension)) continue;
    elements += fmt::format("<{0}>{1}</{0}>\n", element, web_file(name));
    hashes += fmt::format(" 'sha256-{}'", base64_of_hex(entry_named(name).sha256));
  }
  return {elements, fmt::format("{}-src{}", element, hashes.empty() ? " 'none'" : hashes)};
}

const char* tag_of(model::Language language) {
  return language == model::Language::chinese ? "zh-Hans" : "en";
}

/// Without comments and layout, since a notebook stores a copy with each output.
std::string squeezed(std::string_view css) {
  std::string text;
  for (std::size_t at = 0; at < css.size(); ++at) {
    if (css.substr(at).starts_with("/*")) {
      at = css.find("*/", at) + 1;
    } else if (css[at] != ' ' && css[at] != '\n') {
      text += css[at];
    } else if (!text.empty() &&
               std::string_view(" {};:,").find(text.back()) == std::string_view::npos) {
      text += ' ';
    }
  }
  return text;
}

std::string fragment_styles() {
  std::string layer;
  for (const char* name :
       {"theme.css", "advice.css", "result.css", "chart.css", "findings.css", "page.css"}) {
    layer += squeezed(web_file(name));
  }
  return fmt::format("@layer errkb{{{}}}{}", layer, squeezed(web_file("shield.css")));
}

}  // namespace

std::string_view web_file(std::string_view name) { return entry_named(name).text; }

std::string html_document(const std::string& title, const Html& body, model::Language language,
                          std::initializer_list<std::string_view> web_files) {
  const Inlined styles = inlined(web_files, ".css", "style");
  const Inlined scripts = inlined(web_files, ".js", "script");
  const std::string policy =
      fmt::format("default-src 'none'; base-uri 'none'; form-action 'none'; {}; {}",
                  styles.directive, scripts.directive);
  const Html head = joined(
      tag("meta", {{"charset", "utf-8"}}),
      tag("meta", {{"http-equiv", "Content-Security-Policy"}, {"content", policy}}),
      // The policy does not keep a browser from looking up the hosts of links in advance.
      tag("meta", {{"http-equiv", "X-DNS-Prefetch-Control"}, {"content", "off"}}),
      tag("meta", {{"name", "viewport"}, {"content", "width=device-width, initial-scale=1"}}),
      tag("meta", {{"name", "color-scheme"}, {"content", "light dark"}}), tag("title", {}, title));
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"{}\">\n<head>{}\n{}</head>\n"
      "<body class=\"errkb page\">{}\n{}</body>\n</html>\n",
      tag_of(language), head.markup(), styles.elements, body.markup(), scripts.elements);
}

std::string html_fragment(const Html& body, model::Language language) {
  static const std::string styles = fragment_styles();
  // Notebooks would otherwise typeset whatever stands between two dollar signs.
  const Html text = box("div", "mathjax_ignore tex2jax_ignore", body);
  const Html root =
      tag("div", {{"class", "errkb"}, {"lang", tag_of(language)}, {"data-errkb", ""}}, text);
  return fmt::format("<style>{}</style>{}", styles, root.markup());
}

}  // namespace errkb::render
