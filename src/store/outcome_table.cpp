#include "store/outcome_table.hpp"

#include <nlohmann/json.hpp>

#include "model/error.hpp"

namespace errkb::store {
namespace {

using model::Json;
using model::Outcome;

std::vector<Outcome> select(const Connection& connection, const std::string& where,
                            const std::string& parameter) {
  Statement rows = connection.prepare(
      "SELECT id, record_id, fix_id, worked, time, environment, withdrawn FROM outcomes WHERE " +
      where + " ORDER BY time, rowid");
  std::vector<Outcome> outcomes;
  for (rows.bind_text(parameter); rows.step();) {
    const Json environment = Json::parse(rows.text(5), nullptr, false);
    if (!environment.is_object()) connection.fail_on_broken_row();
    outcomes.push_back({rows.text(0), rows.text(1), rows.text(2), rows.integer(3) != 0,
                        rows.text(4), environment.get<std::map<std::string, std::string>>(),
                        rows.integer(6) != 0});
  }
  return outcomes;
}

}  // namespace

std::optional<Outcome> find_outcome(const Connection& connection, const std::string& id) {
  std::vector<Outcome> found = select(connection, "id = ?", id);
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<Outcome> read_outcomes(const Connection& connection, const std::string& record_id) {
  return select(connection, "? IN ('', record_id)", record_id);
}

std::size_t merge_outcomes(const Connection& connection, const std::vector<Outcome>& outcomes) {
  Statement insert = connection.prepare(
      "INSERT INTO outcomes (id, record_id, fix_id, worked, time, environment, withdrawn) VALUES "
      "(?, ?, ?, ?, ?, ?, ?) "
      "ON CONFLICT (id) DO UPDATE SET withdrawn = 1 WHERE excluded.withdrawn > withdrawn");
  std::size_t added = 0;
  std::vector<model::Problem> clashes;
  for (const Outcome& outcome : outcomes) {
    if (std::optional<Outcome> known = find_outcome(connection, outcome.id)) {
      known->withdrawn = outcome.withdrawn;
      if (*known != outcome) {
        clashes.push_back({.message = model::say("a different outcome has the same id",
                                                 "另一条不同的结果使用了相同的 id"),
                           .record = outcome.id,
                           .field = "outcome"});
      }
    } else {
      ++added;
    }
    insert
        .bind(Json::array({outcome.id, outcome.record, outcome.fix, outcome.worked, outcome.time,
                           model::dump(outcome.environment), outcome.withdrawn}))
        .step();
  }
  if (!clashes.empty()) {
    throw model::Error(model::Fault::record, model::say("nothing was imported", "未导入任何记录"),
                       clashes);
  }
  return added;
}

model::OutcomeCounts count_outcomes(const Connection& connection, const std::string& record_id) {
  Statement rows = connection.prepare(
      "SELECT fix_id, sum(worked), sum(NOT worked) FROM outcomes WHERE record_id = ? AND NOT "
      "withdrawn GROUP BY fix_id");
  model::OutcomeCounts counts;
  for (rows.bind_text(record_id); rows.step();) {
    counts[rows.text(0)] = {static_cast<std::uint64_t>(rows.integer(1)),
                            static_cast<std::uint64_t>(rows.integer(2))};
  }
  return counts;
}

}  // namespace errkb::store
