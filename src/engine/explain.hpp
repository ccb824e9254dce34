// Gathers all that bears on one record (outcomes, neighbours, the situation) into its advice.
#pragma once

#include <string>
#include <vector>

#include "engine/knowledge.hpp"
#include "model/report.hpp"

namespace errkb::engine {

/// What the user says, beside the log.
struct Circumstances {
  model::Language language = model::Language::english;
  model::Environment environment = {};
  std::vector<std::string> tried = {};
};

/// From settings such as "torch=2.4.1". Throws model::Error.
model::Environment read_environment(const std::vector<std::string>& settings);

/// Adds a warning for each setting that should be a version and has no number in it.
void warn_of_settings(const model::Environment& environment, std::vector<model::Problem>& warnings);

/// The record's own edges, other records' edges to it, turned round, and the learned ones.
std::vector<model::Neighbour> neighbours_of(const Knowledge& knowledge, const std::string& id,
                                            model::Language language);

/// `hit` is null where a record is shown without a log. What the user says outweighs the log.
model::Match explain(const Knowledge& knowledge, const std::string& id, const model::Hit* hit,
                     model::Situation situation, const Circumstances& circumstances);

/// The same without the neighbours, which take longer than all the rest.
model::Match explain_alone(const Knowledge& knowledge, const std::string& id, const model::Hit* hit,
                           model::Situation situation, const Circumstances& circumstances);

}  // namespace errkb::engine
