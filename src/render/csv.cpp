#include "render/csv.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/ascii.hpp"
#include "render/html.hpp"
#include "render/visible.hpp"

namespace errkb::render {
namespace {

using model::Json;
using model::member;
using model::string_member;

bool starts_like_formula(std::string_view text) {
  text = model::trimmed(text, " \t\"");
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"=", "+", "-", "@", "＝", "＋", "－", "＠"},
      [&](std::string_view sign) { return text.starts_with(sign); });
}

void append_cell(std::string& csv, std::string_view raw) {
  // Excel keeps no more than 32,767 characters in a cell, and spills the rest into new ones.
  constexpr std::size_t longest_cell = 32'000;
  std::string text = clip_end(visible(raw), longest_cell);
  if (starts_like_formula(text) || text.starts_with('\t')) text.insert(0, 1, '\'');
  if (text.find_first_of("\",; \t\n") == std::string::npos) {
    csv += text;
    return;
  }
  csv += '"';
  for (const char byte : text) csv.append(byte == '"' ? 2 : 1, byte);
  csv += '"';
}

/// "new", "growing" or "".
std::string change_of(const Json& summary, const char* key, const Json& row) {
  for (const char* kind : {"new", "growing"}) {
    for (const Json& change : member(member(summary, "baseline"), kind)) {
      if (member(change, key) == member(row, key)) return kind;
    }
  }
  return {};
}

}  // namespace

void append_csv_row(std::string& csv, std::initializer_list<std::string_view> cells) {
  bool is_first = true;
  for (const std::string_view cell : cells) {
    if (!std::exchange(is_first, false)) csv += ',';
    append_cell(csv, cell);
  }
  csv += "\r\n";
}

std::string csv_header(std::initializer_list<std::string_view> columns, model::Language language) {
  std::string csv = language == model::Language::chinese ? "\ufeff" : "";
  append_csv_row(csv, columns);
  return csv;
}

std::string summary_csv(const Json& summary, model::Language language) {
  std::string csv = csv_header({"id", "severity", "count", "first", "last", "files", "signature",
                                "first_fix", "file", "line", "text", "change"},
                               language);
  const auto number = [](const Json& object, const char* key) {
    return member(object, key).is_null() ? "" : member(object, key).dump();
  };
  const auto add = [&](const Json& row, const char* key, const Json& sample) {
    const bool is_known = row.contains("id");
    append_csv_row(
        csv, {string_member(row, "id"), string_member(row, "severity"), number(row, "count"),
              string_member(row, "first"), string_member(row, "last"), number(row, "file_count"),
              string_member(row, is_known ? "signature" : "template"),
              string_member(member(row, "first_fix"), "action"), string_member(sample, "file"),
              number(sample, "line"), string_member(sample, "text"), change_of(summary, key, row)});
  };
  for (const Json& row : member(summary, "signatures")) {
    const Json& samples = member(row, "samples");
    add(row, "id", samples.empty() ? samples : samples.front());
  }
  for (const Json& row : member(summary, "unknown")) add(row, "template", member(row, "sample"));
  for (const Json& row : member(member(summary, "baseline"), "gone")) {
    append_csv_row(csv, {string_member(row, "id"), "", "0", "", "", "",
                         string_member(row, row.contains("id") ? "signature" : "template"), "", "",
                         "", "", "gone"});
  }
  return csv;
}

}  // namespace errkb::render
