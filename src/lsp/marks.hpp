// Joins a document's hits with its verdict: what each line is to the failure, and which lines to
// show. The work follows the number of lines shown, not of hits.
#pragma once

#include <optional>

#include "lsp/analysis.hpp"

namespace errkb::lsp {

/// The most telling first.
enum class Role : std::uint8_t { root, error, symptom, warning, set_aside };

/// A line's one finding.
struct Mark {
  std::size_t line;
  Span span;
  Role role;
  const Hit* hit;     ///< Null where no record matches the line.
  const Json* entry;  ///< The verdict's root, or its group of such errors; else null.

  /// "" where no record knows the error.
  [[nodiscard]] std::string id() const;
};

struct Selection {
  std::vector<Mark> marks;  ///< In the order of their lines.
  std::size_t left_out = 0;
};

/// Valid until the document or the analysis changes.
class Marks {
 public:
  Marks(const Document& document, const Analysis& analysis);

  [[nodiscard]] std::optional<Mark> on_line(std::size_t line) const;
  /// As on_line(), but also the mark of a message that a container runtime cut into several lines.
  [[nodiscard]] std::optional<Mark> reaching(std::size_t line) const;
  [[nodiscard]] std::optional<Mark> root() const;
  /// The root; then of each kind of error in turn its first line, its last, its second and so on.
  [[nodiscard]] Selection select(std::size_t limit) const;
  /// Where on its line an entry of the verdict is.
  [[nodiscard]] Span span_of(const Json& entry, std::size_t line) const;

 private:
  struct Group {
    Role role;
    const Json* entry;
  };

  void add(Role role, const Json& entry);
  [[nodiscard]] Group group_of(const Kind& kind) const;

  const Document* document_;
  const Analysis* analysis_;
  std::map<std::string, Group> by_id_;
  std::map<std::size_t, Group> by_line_;  // The lines that the verdict cites.
  bool lists_every_error_ = false;
};

/// From 0. None for an entry of a dump.
std::optional<std::size_t> line_of(const Json& entry);

}  // namespace errkb::lsp
