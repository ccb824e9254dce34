// The tables of `learn`.
#pragma once

#include <vector>

#include "model/succession.hpp"
#include "store/sqlite.hpp"

namespace errkb::store {

/// Without their counts.
std::vector<model::LearnedLog> read_learned_logs(const Connection& connection);
/// Returns how many were new.
std::size_t merge_learned_logs(const Connection& connection,
                               const std::vector<model::LearnedLog>& logs);
model::Successions sum_learned_logs(const Connection& connection);

/// Those from or to a record. An empty `record_id` means all.
std::vector<model::LearnedEdge> read_learned_edges(const Connection& connection,
                                                   const std::string& record_id);
void replace_learned_edges(const Connection& connection,
                           const std::vector<model::LearnedEdge>& edges);

/// Returns how many logs had been learned.
std::size_t delete_learned(const Connection& connection);

}  // namespace errkb::store
