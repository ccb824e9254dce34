#include "store/seals.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "model/digest.hpp"

namespace errkb::store {
namespace {

/// The SQL that made each table, by its name.
std::map<std::string, std::string> table_definitions(const Connection& connection) {
  std::map<std::string, std::string> tables;
  Statement rows = connection.prepare(
      "SELECT name, sql FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND "
      "name NOT GLOB '*[^a-z0-9_]*'");
  while (rows.step()) tables[rows.text(0)] = rows.text(1);
  return tables;
}

/// Part of the stored format. It goes by values and not by pages, so a VACUUM leaves it the same.
std::string digest_of_table(const Connection& connection, const std::string& name,
                            const std::string& definition) {
  model::Digester digester;
  digester.add(definition);
  std::string bytes;
  for (Statement rows = connection.prepare("SELECT * FROM \"" + name + "\" NOT INDEXED");
       rows.step(); bytes.clear()) {
    rows.append_row(bytes);
    digester.add(bytes);
  }
  return digester.digest();
}

}  // namespace

void seal_tables(const Connection& connection) {
  Statement note = connection.prepare(
      "INSERT INTO seals VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET digest = excluded.digest");
  for (const auto& [name, definition] : table_definitions(connection)) {
    if (name == "seals") continue;
    note.bind(model::Json::array({name, digest_of_table(connection, name, definition)})).step();
  }
}

void require_seals_intact(const Connection& connection) {
  const auto tables = table_definitions(connection);
  if (!tables.contains("seals")) return;
  for (Statement seals = connection.prepare("SELECT name, digest FROM seals"); seals.step();) {
    const auto table = tables.find(seals.text(0));
    if (table == tables.end() ||
        digest_of_table(connection, table->first, table->second) != seals.text(1)) {
      connection.fail_as_damaged(
          model::say("the table \"{}\" is not as errkb wrote it", "表“{}”与 errkb 写入时不一致",
                     seals.text(0)),
          model::say(
              ". To save what is left, run `DELETE FROM seals` on a copy in the sqlite3 shell, and "
              "read through `errkb export --all --db COPY` before you import that",
              "。要挽救剩余内容，可在 sqlite3 中对副本执行 `DELETE FROM seals`，再用 `errkb export "
              "--all --db 副本` 导出，核对后导入"));
    }
  }
}

}  // namespace errkb::store
