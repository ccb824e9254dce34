// Keeps records, outcomes and what was learned in SQLite. All SQL is in this layer; what a valid
// record is, is decided before it.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "model/outcome.hpp"
#include "model/record.hpp"
#include "model/succession.hpp"
#include "store/learned_tables.hpp"
#include "store/sqlite.hpp"

namespace errkb::store {

/// One unchanging state of a store, in memory. Safe to share between threads.
class Snapshot {
 public:
  explicit Snapshot(Connection connection) : connection_(std::move(connection)) {}

  /// Over bytes from image() that outlive the snapshot.
  static std::shared_ptr<const Snapshot> over_image(std::string name, std::string_view image);
  static std::shared_ptr<const Snapshot> of_documents(std::string name,
                                                      const std::vector<model::Json>& documents);

  [[nodiscard]] std::string image() const;
  /// In order of id.
  [[nodiscard]] std::vector<model::Outline> outlines() const;
  [[nodiscard]] std::vector<std::string> ids() const;
  [[nodiscard]] std::vector<std::string> ids_with_edge_to(const std::string& id) const;
  /// Changes whenever a record's words do.
  [[nodiscard]] std::string text_digest() const;
  /// The record as it was imported, or null.
  [[nodiscard]] model::Json document(const std::string& id) const;
  /// Null where there is no such record.
  [[nodiscard]] std::shared_ptr<const model::Record> record(const std::string& id) const;

  /// Oldest first, withdrawn ones too. An empty `record_id` means all.
  [[nodiscard]] std::vector<model::Outcome> outcomes(const std::string& record_id) const;
  [[nodiscard]] model::OutcomeCounts outcome_counts(const std::string& record_id) const;

  /// In order of digest, without their counts.
  [[nodiscard]] std::vector<model::LearnedLog> learned_logs() const;
  /// One of those, completed.
  [[nodiscard]] model::LearnedLog with_counts(model::LearnedLog log) const;
  /// Those from or to a record. An empty `record_id` means all.
  [[nodiscard]] std::vector<model::LearnedEdge> learned_edges(const std::string& record_id) const;

 private:
  Connection connection_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<const model::Record>> records_;
};

/// The user's store. It holds no connection between calls, so threads and forked processes share
/// it. Each write is one transaction, on disk when it returns.
class StoreFile {
 public:
  StoreFile(std::string path, unsigned lock_wait_ms);

  /// Throws model::Error if the path holds something other than a store. It need not exist.
  void require_store_or_nothing() const;
  [[nodiscard]] const std::string& path() const { return path_; }
  /// Null where there is no store yet. Never writes: an older format is migrated in memory.
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() const;

  struct Changes {
    std::size_t records_replaced = 0;
    std::size_t outcomes_added = 0;
    std::size_t logs_added = 0;
  };

  /// Adds all or none.
  [[nodiscard]] Changes put(const std::vector<model::Json>& documents,
                            const std::vector<model::Outcome>& outcomes,
                            const std::vector<model::LearnedLog>& logs, EdgePicker pick) const;
  /// Returns the fix's count with this outcome.
  [[nodiscard]] model::OutcomeCount add_outcome(const model::Outcome& outcome) const;
  /// Whether there is such an outcome.
  [[nodiscard]] bool withdraw(const std::string& outcome_id) const;
  /// Whether there was such a record.
  [[nodiscard]] bool remove(const std::string& id) const;

  struct Learned {
    std::size_t logs_added = 0;
    std::vector<model::LearnedEdge> edges;  ///< All that the store now has.
  };

  [[nodiscard]] Learned learn(const std::vector<model::LearnedLog>& logs, EdgePicker pick) const;
  /// Returns how many logs had been learned.
  [[nodiscard]] std::size_t forget() const;

 private:
  [[nodiscard]] bool exists() const;
  void write(const std::function<void(const Connection&)>& change) const;

  std::string path_;
  unsigned lock_wait_ms_;  // 0 for the default.
};

}  // namespace errkb::store
