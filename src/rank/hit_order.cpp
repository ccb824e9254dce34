#include "rank/hit_order.hpp"

namespace errkb::rank {

bool is_covered(const model::Hit& hit, const model::Outline& record, const model::Hit& other,
                const model::Outline& other_record) {
  return record.general && !other_record.general && other.fixed_bytes > 0 &&
         other_record.severity != model::Severity::info &&
         other_record.role != model::Role::wrapper &&
         (other_record.severity <= record.severity || other.fixed_bytes > hit.fixed_bytes);
}

Standing standing_of(const model::Hit& hit, const model::Outline& record, std::uint64_t input,
                     const evidence::TracebackLine& traceback) {
  constexpr std::size_t least_telling_bytes = 8;
  const std::string_view through_match = std::string_view(hit.text).substr(0, hit.span.end);
  const auto line =
      static_cast<std::int64_t>(traceback.chain_line != 0 ? traceback.chain_line : hit.line);
  return {.is_indiscriminate = hit.fixed_bytes == 0,
          .severity = record.severity,
          .is_quoted_source = evidence::quotes_source(through_match),
          .role = record.role,
          .general = record.general,
          .is_vague = hit.fixed_bytes < least_telling_bytes,
          .input = input,
          .place = through_match.find("Caused by: ") != std::string_view::npos ? -line : line,
          .handled_after = -static_cast<std::int64_t>(traceback.handled),
          .line = hit.line,
          .inexactness = -static_cast<std::int64_t>(hit.fixed_bytes),
          .id = record.id};
}

}  // namespace errkb::rank
