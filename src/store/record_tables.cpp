#include "store/record_tables.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "model/digest.hpp"

namespace errkb::store {
namespace {

using model::Json;
using Names = std::vector<std::string>;

/// Columns are named after the keys that they hold.
const Names& record_columns() {
  static const Names columns{
      "id",           "signature", "signature_zh", "domain",     "category",          "severity",
      "role",         "general",   "sub_domain",   "error_code", "verification_tier", "root_cause",
      "root_cause_zh"};
  return columns;
}

struct ItemTable {
  std::string name;
  std::string parent;  ///< The object that holds the lists; empty for the record itself.
  Names lists;
  Names columns;  ///< A bare string goes into the first.
};

const std::vector<ItemTable>& item_tables() {
  static const std::vector<ItemTable> tables{
      {"patterns", "", {"regex", "patterns", "aliases"}, {"text"}},
      {"versions",
       "",
       {"versions"},
       {"version", "introduced", "deprecated", "removed", "behavior_change", "status"}},
      {"fixes",
       "",
       {"workarounds", "dead_ends"},
       {"id", "action", "action_zh", "how", "how_zh", "why_fails", "why_fails_zh", "success_rate",
        "fail_rate", "kind", "risk", "risk_zh", "condition", "condition_zh"}},
      {"edges",
       "transition_graph",
       {"leads_to", "preceded_by", "frequently_confused_with"},
       {"error_id", "probability", "condition", "condition_zh", "distinction", "distinction_zh"}},
  };
  return tables;
}

/// Whether the column gives this value back as it was. Others stay in `rest` as well.
bool survives_in(const std::string& column, const Json& value) {
  if (column == "general") return false;
  return column.ends_with("_rate") || column == "probability" ? value.is_number_float()
                                                              : value.is_string();
}

/// Appends the values for the columns, and then `rest`.
void append_cells(Json item, const Names& columns, Json& row) {
  for (const std::string& column : columns) {
    if (item.is_string()) {
      row.push_back(column == columns.front() ? item : Json());
      continue;
    }
    row.push_back(model::member(item, column));
    if (survives_in(column, row.back())) item[column] = nullptr;
  }
  row.push_back(item.is_string() ? Json() : Json(item.dump()));
}

Json read_cells(const Connection& connection, const Statement& row, const Names& columns) {
  const std::string rest = row.text(static_cast<int>(columns.size()));
  if (rest.empty()) return row.value(0);
  Json item = Json::parse(rest, nullptr, false);
  if (!item.is_object()) connection.fail_on_broken_row();
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const auto place = item.find(columns[index]);
    if (place != item.end() && place->is_null()) *place = row.value(static_cast<int>(index));
  }
  return item;
}

Json* find_list(Json& document, const ItemTable& table, const std::string& list) {
  if (!table.parent.empty() && !document.contains(table.parent)) return nullptr;
  Json& holder = table.parent.empty() ? document : document[table.parent];
  return holder.contains(list) ? &holder[list] : nullptr;
}

Statement prepare_insert(const Connection& connection, const std::string& table, Names keys,
                         const Names& columns) {
  keys.insert(keys.end(), columns.begin(), columns.end());
  return connection.prepare(fmt::format("INSERT INTO {} ({}, rest) VALUES ({}, ?)", table,
                                        fmt::join(keys, ", "),
                                        fmt::join(Names(keys.size(), "?"), ", ")));
}

/// Takes a table's items out of the document, as rows.
void take_item_rows(Json& document, const ItemTable& table, std::vector<Json>& rows) {
  for (const std::string& list : table.lists) {
    Json* items = find_list(document, table, list);
    if (items == nullptr || items->is_null()) continue;
    int position = 0;
    for (Json& item : *items) {  // `regex`, a string, iterates as its one item.
      rows.push_back(Json::array({model::member(document, "id"), list, position++}));
      append_cells(std::move(item), table.columns, rows.back());
    }
    *items = items->is_array() ? Json::array() : Json();
  }
}

std::vector<std::string> first_column(Statement& rows) {
  std::vector<std::string> texts;
  while (rows.step()) texts.push_back(rows.text(0));
  return texts;
}

}  // namespace

bool delete_document(const Connection& connection, const std::string& id) {
  connection.prepare("DELETE FROM records WHERE id = ?").bind_text(id).step();
  return connection.changes() > 0;
}

std::size_t write_documents(const Connection& connection, const std::vector<Json>& documents) {
  const std::vector<ItemTable>& tables = item_tables();
  Statement insert_record = prepare_insert(connection, "records", {}, record_columns());
  std::vector<Statement> insert_item;
  insert_item.reserve(tables.size());
  for (const ItemTable& table : tables) {
    insert_item.push_back(
        prepare_insert(connection, table.name, {"record_id", "list", "position"}, table.columns));
  }
  std::size_t replaced = 0;
  for (Json document : documents) {
    replaced += delete_document(connection, model::string_member(document, "id")) ? 1 : 0;
    std::vector<std::vector<Json>> item_rows(tables.size());
    for (std::size_t index = 0; index < tables.size(); ++index) {
      take_item_rows(document, tables[index], item_rows[index]);
    }
    Json record_row = Json::array();
    append_cells(std::move(document), record_columns(), record_row);
    insert_record.bind(record_row).step();
    for (std::size_t index = 0; index < tables.size(); ++index) {
      for (const Json& row : item_rows[index]) insert_item[index].bind(row).step();
    }
  }
  return replaced;
}

Json read_document(const Connection& connection, const std::string& id) {
  Statement record = connection.prepare(
      fmt::format("SELECT {}, rest FROM records WHERE id = ?", fmt::join(record_columns(), ", ")));
  if (!record.bind_text(id).step()) return nullptr;
  Json document = read_cells(connection, record, record_columns());
  for (const ItemTable& table : item_tables()) {
    Statement items = connection.prepare(
        fmt::format("SELECT {}, rest, list FROM {} WHERE record_id = ? ORDER BY list, position",
                    fmt::join(table.columns, ", "), table.name));
    for (items.bind_text(id); items.step();) {
      Json* list =
          find_list(document, table, items.text(static_cast<int>(table.columns.size()) + 1));
      if (list == nullptr) connection.fail_on_broken_row();
      if (list->is_array()) {
        list->push_back(read_cells(connection, items, table.columns));
      } else {
        *list = read_cells(connection, items, table.columns);
      }
    }
  }
  return document;
}

std::vector<model::Outline> read_outlines(const Connection& connection) {
  std::vector<model::Outline> outlines;
  Statement records = connection.prepare(
      "SELECT id, severity, role, general, error_code, signature, signature_zh FROM records ORDER "
      "BY id");
  Statement patterns = connection.prepare(
      "SELECT record_id, list, text FROM patterns ORDER BY record_id, list, position");
  bool has_pattern = patterns.step();
  while (records.step()) {
    model::Outline outline{.id = records.text(0),
                           .severity = model::severity_named(records.text(1)),
                           .role = model::role_named(records.text(2)),
                           .general = records.integer(3) != 0,
                           .error_code = records.text(4),
                           .patterns = {},
                           .wordings = {records.text(5), records.text(6)}};
    for (; has_pattern && patterns.text(0) <= outline.id; has_pattern = patterns.step()) {
      if (patterns.text(0) != outline.id) continue;
      const std::string list = patterns.text(1);
      auto& texts = list == "aliases" ? outline.wordings : outline.patterns;
      texts.insert(list == "regex" ? texts.begin() : texts.end(), patterns.text(2));
    }
    std::erase(outline.wordings, "");
    outlines.push_back(std::move(outline));
  }
  return outlines;
}

std::vector<std::string> read_ids(const Connection& connection) {
  Statement rows = connection.prepare("SELECT id FROM records ORDER BY id");
  return first_column(rows);
}

std::vector<std::string> read_ids_with_edge_to(const Connection& connection,
                                               const std::string& id) {
  Statement rows = connection.prepare(
      "SELECT DISTINCT record_id FROM edges JOIN records ON id = record_id WHERE error_id = ? "
      "ORDER BY 1");
  return first_column(rows.bind_text(id));
}

std::string digest_texts(const Connection& connection) {
  std::string texts;
  for (const std::string table : {"records", "patterns", "fixes"}) {
    for (Statement rows = connection.prepare("SELECT * FROM " + table + " ORDER BY rowid");
         rows.step();) {
      for (int column = 0; column < rows.columns(); ++column) {
        texts.append(rows.text(column)).push_back('\0');
      }
    }
  }
  return model::digest(texts);
}

}  // namespace errkb::store
