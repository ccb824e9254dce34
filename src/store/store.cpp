#include "store/store.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "model/error.hpp"
#include "store/learned_tables.hpp"
#include "store/migrations.hpp"
#include "store/outcome_table.hpp"
#include "store/record_tables.hpp"
#include "store/seals.hpp"

namespace errkb::store {
namespace {

namespace fs = std::filesystem;
using model::Error;
using model::Fault;
using model::say;

void require_sound(const Connection& connection) {
  // Not quick_check, which misses an index that disagrees with its table.
  Statement findings = connection.prepare("PRAGMA integrity_check(1)");
  const std::string finding = findings.step() ? findings.text(0) : "";
  // A finding follows a line that names the database.
  if (finding != "ok") connection.fail_as_damaged({finding.substr(finding.find('\n') + 1), {}});
  require_seals_intact(connection);
}

/// SQLite syncs the store's own folder, but not the entries that lead to it. Not all file systems
/// can.
void sync_folder(const fs::path& folder) {
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  ::fsync(descriptor);
  ::close(descriptor);
}

void prepare_folder_of(const std::string& path) {
  std::error_code error;
  const fs::path folder = fs::absolute(path, error).parent_path();
  std::vector<fs::path> missing;
  for (fs::path above = folder; !error && !fs::exists(above, error); above = above.parent_path()) {
    missing.push_back(above);
  }
  if (!error) fs::create_directories(folder, error);
  // SQLite would try to read the file instead, and report that there is none.
  if (!error && ::faccessat(AT_FDCWD, folder.c_str(), W_OK, AT_EACCESS) != 0) {
    error.assign(errno, std::generic_category());
  }
  if (error) {
    throw Error(
        Fault::io,
        say("{}: the store cannot be created: {} (ERRKB_DB chooses another place)",
            "{}：无法创建存储文件：{}（可用 ERRKB_DB 指定其他位置）", path, error.message()));
  }
  for (const fs::path& made : missing) sync_folder(made.parent_path());
}

Connection open_checked(const std::string& path, Connection::Open open, unsigned lock_wait_ms) {
  Connection connection = Connection::to_file(path, open);
  if (lock_wait_ms != 0) connection.wait_for_locks(lock_wait_ms);
  require_ours(connection);
  return connection;
}

}  // namespace

std::shared_ptr<const Snapshot> Snapshot::over_image(std::string name, std::string_view image) {
  return std::make_shared<const Snapshot>(Connection::over_image(std::move(name), image));
}

std::shared_ptr<const Snapshot> Snapshot::of_documents(std::string name,
                                                       const std::vector<model::Json>& documents) {
  Connection connection = Connection::in_memory(std::move(name));
  migrate(connection);
  connection.execute("BEGIN");
  write_documents(connection, documents);
  connection.execute("COMMIT");
  return std::make_shared<const Snapshot>(std::move(connection));
}

std::string Snapshot::image() const {
  const std::scoped_lock lock(mutex_);
  return connection_.image();
}

std::vector<model::Outline> Snapshot::outlines() const {
  const std::scoped_lock lock(mutex_);
  return read_outlines(connection_);
}

std::vector<std::string> Snapshot::ids() const {
  const std::scoped_lock lock(mutex_);
  return read_ids(connection_);
}

std::vector<std::string> Snapshot::ids_with_edge_to(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  return read_ids_with_edge_to(connection_, id);
}

std::string Snapshot::text_digest() const {
  const std::scoped_lock lock(mutex_);
  return digest_texts(connection_);
}

std::vector<model::Outcome> Snapshot::outcomes(const std::string& record_id) const {
  const std::scoped_lock lock(mutex_);
  return read_outcomes(connection_, record_id);
}

model::OutcomeCounts Snapshot::outcome_counts(const std::string& record_id) const {
  const std::scoped_lock lock(mutex_);
  return count_outcomes(connection_, record_id);
}

std::vector<model::LearnedLog> Snapshot::learned_logs() const {
  const std::scoped_lock lock(mutex_);
  return read_learned_logs(connection_);
}

model::LearnedLog Snapshot::with_counts(model::LearnedLog log) const {
  const std::scoped_lock lock(mutex_);
  read_counts(connection_, log);
  return log;
}

std::vector<model::LearnedEdge> Snapshot::learned_edges(const std::string& record_id) const {
  const std::scoped_lock lock(mutex_);
  return read_learned_edges(connection_, record_id);
}

model::Json Snapshot::document(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  return read_document(connection_, id);
}

std::shared_ptr<const model::Record> Snapshot::record(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = records_.find(id); known != records_.end()) return known->second;
  const model::Json document = read_document(connection_, id);
  if (document.is_null()) return nullptr;
  return records_[id] = std::make_shared<const model::Record>(model::read_record(document));
}

StoreFile::StoreFile(std::string path, unsigned lock_wait_ms)
    : path_(std::move(path)), lock_wait_ms_(lock_wait_ms) {}

void StoreFile::require_store_or_nothing() const {
  if (exists()) open_checked(path_, Connection::Open::existing, lock_wait_ms_);
}

bool StoreFile::exists() const {
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (status.type() == fs::file_type::not_found) return false;
  if (error) throw Error(Fault::io, say("{}: {}", "{}：{}", path_, error.message()));
  if (!fs::is_regular_file(status)) {
    throw Error(Fault::store, say("{}: not an errkb store (it is not a regular file)",
                                  "{}：不是 errkb 的存储文件（不是普通文件）", path_));
  }
  return true;
}

std::shared_ptr<const Snapshot> StoreFile::snapshot() const {
  if (!exists()) return nullptr;
  Connection copy = open_checked(path_, Connection::Open::existing, lock_wait_ms_).copy();
  require_sound(copy);
  migrate(copy);
  return std::make_shared<const Snapshot>(std::move(copy));
}

void StoreFile::write(const std::function<void(const Connection&)>& change) const {
  if (path_.empty()) {
    throw Error(Fault::io, say("there is no place for the store: set ERRKB_DB or HOME",
                               "没有可用的存储位置：请设置 ERRKB_DB 或 HOME"));
  }
  if (!exists()) prepare_folder_of(path_);
  // Closing the connection undoes a transaction that an exception left open.
  const Connection connection = open_checked(path_, Connection::Open::create, lock_wait_ms_);
  // Deleting the journal is the commit, and only EXTRA syncs that. A spill would shut readers out
  // long before the commit. IMMEDIATE waits for other writers, where a later upgrade would fail.
  connection.execute("PRAGMA synchronous = EXTRA; PRAGMA cache_spill = OFF; BEGIN IMMEDIATE");
  require_sound(connection);
  migrate(connection);
  change(connection);
  seal_tables(connection);
  connection.commit();
}

StoreFile::Changes StoreFile::put(const std::vector<model::Json>& documents,
                                  const std::vector<model::Outcome>& outcomes,
                                  const std::vector<model::LearnedLog>& logs,
                                  EdgePicker pick) const {
  Changes changes;
  if (documents.empty() && outcomes.empty() && logs.empty()) return changes;
  write([&](const Connection& connection) {
    changes = {write_documents(connection, documents), merge_outcomes(connection, outcomes),
               merge_learned_logs(connection, logs, pick)};
  });
  return changes;
}

model::OutcomeCount StoreFile::add_outcome(const model::Outcome& outcome) const {
  model::OutcomeCount count;
  write([&](const Connection& connection) {
    merge_outcomes(connection, {outcome});
    count = count_outcomes(connection, outcome.record)[outcome.fix];
  });
  return count;
}

bool StoreFile::withdraw(const std::string& outcome_id) const {
  std::optional<model::Outcome> outcome;
  if (!exists()) return false;
  write([&](const Connection& connection) {
    outcome = find_outcome(connection, outcome_id);
    if (!outcome) return;
    outcome->withdrawn = true;
    merge_outcomes(connection, {*outcome});
  });
  return outcome.has_value();
}

bool StoreFile::remove(const std::string& id) const {
  bool removed = false;
  if (exists()) {
    write([&](const Connection& connection) { removed = delete_document(connection, id); });
  }
  return removed;
}

StoreFile::Learned StoreFile::learn(const std::vector<model::LearnedLog>& logs,
                                    EdgePicker pick) const {
  Learned learned;
  write([&](const Connection& connection) {
    learned = {merge_learned_logs(connection, logs, pick), read_learned_edges(connection, {})};
  });
  return learned;
}

std::size_t StoreFile::forget() const {
  std::size_t logs = 0;
  if (exists()) write([&](const Connection& connection) { logs = delete_learned(connection); });
  return logs;
}

}  // namespace errkb::store
