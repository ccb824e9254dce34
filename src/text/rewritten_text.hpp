// Raw bytes with some stretches replaced, and the way back from the one to the other.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/hit.hpp"
#include "text/traced_text.hpp"

namespace errkb::text {

/// Refers to the raw bytes, and copies them only if something is replaced.
class RewrittenText {
 public:
  /// Makes a stretch's replacement again, this time with origins. It may omit final CRs and LFs.
  using Retrace = std::function<TracedView(TracedView raw)>;

  void start(std::string_view raw);
  /// Stretches come in order. Returns where the replacement lies in the text.
  model::Span replace(model::Span raw, std::string_view replacement);
  /// Adds CRs or LFs to the last replacement.
  void end_with(std::size_t count, char terminator);
  /// Drops the raw bytes from `raw_end` on.
  void finish(std::size_t raw_end);
  /// Turns each CR but a final one into a space.
  void join_segments();

  /// Before finish(), it is complete up to the last replacement.
  [[nodiscard]] std::string_view text() const { return rewrites_.empty() ? raw_ : text_; }
  [[nodiscard]] bool is_verbatim() const { return rewrites_.empty(); }
  [[nodiscard]] model::Span raw_span(model::Span span, const Retrace& retrace) const;
  /// The start of the stretch whose replacement starts at `text_offset`.
  [[nodiscard]] std::size_t raw_start(std::size_t text_offset) const;
  /// Where the text for the raw bytes from `raw_offset` on begins, if they are all one stretch.
  [[nodiscard]] std::size_t text_offset(std::size_t raw_offset, const Retrace& retrace) const;

 private:
  struct Rewrite {
    model::Span text;
    model::Span raw;
  };

  /// The last one that starts at `text_offset` or before, or null.
  [[nodiscard]] const Rewrite* rewrite_before(std::size_t text_offset) const;
  [[nodiscard]] model::Span origin_at(std::size_t text_offset, const Retrace& retrace) const;
  const std::vector<Origin>& origins_of(const Rewrite& rewrite, const Retrace& retrace) const;

  std::string_view raw_;
  std::string text_;
  std::vector<Rewrite> rewrites_;
  // Hits come in order, so keeping the last stretch's origins traces each stretch once.
  mutable const Rewrite* traced_ = nullptr;
  mutable std::vector<Origin> origins_;
  mutable std::vector<Origin> own_places_;
};

}  // namespace errkb::text
