#include "store/sqlite.hpp"

#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <filesystem>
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

void append_word(std::string& bytes, std::uint64_t word) {
  static_assert(std::endian::native == std::endian::little);
  const auto raw = std::bit_cast<std::array<char, sizeof word>>(word);
  bytes.append(raw.data(), raw.size());
}

/// Whether this process may write all that a rollback changes: the file, its journal and folder.
bool may_roll_back(sqlite3* handle) {
  const char* path = sqlite3_db_filename(handle, "main");
  const std::string folder = std::filesystem::path(path).parent_path();
  return std::ranges::all_of(
      std::array{path, sqlite3_filename_journal(path), folder.c_str()},
      [](const char* name) { return ::faccessat(AT_FDCWD, name, W_OK, AT_EACCESS) == 0; });
}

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
  execute("PRAGMA temp_store = MEMORY");  // So that a full or read-only /tmp does not matter.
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

void Connection::commit() const {
  const int status = sqlite3_exec(handle_.get(), "COMMIT", nullptr, nullptr, nullptr);
  // Not all file systems can sync a folder. The commit stands, and a retry would count twice.
  if (sqlite3_extended_errcode(handle_.get()) != SQLITE_IOERR_DIR_FSYNC) require(status);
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
  if (bytes.empty()) return bytes;
  const int status = file->pMethods->xRead(file, bytes.data(), static_cast<int>(bytes.size()), 0);
  // Another process has just undone the first write.
  if (status == SQLITE_IOERR_SHORT_READ) return {};
  require(status);
  return bytes;
}

bool Connection::has_journal() const {
  const char* path = sqlite3_db_filename(handle_.get(), "main");
  std::error_code ignored;
  return path != nullptr && *path != '\0' &&
         std::filesystem::exists(sqlite3_filename_journal(path), ignored);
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
  // Locks the file first: a backup would give the cause of a failure to its target alone.
  execute("BEGIN; PRAGMA schema_version");
  target.execute(fmt::format("PRAGMA page_size = {}", integer("PRAGMA page_size")));
  sqlite3_backup* backup = sqlite3_backup_init(target.handle_.get(), "main", handle_.get(), "main");
  if (backup == nullptr) throw std::bad_alloc();
  const int status = sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  require(status);
  execute("COMMIT");
  return target;
}

void Connection::fail_as_damaged(const model::Text& detail, const model::Text& salvage) const {
  throw Error(Fault::store,
              say("{}: the store is damaged ({}) and was left untouched; restore it from a backup, "
                  "or move it away and import again{}",
                  "{}：存储文件已损坏（{}），未做任何改动；请从备份恢复，或将其移走后重新导入{}",
                  name_, detail, salvage));
}

void Connection::fail_on_broken_row() const {
  fail_as_damaged(say("a row cannot be read", "有一行数据无法读取"));
}

void Connection::require(int status) const {
  const int primary = status & 0xff;
  if (primary == SQLITE_OK || primary == SQLITE_ROW || primary == SQLITE_DONE) return;
  const bool is_last = sqlite3_errcode(handle_.get()) == primary;
  const std::string cause = is_last ? sqlite3_errmsg(handle_.get()) : sqlite3_errstr(status);
  switch (primary) {
    case SQLITE_NOMEM: throw std::bad_alloc();
    case SQLITE_BUSY:  // SQLite takes ENOLCK, as from NFS without its lock service, for this too.
    case SQLITE_LOCKED:
      throw Error(
          Fault::busy,
          say("{}: the store stayed locked for {:g} s: another process holds it, or locks "
              "do not work on its file system",
              "{}：存储文件被锁定已达 {:g} 秒：另一个进程正占用它，或所在文件系统的锁不可用", name_,
              lock_wait_ms_ / 1000.0));
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR:  // The SQL is fixed, so a table or column must be missing.
      fail_as_damaged({cause, {}});
    default:
      throw Error(Fault::io,
                  say("{}: {}", "{}：{}", name_,
                      io_cause(is_last ? sqlite3_extended_errcode(handle_.get()) : status, cause)));
  }
}

model::Text Connection::io_cause(int status, const std::string& sqlites_words) const {
  // A failing disk gives the last two as well.
  const bool may_be_refusal = status == SQLITE_READONLY_ROLLBACK || status == SQLITE_IOERR_DELETE ||
                              status == SQLITE_CANTOPEN;
  if (may_be_refusal && has_journal() && !may_roll_back(handle_.get())) {
    return say(
        "a write was interrupted, and cannot be undone without write access to the store and its "
        "folder; run errkb once with that access, and do not delete the -journal file",
        "有一次写入被中断，撤销它需要对存储文件及其目录有写权限；请以该权限运行一次 errkb，"
        "不要删除 -journal 文件");
  }
  if (status == SQLITE_FULL) {
    return say("the disk is full; nothing was changed", "磁盘已满，未做任何改动");
  }
  if (status == SQLITE_READONLY || status == SQLITE_READONLY_DIRECTORY) {
    return say(
        "the store or its folder is read-only; nothing was changed (ERRKB_DB chooses another "
        "store)",
        "存储文件或其目录是只读的，未做任何改动（可用 ERRKB_DB 指定其他存储）");
  }
  if (status == SQLITE_IOERR_LOCK || status == SQLITE_IOERR_RDLOCK ||
      status == SQLITE_IOERR_CHECKRESERVEDLOCK) {
    return say("its file system cannot lock files; set ERRKB_DB to a store on another",
               "所在文件系统不支持文件锁；请把 ERRKB_DB 设到其他文件系统上");
  }
  int number = sqlite3_system_errno(handle_.get());
  // A failed commit leaves its errno with the file alone.
  if (number == 0 && sqlite3_db_filename(handle_.get(), "main") != nullptr) {
    sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_LAST_ERRNO, &number);
  }
  const std::string detail =
      number == 0 ? "" : " (" + std::generic_category().message(number) + ")";
  if (status != SQLITE_IOERR_WRITE) return {sqlites_words + detail, {}};
  return say("a write failed{}, as under a quota or a limit on file size; nothing was changed",
             "写入失败{}，可能是配额或文件大小受限；未做任何改动", detail);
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

void Statement::append_row(std::string& bytes) const {
  for (int column = 0, count = columns(); column < count; ++column) {
    // Unprotected, which is the same as protected on a connection without a mutex.
    sqlite3_value* cell = sqlite3_column_value(handle_.get(), column);
    const int type = sqlite3_value_type(cell);
    bytes += static_cast<char>(type);
    if (type == SQLITE_INTEGER) {
      append_word(bytes, static_cast<std::uint64_t>(sqlite3_value_int64(cell)));
    } else if (type == SQLITE_FLOAT) {
      append_word(bytes, std::bit_cast<std::uint64_t>(sqlite3_value_double(cell)));
    } else if (type != SQLITE_NULL) {
      const auto* content = static_cast<const char*>(sqlite3_value_blob(cell));
      const auto size = static_cast<std::size_t>(sqlite3_value_bytes(cell));
      append_word(bytes, size);
      if (size > 0) bytes.append(content, size);
    }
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
