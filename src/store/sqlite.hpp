// SQLite behind owning types, with its failures as errors that name the store.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "model/json.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace errkb::store {

class Statement;

class Connection {
 public:
  enum class Open : std::uint8_t { existing, create };

  static Connection to_file(const std::string& path, Open open);
  /// `name` is what errors call it.
  static Connection in_memory(std::string name);
  /// Read-only, over bytes that outlive the connection.
  static Connection over_image(std::string name, std::string_view image);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] sqlite3* handle() const { return handle_.get(); }
  void wait_for_locks(unsigned wait_ms);
  void execute(const std::string& sql) const;
  void commit() const;
  [[nodiscard]] Statement prepare(const std::string& sql) const;
  [[nodiscard]] std::int64_t integer(const std::string& sql) const;
  [[nodiscard]] std::int64_t changes() const;

  /// The file's first bytes, read without a lock, a journal or any other effect on the file.
  [[nodiscard]] std::string header() const;
  /// Whether a write is under way, or was interrupted.
  [[nodiscard]] bool has_journal() const;
  [[nodiscard]] std::string image() const;
  /// One consistent state of the database, in memory.
  [[nodiscard]] Connection copy() const;

  /// Throws model::Error for any status but success.
  void require(int status) const;
  [[noreturn]] void fail_as_damaged(const model::Text& detail,
                                    const model::Text& salvage = {}) const;
  [[noreturn]] void fail_on_broken_row() const;

 private:
  Connection(std::string name, const std::string& location, int flags);
  [[nodiscard]] model::Text io_cause(int status, const std::string& sqlites_words) const;

  std::string name_;
  int lock_wait_ms_ = 0;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

/// The connection must stay where it is while the statement lives.
class Statement {
 public:
  Statement(const Connection& connection, sqlite3_stmt* handle);

  /// Starts the statement afresh with these parameters: nulls, booleans, numbers and strings.
  Statement& bind(const model::Json& values);
  Statement& bind_text(const std::string& value);
  /// Whether there is another row.
  bool step();

  [[nodiscard]] int columns() const;
  [[nodiscard]] model::Json value(int column) const;
  /// Appends each cell's type and exact value, in a form that never changes.
  void append_row(std::string& bytes) const;
  /// "" for NULL.
  [[nodiscard]] std::string text(int column) const;
  [[nodiscard]] std::int64_t integer(int column) const;

 private:
  const Connection* connection_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

}  // namespace errkb::store
