#include "store/learned_tables.hpp"

#include <nlohmann/json.hpp>

namespace errkb::store {

using model::Json;

std::vector<model::LearnedLog> read_learned_logs(const Connection& connection) {
  std::vector<model::LearnedLog> logs;
  Statement rows = connection.prepare("SELECT digest, head, bytes FROM learned_logs");
  while (rows.step()) {
    logs.push_back({rows.text(0), rows.text(1), static_cast<std::uint64_t>(rows.integer(2))});
  }
  return logs;
}

std::size_t merge_learned_logs(const Connection& connection,
                               const std::vector<model::LearnedLog>& logs) {
  Statement insert = connection.prepare("INSERT OR IGNORE INTO learned_logs VALUES (?, ?, ?, ?)");
  Statement outgrow = connection.prepare("UPDATE learned_logs SET counts = NULL WHERE digest = ?");
  std::size_t added = 0;
  for (const model::LearnedLog& log : logs) {
    insert.bind(Json::array({log.digest, log.head, log.bytes, model::dump(to_json(log.counts))}))
        .step();
    if (connection.changes() == 0) continue;
    ++added;
    for (const std::string& digest : log.earlier_states) outgrow.bind_text(digest).step();
  }
  return added;
}

model::Successions sum_learned_logs(const Connection& connection) {
  model::Successions total;
  Statement rows = connection.prepare("SELECT counts FROM learned_logs WHERE counts IS NOT NULL");
  while (rows.step()) {
    if (!add_json(total, Json::parse(rows.text(0), nullptr, false))) {
      connection.fail_as_damaged("a row holds broken JSON");
    }
  }
  return total;
}

std::vector<model::LearnedEdge> read_learned_edges(const Connection& connection,
                                                   const std::string& record_id) {
  Statement rows = connection.prepare(
      "SELECT source, target, count, out_of, within_lines FROM learned_edges WHERE out_of > 0 AND "
      "? IN ('', source, target) ORDER BY source, target");
  std::vector<model::LearnedEdge> edges;
  for (rows.bind_text(record_id); rows.step();) {
    edges.push_back({rows.text(0), rows.text(1), static_cast<std::uint64_t>(rows.integer(2)),
                     static_cast<std::uint64_t>(rows.integer(3)),
                     static_cast<unsigned>(rows.integer(4))});
  }
  return edges;
}

void replace_learned_edges(const Connection& connection,
                           const std::vector<model::LearnedEdge>& edges) {
  connection.execute("DELETE FROM learned_edges");
  Statement insert = connection.prepare("INSERT INTO learned_edges VALUES (?, ?, ?, ?, ?)");
  for (const model::LearnedEdge& edge : edges) {
    insert.bind(Json::array({edge.source, edge.target, edge.count, edge.out_of, edge.window}))
        .step();
  }
}

std::size_t delete_learned(const Connection& connection) {
  connection.execute("DELETE FROM learned_edges; DELETE FROM learned_logs");
  return static_cast<std::size_t>(connection.changes());
}

}  // namespace errkb::store
