#include "render/summary_rows.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "render/csv.hpp"
#include "render/phrases.hpp"

namespace errkb::render {
namespace {

using model::Json;
using model::member;
using model::string_member;

/// Calls `take` with each row, and "new", "growing", "gone" or "".
template <class Take>
void for_each_row(const Json& summary, const Take& take) {
  const auto subject_of = [](const Json& row) {
    return std::pair(string_member(row, "id"), string_member(row, "template"));
  };
  const Json& baseline = member(summary, "baseline");
  std::map<std::pair<std::string, std::string>, std::string> changes;
  for (const char* kind : {"new", "growing"}) {
    for (const Json& change : member(baseline, kind)) changes[subject_of(change)] = kind;
  }
  for (const char* list : {"signatures", "unknown"}) {
    for (const Json& row : member(summary, list)) take(row, changes[subject_of(row)]);
  }
  for (const Json& row : member(baseline, "gone")) take(row, "gone");
}

}  // namespace

std::string summary_lines(const Json& summary) {
  std::string lines;
  for_each_row(summary, [&](Json row, const std::string& change) {
    row["change"] = change.empty() ? Json() : Json(change);
    lines += model::dump(row) + '\n';
  });
  return lines;
}

std::string summary_csv(const Json& summary, model::Language language) {
  std::string csv = csv_header({"id", "severity", "count", "first", "last", "files", "signature",
                                "first_fix", "file", "line", "text", "change"},
                               language);
  const auto number = [](const Json& object, const char* key) {
    return member(object, key).is_null() ? "" : member(object, key).dump();
  };
  for_each_row(summary, [&](const Json& row, const std::string& change) {
    const Json& samples = member(row, "samples");
    const Json& sample = samples.empty() ? member(row, "sample") : samples.front();
    append_csv_row(
        csv, {string_member(row, "id"), string_member(row, "severity"), number(row, "count"),
              string_member(row, "first"), string_member(row, "last"), number(row, "files"),
              string_member(row, row.contains("id") ? "signature" : "template"), first_fix_of(row),
              string_member(sample, "file"), number(sample, "line"), string_member(sample, "text"),
              change});
  });
  return csv;
}

}  // namespace errkb::render
