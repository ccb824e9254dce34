// Reads record files into valid documents, and lists everything that is wrong with the rest.
// Storing them is left to `store`.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "intake/json_documents.hpp"
#include "intake/source.hpp"
#include "model/outcome.hpp"
#include "model/succession.hpp"

namespace errkb::intake {

struct Batch {
  std::vector<model::Json> documents;  ///< The valid ones.
  std::vector<model::Outcome> outcomes;
  std::vector<model::LearnedLog> learned_logs;
  std::map<std::string, Place> places;  ///< By id.
  std::vector<model::Problem> problems;
  std::size_t invalid_count = 0;
};

Batch read_batch(const std::vector<Source>& sources);

}  // namespace errkb::intake
