// Which of two hits says more about what failed. This layer only orders what it is handed.
#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

#include "evidence/traceback.hpp"
#include "model/hit.hpp"

namespace errkb::rank {

/// Smaller is better; the members decide in the order written.
struct Standing {
  bool is_indiscriminate;  ///< Its pattern would match nearly any line.
  model::Severity severity;
  bool is_quoted_source;
  model::Role role;
  bool general;
  bool outside_versions = false;  ///< This and the next are known only once the input has ended.
  std::size_t causes = 0;         ///< How many other records found lead to this one.
  bool is_vague;                  ///< Few fixed words matched.
  std::uint64_t input;            ///< The earlier of several inputs.
  /// The earlier line or chain of tracebacks, as first errors cause later ones. But a "Caused by:"
  /// line goes before others, and the last of those first.
  std::int64_t place;
  std::int64_t handled_after;  ///< Minus the exceptions of the chain that were handled before it.
  std::uint64_t line;
  std::int64_t inexactness;  ///< Minus the bytes of fixed words matched.
  std::string_view id;

  auto operator<=>(const Standing&) const = default;
};

/// Whether a catch-all's hit adds nothing to another hit on the same line.
bool is_covered(const model::Hit& hit, const model::Outline& record, const model::Hit& other,
                const model::Outline& other_record);

/// The standing refers to the record's id.
Standing standing_of(const model::Hit& hit, const model::Outline& record, std::uint64_t input,
                     const evidence::TracebackLine& traceback);

}  // namespace errkb::rank
