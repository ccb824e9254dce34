// One document's marks as diagnostics, symbols and hovers.
#pragma once

#include "lsp/marks.hpp"

namespace errkb::lsp {

/// Valid until the document or the analysis changes.
class Presenter {
 public:
  Presenter(const Library& library, std::string uri, const Document& document, Analysis& analysis);

  [[nodiscard]] Json diagnostics(bool with_links) const;
  [[nodiscard]] Json symbols(bool as_hierarchy, bool as_events) const;
  /// Null where the line has no mark.
  [[nodiscard]] Json hover(std::size_t line, bool as_markdown) const;
  /// The matches on these lines, one for each of the first few records.
  [[nodiscard]] std::vector<Json> matches_on(std::size_t first_line, std::size_t last_line) const;

 private:
  [[nodiscard]] Json range_of(Span span) const;
  [[nodiscard]] Json link(Span span, const std::string& message) const;
  [[nodiscard]] std::string label_of(const Mark& mark) const;
  [[nodiscard]] std::string cause_of(const Mark& mark) const;
  [[nodiscard]] Json links_of_root() const;
  [[nodiscard]] Json diagnostic_of(const Mark& mark, bool with_links) const;
  [[nodiscard]] Json note(int severity, const std::string& message) const;
  [[nodiscard]] Json match_of(const Mark& mark) const;

  const Library* library_;
  std::string uri_;
  const Document* document_;
  Analysis* analysis_;
  Marks marks_;
  std::optional<Mark> root_;
};

}  // namespace errkb::lsp
