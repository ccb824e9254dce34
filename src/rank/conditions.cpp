#include "rank/conditions.hpp"

#include <charconv>
#include <cmath>
#include <map>

#include "kb/files.hpp"
#include "pattern/pattern.hpp"
#include "rank/truth.hpp"
#include "rank/version_range.hpp"

namespace errkb::rank {
namespace {

using model::Condition;
using model::Evidence;
using Ids = std::vector<std::string>;

/// `decisive` is the value that settles the matter alone: no for "and", yes for "or".
Decision combine(const std::vector<Decision>& parts, Truth decisive) {
  Decision whole{opposite(decisive)};
  for (const Decision& part : parts) {
    whole.truth =
        decisive == Truth::no ? both(whole.truth, part.truth) : either(whole.truth, part.truth);
  }
  for (const Decision& part : parts) {
    if (part.truth != whole.truth || whole.truth == Truth::unknown) continue;
    for (const Evidence& item : part.evidence) {
      if (std::ranges::find(whole.evidence, item) == whole.evidence.end()) {
        whole.evidence.push_back(item);
      }
    }
  }
  return whole;
}

/// The latest hit among these records; its `hit` is null if there is none.
Evidence latest(const Ids& ids, const model::Sightings& sightings) {
  Evidence found;
  for (const std::string& id : ids) {
    const auto sighting = sightings.find(id);
    if (sighting != sightings.end() &&
        (!found.hit || sighting->second->byte_offset > found.hit->byte_offset)) {
      found = {sighting->second, id};
    }
  }
  return found;
}

class Judge {
 public:
  /// `before` is null where the log is not to be gone by.
  Judge(std::shared_ptr<const model::Hit> hit, const model::Situation& situation,
        const model::Sightings* before)
      : hit_(std::move(hit)), situation_(&situation), before_(before) {}

  [[nodiscard]] Decision decide(const Condition& condition) const {
    std::vector<Decision> parts;
    if (!condition.unknown_keys.empty()) parts.push_back({Truth::unknown});
    if (!condition.seen.empty() || !condition.since.empty()) {
      parts.push_back(seen(condition.seen, condition.since));
    }
    if (!condition.not_seen.empty()) parts.push_back(not_seen(condition.not_seen));
    if (condition.other_cause) {
      parts.push_back(absence_of(situation_->other_cause));
      if (*condition.other_cause) parts.back().truth = opposite(parts.back().truth);
    }
    if (!condition.versions.empty()) parts.push_back(versions(condition.versions));
    if (!condition.os.empty()) parts.push_back(os(condition.os));
    for (const Condition::Capture& test : condition.captures) parts.push_back(capture(test));
    for (const Condition& part : condition.all) parts.push_back(decide(part));
    for (const Condition& part : condition.negated) {
      parts.push_back(decide(part));
      parts.back().truth = opposite(parts.back().truth);
    }
    for (const Condition& part : condition.hint) {
      parts.push_back(decide(part));
      parts.back().truth = either(parts.back().truth, Truth::unknown);
    }
    std::vector<Decision> choices;
    choices.reserve(condition.any.size());
    for (const Condition& part : condition.any) choices.push_back(decide(part));
    if (!choices.empty()) parts.push_back(combine(choices, Truth::yes));
    return combine(parts, Truth::no);
  }

 private:
  /// What came last before the hit decides. Logs joined rank by rank have it only further down.
  [[nodiscard]] Decision seen(const Ids& wanted, const Ids& since) const {
    if (before_ == nullptr) return {Truth::unknown};
    for (const model::Sightings* sightings : {before_, &situation_->anywhere}) {
      const Evidence in_favour = latest(wanted, *sightings);
      const Evidence against = latest(since, *sightings);
      // One line that is both, such as a checkpoint named after its step and loss, settles nothing.
      if (in_favour.hit && against.hit && in_favour.hit->line == against.hit->line &&
          in_favour.hit->text == against.hit->text) {
        break;
      }
      if (against.hit &&
          (!in_favour.hit || against.hit->byte_offset > in_favour.hit->byte_offset)) {
        return {Truth::no, {against}};
      }
      if (in_favour.hit) return {Truth::yes, {in_favour}};
    }
    return {Truth::unknown};  // The text may be only a part of the log.
  }

  [[nodiscard]] Decision not_seen(const Ids& ids) const {
    return absence_of(latest(ids, situation_->anywhere));
  }

  [[nodiscard]] Decision absence_of(const Evidence& sighting) const {
    if (before_ == nullptr || !hit_) return {Truth::unknown};
    return sighting.hit ? Decision{Truth::no, {sighting}} : Decision{Truth::yes};
  }

  [[nodiscard]] Decision about(const std::string& component, Truth truth) const {
    if (truth == Truth::unknown) return {truth};
    const model::Setting& setting = situation_->environment.at(component);
    return {truth, {{setting.source, component + "=" + setting.value}}};
  }

  [[nodiscard]] Decision versions(const std::vector<std::string>& texts) const {
    std::map<std::string, Truth> by_component;
    for (const std::string& text : texts) {
      const VersionRange range = parse_range(text);
      Truth& truth = by_component[range.component];
      truth = either(truth, contains(range, situation_->environment));
    }
    std::vector<Decision> parts;
    parts.reserve(by_component.size());
    for (const auto& [component, truth] : by_component) parts.push_back(about(component, truth));
    return combine(parts, Truth::no);
  }

  [[nodiscard]] Decision os(const std::vector<std::string>& systems) const {
    const auto setting = situation_->environment.find("os");
    if (setting == situation_->environment.end() || setting->second.value.empty()) {
      return {Truth::unknown};
    }
    const std::string here = kb::system_name(setting->second.value);
    return about("os", truth_of(std::ranges::any_of(systems, [&](const std::string& system) {
                   return kb::system_name(system) == here;
                 })));
  }

  [[nodiscard]] Decision capture(const Condition::Capture& test) const {
    const std::string* value = hit_ ? model::find_capture(hit_->captures, test.name) : nullptr;
    if (value == nullptr) return {Truth::unknown};
    bool holds = false;
    if (test.pattern.empty()) {
      double number = 0;
      const char* end = value->data() + value->size();
      const auto [stop, error] = std::from_chars(value->data(), end, number);
      if (error != std::errc() || stop != end || std::isnan(number)) return {Truth::unknown};
      holds = number >= test.min.value_or(number) && number <= test.max.value_or(number);
    } else {
      pattern::Found found;
      const pattern::Result result = pattern::Pattern(pattern::whole_text(test.pattern))
                                         .search(*value, pattern::alphabet_of(*value), 0, found);
      if (result == pattern::Result::gave_up) return {Truth::unknown};
      holds = result == pattern::Result::match;
    }
    return {truth_of(holds), {{hit_, test.name + "=" + *value}}};
  }

  std::shared_ptr<const model::Hit> hit_;
  const model::Situation* situation_;
  const model::Sightings* before_;
};

}  // namespace

Decision decide(const Condition& condition, const std::shared_ptr<const model::Hit>& hit,
                const model::Situation& situation, bool trust_log) {
  Decision first = Judge(hit, situation, trust_log ? &situation.before : nullptr).decide(condition);
  if (!trust_log || !hit) return first;
  // A log of several attempts may have failed one way at first and another way at last.
  for (const auto& [id, last] : situation.before_last) {
    if (last->record == hit->record &&
        Judge(last, situation, &situation.before_last).decide(condition).truth ==
            opposite(first.truth)) {
      return {Truth::unknown};
    }
  }
  return first;
}

}  // namespace errkb::rank
