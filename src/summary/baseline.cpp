#include "summary/baseline.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace errkb::summary {
namespace {

using model::Json;

struct Change {
  Json subject;
  std::uint64_t count;
  std::uint64_t before;

  /// Null for no change worth telling.
  [[nodiscard]] const char* kind() const {
    if (before == 0) return count == 0 ? nullptr : "new";
    if (count == 0) return "gone";
    return 2 * count >= 3 * before ? "growing" : nullptr;
  }
};

/// Shapes of both are grouped together, since a template's words depend on which were seen.
void add_unknown(std::vector<Change>& changes, const ShapeCounts& baseline,
                 const ShapeCounts& now) {
  ShapeCounts both = baseline;
  both.add(now);
  std::map<std::string_view, std::string> shown_as;
  for (const TemplateCount& group : now.templates()) {
    for (const auto& [shape, count] : group.shapes) shown_as[shape] = group.text;
  }
  for (const TemplateCount& group : both.templates()) {
    Change change{{{"template", group.text}}, 0, 0};
    std::uint64_t most = 0;
    for (const auto& [shape, total] : group.shapes) {
      const std::uint64_t count = now.count_of(shape);
      if (count > most) change.subject["template"] = shown_as[shape];
      most = std::max(most, count);
      change.count += count;
      change.before += baseline.count_of(shape);
    }
    changes.push_back(std::move(change));
  }
}

}  // namespace

Json changes_since(const Summary& baseline, const Summary& now) {
  std::vector<Change> changes;
  for (const auto& [id, record] : now.records) {
    const auto old = baseline.records.find(id);
    changes.push_back({{{"id", id}, {"signature", record.signature}},
                       record.count,
                       old == baseline.records.end() ? 0 : old->second.count});
  }
  for (const auto& [id, record] : baseline.records) {
    if (now.records.contains(id)) continue;
    changes.push_back({{{"id", id}, {"signature", record.signature}}, 0, record.count});
  }
  if (baseline.unknown && now.unknown) add_unknown(changes, *baseline.unknown, *now.unknown);
  std::ranges::stable_sort(changes, std::greater(), [](const Change& change) {
    return std::pair(change.subject.contains("id"), std::max(change.count, change.before));
  });
  Json json = {{"lines", baseline.totals.lines},
               {"new", Json::array()},
               {"gone", Json::array()},
               {"growing", Json::array()}};
  for (Change& change : changes) {
    if (change.kind() == nullptr) continue;
    change.subject.update({{"count", change.count}, {"before", change.before}});
    json[change.kind()].push_back(std::move(change.subject));
  }
  return json;
}

}  // namespace errkb::summary
