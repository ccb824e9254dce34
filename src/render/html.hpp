// Builds HTML in which text cannot become markup: every string that enters is escaped.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace errkb::render {

/// The name of an element or attribute. It must be a literal, and one that escaping makes safe.
struct Name {
  consteval Name(const char* literal) : text(literal) {
    if (text.starts_with("on") || text == "href" || text == "src" || text == "style" ||
        text == "script") {
      throw std::logic_error("its content would be code or an address");
    }
  }
  std::string_view text;
};

struct Attribute {
  Name name;
  std::string value;
  bool is_present = true;
};

class Html {
 public:
  Html() = default;
  /// One line of text. Control, bidi and invisible characters are shown as escapes.
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}

  /// Text that keeps its line breaks.
  static Html lines(std::string_view text);
  static Html element(Name name, const std::vector<Attribute>& attributes, const Html& content);
  /// A link if the address is http(s), else mere text.
  static Html link(std::string_view address);
  static Html link_within_page(std::string_view id, const Html& content);

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  [[nodiscard]] bool empty() const { return markup_.empty(); }
  [[nodiscard]] const std::string& markup() const { return markup_; }

 private:
  std::string markup_;
};

template <class... Parts>
Html joined(const Parts&... parts) {
  Html all;
  ((all += parts), ...);
  return all;
}

template <class... Parts>
Html tag(Name name, const std::vector<Attribute>& attributes, const Parts&... parts) {
  return Html::element(name, attributes, joined(parts...));
}

/// An element with a class, or nothing at all where it would be empty.
template <class... Parts>
Html box(Name name, std::string_view css_class, const Parts&... parts) {
  const Html content = joined(parts...);
  if (content.empty()) return {};
  return Html::element(name, {{"class", std::string(css_class), !css_class.empty()}}, content);
}

/// The offset, moved back to where a UTF-8 character begins or the text ends.
std::size_t character_start(std::string_view text, std::size_t byte_offset);

/// The start, or the end, of the text, with "…" where it was cut.
std::string clip_end(std::string_view text, std::size_t bytes);
std::string clip_start(std::string_view text, std::size_t bytes);

}  // namespace errkb::render
