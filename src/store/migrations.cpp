#include "store/migrations.hpp"

#include "generated/migration_files.hpp"
#include "model/error.hpp"

namespace errkb::store {
namespace {

using model::Error;
using model::Fault;
using model::say;

constexpr std::int64_t application_id = 0x45524b42;  // "ERKB"
constexpr auto current_version = static_cast<std::int64_t>(generated::migration_files.size());

// Offsets in SQLite's file header.
constexpr std::size_t user_version_offset = 60;
constexpr std::size_t application_id_offset = 68;

std::int64_t header_field(std::string_view header, std::size_t offset) {
  std::int64_t value = 0;
  for (const char byte : header.substr(offset, 4)) {
    value = (value * 256) + static_cast<unsigned char>(byte);
  }
  return value;
}

void require_readable(const Connection& connection, std::int64_t version) {
  if (version >= 0 && version <= current_version) return;
  throw Error(
      Fault::store,
      say("{}: the store is from a newer errkb (format {}; this one reads up to {}) and was "
          "left untouched; upgrade errkb",
          "{}：存储文件来自更新版本的 errkb（格式 {}；当前版本最高支持 {}），未做任何改动；请升级 "
          "errkb",
          connection.name(), version, current_version));
}

}  // namespace

void require_ours(const Connection& file) {
  std::string header = file.header();
  // A power cut in the first write can leave pages of zeros, which its journal undoes.
  if (!header.empty() && header.find_first_not_of('\0') == std::string::npos &&
      file.has_journal()) {
    file.execute("PRAGMA schema_version");
    header = file.header();
  }
  if (header.empty()) return;
  if (!header.starts_with("SQLite format 3")) {
    throw Error(Fault::store,
                say("{}: not an errkb store (it is no SQLite database, or its header is damaged); "
                    "it was left untouched",
                    "{}：不是 errkb 的存储文件（不是 SQLite 数据库，或文件头已损坏），未做任何改动",
                    file.name()));
  }
  if (header.size() < application_id_offset + 4) {
    file.fail_as_damaged(say("the file is cut short", "文件不完整"));
  }
  if (header_field(header, application_id_offset) != application_id) {
    throw Error(
        Fault::store,
        say("{}: not an errkb store but another program's SQLite database; it was left untouched",
            "{}：不是 errkb 的存储文件，而是其他程序的 SQLite 数据库，未做任何改动", file.name()));
  }
  require_readable(file, header_field(header, user_version_offset));
}

void migrate(const Connection& connection) {
  // Not from the header: another process may have got there before the lock was taken.
  const std::int64_t version = connection.integer("PRAGMA user_version");
  require_readable(connection, version);
  if (version == current_version) return;
  for (auto next = static_cast<std::size_t>(version); next < generated::migration_files.size();
       ++next) {
    connection.execute(std::string(generated::migration_files.at(next).text));
  }
  connection.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                 application_id, current_version));
}

}  // namespace errkb::store
