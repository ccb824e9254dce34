// Builds CommonMark in which text cannot become markup, a link or an image.
#pragma once

#include <string>
#include <string_view>

namespace errkb::render {

/// Editors that show the source get few backslashes: only what could be markup is escaped.
class Markdown {
 public:
  void heading(std::string_view text);
  /// A paragraph for each line.
  void paragraphs(std::string_view text);
  void code(std::string_view text);
  /// A list item, whose `marker` is such as "-" or "2.".
  void item(std::string_view marker, const Markdown& content);
  void rule();

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void add_block(const std::string& block);

  std::string text_;
};

}  // namespace errkb::render
