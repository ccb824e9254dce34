#include "store/learned_tables.hpp"

#include <nlohmann/json.hpp>

namespace errkb::store {
namespace {

using model::Json;

void add_stored_counts(const Connection& connection, const std::string& stored,
                       model::Successions& total) {
  if (!add_json(total, Json::parse(stored, nullptr, false))) connection.fail_on_broken_row();
}

void pick_edges_anew(const Connection& connection, EdgePicker pick) {
  model::Successions total;
  Statement rows = connection.prepare("SELECT counts FROM learned_logs WHERE counts IS NOT NULL");
  while (rows.step()) add_stored_counts(connection, rows.text(0), total);
  connection.execute("DELETE FROM learned_edges");
  Statement insert = connection.prepare("INSERT INTO learned_edges VALUES (?, ?, ?, ?, ?)");
  for (const model::LearnedEdge& edge : pick(total)) {
    insert.bind(Json::array({edge.source, edge.target, edge.count, edge.out_of, edge.window}))
        .step();
  }
}

}  // namespace

std::vector<model::LearnedLog> read_learned_logs(const Connection& connection) {
  std::vector<model::LearnedLog> logs;
  Statement rows =
      connection.prepare("SELECT digest, head, bytes FROM learned_logs ORDER BY digest");
  while (rows.step()) {
    logs.push_back({rows.text(0), rows.text(1), static_cast<std::uint64_t>(rows.integer(2))});
  }
  return logs;
}

void read_counts(const Connection& connection, model::LearnedLog& log) {
  Statement row =
      connection.prepare("SELECT counts FROM learned_logs WHERE digest = ? AND counts IS NOT NULL");
  log.is_outgrown = !row.bind_text(log.digest).step();
  if (!log.is_outgrown) add_stored_counts(connection, row.text(0), log.counts);
}

std::size_t merge_learned_logs(const Connection& connection,
                               const std::vector<model::LearnedLog>& logs, EdgePicker pick) {
  Statement insert = connection.prepare("INSERT OR IGNORE INTO learned_logs VALUES (?, ?, ?, ?)");
  Statement outgrow = connection.prepare(
      "UPDATE learned_logs SET counts = NULL WHERE digest = ? AND counts IS NOT NULL");
  std::int64_t added = 0;
  std::int64_t outgrown = 0;
  for (const model::LearnedLog& log : logs) {
    insert.bind(Json::array({log.digest, log.head, log.bytes, model::dump(to_json(log.counts))}))
        .step();
    added += connection.changes();
    // Also for a known log: a shorter copy may have been learned since.
    std::vector<std::string> replaced = log.earlier_states;
    if (log.is_outgrown) replaced.push_back(log.digest);
    for (const std::string& digest : replaced) {
      outgrow.bind_text(digest).step();
      outgrown += connection.changes();
    }
  }
  if (added + outgrown > 0) pick_edges_anew(connection, pick);
  return static_cast<std::size_t>(added);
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

std::size_t delete_learned(const Connection& connection) {
  connection.execute("DELETE FROM learned_edges; DELETE FROM learned_logs");
  return static_cast<std::size_t>(connection.changes());
}

}  // namespace errkb::store
