#include "engine/outcomes.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>
#include <nlohmann/json.hpp>
#include <random>

#include "rank/rate.hpp"

namespace errkb::engine {
namespace {

std::string random_id() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

/// The fix, and whether it is a dead end.
std::pair<const model::Fix*, bool> find_fix(const model::Record& record, const std::string& id) {
  std::vector<std::string> ids;
  for (const auto* fixes : {&record.workarounds, &record.dead_ends}) {
    for (const model::Fix& fix : *fixes) {
      if (fix.id == id) return {&fix, fixes == &record.dead_ends};
      ids.push_back(fix.id);
    }
  }
  throw model::Error(
      model::Fault::not_found,
      model::say("{} has no fix \"{}\"; its fixes: {}", "{} 没有修复“{}”；它的修复有：{}",
                 record.outline.id, id, fmt::format("{}", fmt::join(ids, ", "))));
}

}  // namespace

model::Json report_outcome(const KnowledgeBase& base, const std::string& record,
                           const std::string& fix, bool worked,
                           const model::Environment& environment) {
  const auto known = base.now().require(record).records->record(record);
  const auto [found, is_dead_end] = find_fix(*known, fix);
  model::Outcome outcome{random_id(),
                         record,
                         fix,
                         worked,
                         fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
                         {}};
  for (const auto& [component, setting] : environment) {
    outcome.environment[component] = setting.value;
  }
  auto [in_favour, against] = base.store().add_outcome(outcome);
  if (is_dead_end) std::swap(in_favour, against);
  model::Json json = to_json(outcome);
  json.update(to_json(rank::posterior(found->estimate, in_favour, against), is_dead_end));
  return json;
}

std::string export_outcomes(const Knowledge& knowledge, const std::string& record) {
  std::string lines;
  if (knowledge.store() != nullptr) {
    for (const model::Outcome& outcome : knowledge.store()->outcomes(record)) {
      lines += model::dump(to_json(outcome)) + '\n';
    }
  }
  // Outcomes outlive a removed record, but a mistyped id must not pass for one without any.
  if (lines.empty() && !record.empty()) static_cast<void>(knowledge.require(record));
  return lines;
}

}  // namespace errkb::engine
