#include "engine/findings.hpp"

#include <algorithm>
#include <utility>

#include "kb/files.hpp"
#include "rank/causal_order.hpp"
#include "rank/placeholders.hpp"

namespace errkb::engine {

const Findings::Needs& Findings::needs_of(std::uint32_t index) {
  const auto [entry, is_first] = needs_.try_emplace(index);
  Needs& needs = entry->second;
  if (!is_first) return needs;
  const auto record = compiled_->knowledge.record(compiled_->matcher.record(index).id);
  if (!record->reveals.empty()) needs.revealer = record;
  const auto note = [&](const model::Condition& part) {
    needs.order_matters = needs.order_matters || !part.since.empty();
  };
  for (const auto* fixes : {&record->workarounds, &record->dead_ends}) {
    for (const model::Fix& fix : *fixes) {
      if (fix.when) for_each_part(*fix.when, note);
    }
  }
  return needs;
}

void Findings::observe(const model::Hit& hit) {
  std::shared_ptr<model::Hit>& last = context_.last_hits[hit.record];
  const bool is_news = !last || last->captures != hit.captures;
  // Written over where nobody else holds it, which spares an allocation for each hit.
  if (last.use_count() == 1) {
    *last = hit;
  } else {
    last = std::make_shared<model::Hit>(hit);
  }
  const Needs& needs = needs_of(hit.record);
  if (needs.revealer && is_news) reveal(*needs.revealer, last);
  if (needs.order_matters) context_.before_last_hits[hit.record] = sightings_in(context_);
}

void Findings::reveal(const model::Record& record, const std::shared_ptr<model::Hit>& hit) {
  const auto is_captured = [&](const std::string& name) {
    return model::find_capture(hit->captures, name) != nullptr;
  };
  for (const auto& [component, form] : record.reveals) {
    if (!std::ranges::all_of(rank::placeholders_in(form), is_captured)) continue;
    const std::string value = rank::fill_text(form, record.outline, hit->captures);
    const auto [entry, is_first] =
        context_.environment.try_emplace(kb::component_name(component), value, hit);
    model::Setting& known = entry->second;
    // "3.11.7" refines "3.11"; "3.9" contradicts it, and then neither is believed.
    if (is_first || known.value == value || known.value.starts_with(value + ".")) continue;
    known = !known.value.empty() && value.starts_with(known.value + ".")
                ? model::Setting{value, hit}
                : model::Setting();
  }
}

model::Sightings Findings::sightings_in(const Context& context) const {
  model::Sightings sightings;
  for (const auto& [record, hit] : context.last_hits) {
    sightings[compiled_->matcher.record(record).id] = hit;
  }
  return sightings;
}

model::Situation Findings::situation_of(const model::Hit& hit, const Context& context,
                                        model::Sightings before) const {
  model::Situation situation{context.environment, sightings_in(context), std::move(before)};
  if (const auto kept = context.before_last_hits.find(hit.record);
      kept != context.before_last_hits.end()) {
    situation.before_last = kept->second;
  }
  for (const auto& [index, other] : context.last_hits) {
    const model::Outline& record = compiled_->matcher.record(index);
    if (index == hit.record || record.severity != model::Severity::error ||
        record.role != model::Role::cause || other->fixed_bytes == 0) {
      continue;
    }
    situation.other_cause = {other, record.id};
  }
  return situation;
}

void Findings::count(const model::Hit& hit, const rank::Standing& standing) {
  Tally& tally = tallies_[hit.record];
  if (++tally.count == 1 || standing < tally.standing) {
    tally = {hit, standing, tally.count, sightings_in(context_), nullptr};
  }
}

void Findings::end_input() {
  const auto ended = std::make_shared<const Context>(std::exchange(context_, {}));
  for (auto& [record, tally] : tallies_) {
    if (!tally.context) tally.context = ended;
  }
}

model::Match Findings::explain_now(const model::Hit& hit,
                                   const Circumstances& circumstances) const {
  return explain(compiled_->knowledge, compiled_->matcher.record(hit.record).id, &hit,
                 situation_of(hit, context_, sightings_in(context_)), circumstances);
}

std::vector<model::Match> Findings::matches(const Circumstances& circumstances) const {
  std::vector<model::Match> found;
  std::vector<rank::Standing> standings;
  for (const auto& [record, tally] : tallies_) {
    const Context& context = tally.context ? *tally.context : context_;
    found.push_back(explain(compiled_->knowledge, compiled_->matcher.record(record).id, &tally.best,
                            situation_of(tally.best, context, tally.before), circumstances));
    found.back().count = tally.count;
    standings.push_back(tally.standing);
  }
  const std::vector<std::size_t> causes = rank::count_causes(found);
  std::vector<std::size_t> order(found.size());
  for (std::size_t index = 0; index < found.size(); ++index) {
    standings[index].outside_versions = found[index].advice.outside_versions;
    standings[index].causes = causes[index];
    order[index] = index;
  }
  std::ranges::sort(order, {}, [&](std::size_t index) { return standings[index]; });
  std::vector<model::Match> ranked;
  ranked.reserve(order.size());
  for (const std::size_t index : order) ranked.push_back(std::move(found[index]));
  return ranked;
}

}  // namespace errkb::engine
