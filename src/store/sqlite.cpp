#include "store/sqlite.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <limits>

#include <nlohmann/json.hpp>
#include <system_error>

#include "model/error.hpp"

namespace errkb::store {
namespace {

using model::Error;
using model::Fault;
using model::say;

constexpr unsigned default_lock_wait_ms = 30'000;
constexpr int header_bytes = 100;

}  // namespace

Connection::Connection(std::string name, const std::string& location, int flags)
    : name_(std::move(name)), handle_(nullptr, sqlite3_close_v2) {
  sqlite3* handle = nullptr;
  const int status =
      sqlite3_open_v2(location.c_str(), &handle, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(handle);
  require(status);
  wait_for_locks(default_lock_wait_ms);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_FKEY, 1, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
}

Connection Connection::to_file(const std::string& path, Open open) {
  // Even a reader opens for writing: only then can SQLite undo the half-written commit of a process
  // that was killed. "./" keeps a name such as ":memory:" or "file:x" an ordinary file name.
  return {path, path.starts_with('/') ? path : "./" + path,
          SQLITE_OPEN_READWRITE | (open == Open::create ? SQLITE_OPEN_CREATE : 0)};
}

void Connection::wait_for_locks(unsigned wait_ms) {
  lock_wait_ms_ = static_cast<int>(std::min<unsigned>(wait_ms, std::numeric_limits<int>::max()));
  sqlite3_busy_timeout(handle_.get(), lock_wait_ms_);
}

Connection Connection::in_memory(std::string name) {
  return {std::move(name), ":memory:", SQLITE_OPEN_READWRITE};
}

Connection Connection::over_image(std::string name, std::string_view image) {
  Connection connection = in_memory(std::move(name));
  const auto size = static_cast<sqlite3_int64>(image.size());
  auto* bytes = reinterpret_cast<unsigned char*>(const_cast<char*>(image.data()));
  connection.require(sqlite3_deserialize(connection.handle_.get(), "main", bytes, size, size,
                                         SQLITE_DESERIALIZE_READONLY));
  return connection;
}

void Connection::execute(const std::string& sql) const {
  require(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

Statement Connection::prepare(const std::string& sql) const {
  sqlite3_stmt* statement = nullptr;
  require(sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &statement, nullptr));
  return {*this, statement};
}

std::int64_t Connection::integer(const std::string& sql) const {
  Statement statement = prepare(sql);
  return statement.step() ? statement.integer(0) : 0;
}

std::int64_t Connection::changes() const { return sqlite3_changes(handle_.get()); }

std::string Connection::header() const {
  // Through SQLite's own descriptor: closing another would drop this process's locks on the file.
  sqlite3_file* file = nullptr;
  require(sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_FILE_POINTER,
                               static_cast<void*>(&file)));
  sqlite3_int64 size = 0;
  require(file->pMethods->xFileSize(file, &size));
  std::string bytes(static_cast<std::size_t>(std::min<sqlite3_int64>(size, header_bytes)), '\0');
  if (!bytes.empty()) {
    require(file->pMethods->xRead(file, bytes.data(), static_cast<int>(bytes.size()), 0));
  }
  return bytes;
}

std::string Connection::image() const {
  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> bytes(
      sqlite3_serialize(handle_.get(), "main", &size, 0), sqlite3_free);
  if (!bytes) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(bytes.get()), static_cast<std::size_t>(size)};
}

Connection Connection::copy() const {
  Connection target = in_memory(name_);
  target.execute(fmt::format("PRAGMA page_size = {}", integer("PRAGMA page_size")));
  sqlite3_backup* backup = sqlite3_backup_init(target.handle_.get(), "main", handle_.get(), "main");
  if (backup == nullptr) throw std::bad_alloc();
  const int status = sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  require(status);
  return target;
}

void Connection::fail_as_damaged(std::string_view detail) const {
  throw Error(Fault::store,
              say("{}: the store is damaged ({}) and was left untouched; restore it from a backup, "
                  "or move it away and import again",
                  "{}：存储文件已损坏（{}），未做任何改动；请从备份恢复，或将其移走后重新导入",
                  name_, detail));
}

void Connection::require(int status) const {
  const int primary = status & 0xff;
  if (primary == SQLITE_OK || primary == SQLITE_ROW || primary == SQLITE_DONE) return;
  std::string cause = sqlite3_errcode(handle_.get()) == primary ? sqlite3_errmsg(handle_.get())
                                                                : sqlite3_errstr(status);
  switch (primary) {
    case SQLITE_NOMEM: throw std::bad_alloc();
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
      throw Error(Fault::busy,
                  say("{}: another process has kept the store locked for {:g} s",
                      "{}：存储文件被另一个进程锁定已达 {:g} 秒", name_, lock_wait_ms_ / 1000.0));
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR:  // The SQL is fixed, so a table or column must be missing.
      fail_as_damaged(cause);
    default:
      if (const int number = sqlite3_system_errno(handle_.get()); number != 0) {
        cause += " (" + std::generic_category().message(number) + ")";
      }
      throw Error(Fault::io, say("{}: {}", "{}：{}", name_, cause));
  }
}

Statement::Statement(const Connection& connection, sqlite3_stmt* handle)
    : connection_(&connection), handle_(handle, sqlite3_finalize) {}

Statement& Statement::bind(const model::Json& values) {
  sqlite3_stmt* statement = handle_.get();
  sqlite3_reset(statement);
  int index = 0;
  for (const model::Json& value : values) {
    ++index;
    if (value.is_string()) {
      const auto& text = value.get_ref<const std::string&>();
      connection_->require(sqlite3_bind_text64(statement, index, text.data(), text.size(),
                                               SQLITE_TRANSIENT, SQLITE_UTF8));
    } else if (value.is_number_float()) {
      connection_->require(sqlite3_bind_double(statement, index, value.get<double>()));
    } else if (value.is_boolean() || value.is_number()) {
      connection_->require(sqlite3_bind_int64(
          statement, index,
          value.is_number() ? value.get<std::int64_t>() : std::int64_t{value == true}));
    } else {
      connection_->require(sqlite3_bind_null(statement, index));
    }
  }
  return *this;
}

Statement& Statement::bind_text(const std::string& value) {
  return bind(model::Json::array({value}));
}

bool Statement::step() {
  const int status = sqlite3_step(handle_.get());
  connection_->require(status);
  return status == SQLITE_ROW;
}

int Statement::columns() const { return sqlite3_column_count(handle_.get()); }

model::Json Statement::value(int column) const {
  switch (sqlite3_column_type(handle_.get(), column)) {
    case SQLITE_NULL: return nullptr;
    case SQLITE_INTEGER: return integer(column);
    case SQLITE_FLOAT: return sqlite3_column_double(handle_.get(), column);
    default: return text(column);
  }
}

std::string Statement::text(int column) const {
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(handle_.get(), column));
  if (bytes == nullptr) return {};
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

std::int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(handle_.get(), column);
}

}  // namespace errkb::store
