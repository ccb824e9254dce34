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

Json to_json(const LearnedLog& log) {
  Json json{
      {"learned_log", log.digest}, {"head", log.head}, {"bytes", log.bytes}, {"counts", nullptr}};
  if (log.is_outgrown) return json;
  Json runs = Json::array();
  for (const auto& [key, run] : log.counts.runs) {
    runs.push_back({{"record", get<0>(key)},
                    {"within_lines", get<1>(key)},
                    {"count", run.count},
                    {"lines_ahead", run.lines_ahead}});
  }
  Json pairs = Json::array();
  for (const auto& [key, pair] : log.counts.pairs) {
    pairs.push_back({{"from", get<0>(key)},
                     {"to", get<1>(key)},
                     {"within_lines", get<2>(key)},
                     {"after", pair.after},
                     {"before", pair.before}});
  }
  json["counts"] = {
      {"lines", log.counts.lines}, {"runs", std::move(runs)}, {"pairs", std::move(pairs)}};
  return json;
}

LearnedLog read_learned_log(const Json& document) {
  const auto count = [](const Json& object, const char* key) {
    return object.at(key).get<std::uint64_t>();
  };
  const Json& counts = member(document, "counts");
  LearnedLog log{.digest = string_member(document, "learned_log"),
                 .head = string_member(document, "head"),
                 .bytes = count(document, "bytes"),
                 .is_outgrown = counts.is_null()};
  if (log.is_outgrown) return log;
  log.counts.lines = count(counts, "lines");
  for (const Json& run : counts.at("runs")) {
    log.counts.runs[{string_member(run, "record"), run.at("within_lines").get<unsigned>()}] = {
        count(run, "count"), count(run, "lines_ahead")};
  }
  for (const Json& pair : counts.at("pairs")) {
    log.counts.pairs[{string_member(pair, "from"), string_member(pair, "to"),
                      pair.at("within_lines").get<unsigned>()}] = {count(pair, "after"),
                                                                   count(pair, "before")};
  }
  return log;
}

Json counts_of(const LearnedEdge& edge) {
  return {{"count", edge.count}, {"out_of", edge.out_of}, {"within_lines", edge.window}};
}

}  // namespace errkb::model
