// The tables of `learn`.
#pragma once

#include <vector>

#include "model/succession.hpp"
#include "store/sqlite.hpp"

namespace errkb::store {

using EdgePicker = std::vector<model::LearnedEdge> (*)(const model::Successions&);

/// In order of digest, without their counts.
std::vector<model::LearnedLog> read_learned_logs(const Connection& connection);
void read_counts(const Connection& connection, model::LearnedLog& log);
/// Returns how many were new. After any change, the edges are picked anew from the sums of all.
std::size_t merge_learned_logs(const Connection& connection,
                               const std::vector<model::LearnedLog>& logs, EdgePicker pick);

/// Those from or to a record. An empty `record_id` means all.
std::vector<model::LearnedEdge> read_learned_edges(const Connection& connection,
                                                   const std::string& record_id);

/// Returns how many logs had been learned.
std::size_t delete_learned(const Connection& connection);

}  // namespace errkb::store
