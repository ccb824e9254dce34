#include "model/succession.hpp"

#include <nlohmann/json.hpp>

namespace errkb::model {

Json to_json(const Successions& counts) {
  Json runs = Json::array();
  for (const auto& [key, run] : counts.runs) {
    runs.push_back(Json::array({get<0>(key), get<1>(key), run.count, run.lines_ahead}));
  }
  Json pairs = Json::array();
  for (const auto& [key, pair] : counts.pairs) {
    pairs.push_back(Json::array({get<0>(key), get<1>(key), get<2>(key), pair.after, pair.before}));
  }
  return {{"lines", counts.lines}, {"runs", std::move(runs)}, {"pairs", std::move(pairs)}};
}

bool add_json(Successions& total, const Json& counts) {
  try {
    total.lines += counts.at("lines").get<std::uint64_t>();
    for (const Json& row : counts.at("runs")) {
      Successions::Runs& runs = total.runs[{row.at(0), row.at(1)}];
      runs.count += row.at(2).get<std::uint64_t>();
      runs.lines_ahead += row.at(3).get<std::uint64_t>();
    }
    for (const Json& row : counts.at("pairs")) {
      Successions::Pair& pair = total.pairs[{row.at(0), row.at(1), row.at(2)}];
      pair.after += row.at(3).get<std::uint64_t>();
      pair.before += row.at(4).get<std::uint64_t>();
    }
    return true;
  } catch (const Json::exception&) {
    return false;
  }
}

Json counts_of(const LearnedEdge& edge) {
  return {{"count", edge.count}, {"out_of", edge.out_of}, {"within_lines", edge.window}};
}

}  // namespace errkb::model
