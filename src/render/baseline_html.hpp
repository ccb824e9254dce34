// What changed since an earlier summary.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "model/json.hpp"
#include "render/html.hpp"
#include "render/wording.hpp"

namespace errkb::render {

/// The id of the element that shows a record, an unknown template, or a change to either.
std::string anchor_of(const model::Json& finding);

/// Looks findings up in a summary's `baseline`.
class Trends {
 public:
  explicit Trends(const model::Json& summary);

  /// "new", "growing" or "".
  [[nodiscard]] std::string of(const model::Json& finding) const;
  [[nodiscard]] Html badge(const model::Json& finding, Wording say) const;
  /// Whether baseline_html() links to it.
  [[nodiscard]] bool is_listed(const model::Json& finding) const;

 private:
  std::map<std::string, std::uint64_t> count_before_;  // By anchor.
  std::set<std::string> listed_;
};

/// The new, growing and gone findings side by side. Empty without a baseline.
Html baseline_html(const model::Json& summary, Wording say);

}  // namespace errkb::render
