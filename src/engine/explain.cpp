#include "engine/explain.hpp"

#include <algorithm>

#include "kb/files.hpp"
#include "model/ascii.hpp"
#include "rank/advice.hpp"

namespace errkb::engine {
namespace {

using model::Relation;

Relation reverse_of(Relation relation) {
  if (relation == Relation::frequently_confused_with) return relation;
  return relation == Relation::leads_to ? Relation::preceded_by : Relation::leads_to;
}

}  // namespace

model::Environment read_environment(const std::vector<std::string>& settings) {
  model::Environment environment;
  for (const std::string_view setting : settings) {
    const std::size_t sign = std::min(setting.find('='), setting.size());
    const std::string name = kb::component_name(setting.substr(0, sign));
    const std::string_view value = model::trimmed(setting.substr(sign), " =");
    if (name.empty() || value.empty() || name.find_first_of("<>!~") != std::string::npos) {
      throw model::Error(model::Fault::argument,
                         model::say("the setting \"{}\" is not NAME=VERSION, such as torch=2.4.1",
                                    "设置“{}”不是 名称=版本 的形式，例如 torch=2.4.1", setting));
    }
    environment[name] = {std::string(value), nullptr};
  }
  return environment;
}

void warn_of_settings(const model::Environment& environment,
                      std::vector<model::Problem>& warnings) {
  for (const auto& [name, setting] : environment) {
    const bool has_number = setting.value.find_first_of("0123456789") != std::string::npos;
    if (has_number || name == "os" || name == "gpu") continue;
    warnings.push_back({model::say(
        "the setting \"{}={}\" gives no version such as 2.4.1, so the version counts as unknown",
        "设置“{}={}”没有给出 2.4.1 这样的版本号，因此版本视为未知", name, setting.value)});
  }
}

std::vector<model::Neighbour> neighbours_of(const Knowledge& knowledge, const std::string& id,
                                            model::Language language) {
  std::vector<model::Neighbour> neighbours;
  const auto add = [&](const model::Edge& edge) -> model::Neighbour& {
    auto known = std::ranges::find_if(neighbours, [&](const model::Neighbour& neighbour) {
      return neighbour.relation == edge.relation && neighbour.id == edge.target;
    });
    if (known == neighbours.end()) {
      const auto other = knowledge.record(edge.target);
      known = neighbours.insert(
          known, {edge.relation,
                  edge.target,
                  other ? std::optional(other->signature.in(language)) : std::nullopt,
                  edge.probability,
                  {},
                  {}});
    }
    if (known->condition.empty()) known->condition = edge.condition.in(language);
    if (known->distinction.empty()) known->distinction = edge.distinction.in(language);
    return *known;
  };
  if (const auto record = knowledge.record(id)) std::ranges::for_each(record->edges, add);
  for (const Knowledge::Layer& layer : knowledge.layers) {
    for (const std::string& source : layer.records->ids_with_edge_to(id)) {
      for (const model::Edge& edge : knowledge.record(source)->edges) {
        // The chance of B after A says nothing of the chance of A before B.
        if (edge.target == id) {
          add({reverse_of(edge.relation), source, std::nullopt, edge.condition, edge.distinction});
        }
      }
    }
  }
  for (const model::LearnedEdge& edge : knowledge.store() != nullptr
                                            ? knowledge.store()->learned_edges(id)
                                            : std::vector<model::LearnedEdge>()) {
    const bool is_onward = edge.source == id;
    model::Neighbour& neighbour = add({is_onward ? Relation::leads_to : Relation::preceded_by,
                                       is_onward ? edge.target : edge.source,
                                       {},
                                       {},
                                       {}});
    neighbour.learned = edge;
    neighbour.probability.reset();
    if (is_onward) {
      neighbour.probability = static_cast<double>(edge.count) / static_cast<double>(edge.out_of);
    }
  }
  std::ranges::stable_sort(neighbours, {}, [](const model::Neighbour& neighbour) {
    return std::pair(neighbour.relation, -neighbour.probability.value_or(0));
  });
  return neighbours;
}

model::Match explain_alone(const Knowledge& knowledge, const std::string& id, const model::Hit* hit,
                           model::Situation situation, const Circumstances& circumstances) {
  for (const auto& [component, setting] : circumstances.environment) {
    situation.environment[component] = setting;
  }
  model::Match match{.hit = hit != nullptr ? *hit : model::Hit(),
                     .count = 1,
                     .advice = {},
                     .environment = situation.environment};
  match.advice =
      rank::advise({.record = knowledge.require(id).records->record(id),
                    .hit = hit != nullptr ? std::make_shared<const model::Hit>(*hit) : nullptr,
                    .situation = std::move(situation),
                    .outcomes = knowledge.store() != nullptr ? knowledge.store()->outcome_counts(id)
                                                             : model::OutcomeCounts(),
                    .tried = circumstances.tried,
                    .language = circumstances.language});
  return match;
}

model::Match explain(const Knowledge& knowledge, const std::string& id, const model::Hit* hit,
                     model::Situation situation, const Circumstances& circumstances) {
  model::Match match = explain_alone(knowledge, id, hit, std::move(situation), circumstances);
  match.advice.neighbours = neighbours_of(knowledge, id, circumstances.language);
  return match;
}

}  // namespace errkb::engine
