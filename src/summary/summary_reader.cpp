#include <algorithm>
#include <nlohmann/json.hpp>

#include "summary/summary_json.hpp"

namespace errkb::summary {
namespace {

using model::Json;
using model::say;

/// A value of the document that knows its place, to name it where it is wrong.
class Field {
 public:
  Field(const Json& value, std::string path, const std::string& file)
      : value_(&value), path_(std::move(path)), file_(&file) {}

  Field operator[](const std::string& key) const {
    return {model::member(*value_, key), path_.empty() ? key : path_ + "." + key, *file_};
  }

  [[nodiscard]] bool is_null() const { return value_->is_null(); }
  [[nodiscard]] bool is_true() const { return *value_ == true; }

  [[nodiscard]] std::uint64_t number() const {
    // Sums of these cannot overflow, and JavaScript reads them whole.
    constexpr std::uint64_t largest = std::uint64_t{1} << 53U;
    if (!value_->is_number_unsigned() || *value_ > largest) expected(say("a count", "计数"));
    return *value_;
  }

  /// "" for null.
  [[nodiscard]] std::string text() const {
    if (!is_null() && !value_->is_string()) expected(say("text", "文本"));
    return is_null() ? "" : value_->get<std::string>();
  }

  [[nodiscard]] model::LogTime time(const std::string& written) const {
    const model::LogTime read = model::time_from_text(written);
    if (!read.is_known()) expected(say("a time", "时间"));
    return read;
  }
  [[nodiscard]] model::LogTime time() const { return is_null() ? model::LogTime() : time(text()); }

  [[nodiscard]] std::vector<Field> items() const {
    if (!value_->is_array()) expected(say("a list", "列表"));
    std::vector<Field> fields;
    for (const Json& item : *value_) {
      fields.emplace_back(item, fmt::format("{}[{}]", path_, fields.size()), *file_);
    }
    return fields;
  }

  [[nodiscard]] std::vector<std::pair<std::string, Field>> members() const {
    if (!value_->is_object()) expected(say("an object", "对象"));
    std::vector<std::pair<std::string, Field>> fields;
    for (const auto& [key, value] : value_->items()) {
      fields.emplace_back(key, Field(value, path_ + "." + key, *file_));
    }
    return fields;
  }

  [[noreturn]] void expected(const model::Text& what) const {
    throw model::Error(
        model::Fault::argument, not_a_summary(),
        {{.message = say("expected {}", "应为{}", what), .file = *file_, .field = path_}});
  }

 private:
  const Json* value_;
  std::string path_;
  const std::string* file_;
};

Period period_in(const Field& field) { return {field["first"].time(), field["last"].time()}; }

SampleLine line_in(const Field& field) {
  return {field["file"].text(), field["line"].number(), field["time"].time(), field["text"].text()};
}

model::Hit sample_in(const Field& field) {
  SampleLine line = line_in(field);
  model::Hit hit;
  hit.file = std::move(line.file);
  hit.line = line.line;
  hit.time = line.time;
  hit.text = std::move(line.text);
  const std::vector<Field> span = field["span"].items();
  if (span.size() != 2 || span[0].number() > span[1].number() ||
      span[1].number() > hit.text.size()) {
    field["span"].expected(say("a range within the text", "文本内的一个范围"));
  }
  hit.span = {span[0].number(), span[1].number()};
  for (const auto& [name, value] : field["captures"].members()) {
    hit.captures.emplace_back(name, value.text());
  }
  return hit;
}

void add_record(Summary& summary, const Field& field) {
  const auto [entry, is_first] = summary.records.try_emplace(field["id"].text());
  if (!is_first || entry->first.empty()) field["id"].expected(say("a new id", "不重复的 id"));
  RecordCount& record = entry->second;
  record.count = field["count"].number();
  record.period = period_in(field);
  record.file_count = field["files"].number();
  record.signature = field["signature"].text();
  record.severity = model::severity_named(field["severity"].text());
  for (const Field& file : field["top_files"].items()) {
    record.add_file({file["file"].text(), file["count"].number()});
  }
  for (const Field& sample : field["samples"].items()) record.add_sample(sample_in(sample));
  if (record.samples.empty()) field["samples"].expected(say("a sample", "样例"));
  for (const auto& [bucket, count] : field["timeline"].members()) {
    summary.add_to_timeline(record, count.time(bucket).seconds, count.number());
  }
}

ShapeCounts unknown_in(const Field& document) {
  ShapeCounts unknown;
  unknown.add_ungrouped(document["unknown_ungrouped"].number());
  for (const Field& group : document["unknown"].items()) {
    for (const Field& shape : group["shapes"].items()) {
      unknown.add(shape["shape"].text(),
                  {shape["count"].number(), period_in(shape), line_in(shape["sample"])});
    }
  }
  return unknown;
}

std::vector<model::Problem> problems_in(const Field& list) {
  std::vector<model::Problem> problems;
  for (const Field& item : list.items()) {
    problems.push_back({{item["cause"].text(), {}},
                        item["file"].text(),
                        item["line"].is_null() ? 0 : item["line"].number(),
                        item["record"].text()});
  }
  return problems;
}

}  // namespace

SavedSummary read_summary(const Json& document, const std::string& file) {
  const Field root(document, "", file);
  if (root["format"].number() != format_version) {
    root["format"].expected(say("{}; a higher one is from a newer errkb",
                                " {}；更高的值来自更新版本的 errkb", format_version));
  }
  SavedSummary saved{
      {}, problems_in(root["problems"]), problems_in(root["warnings"]), root["partial"].is_true()};
  Summary& summary = saved.summary;
  summary.totals = {root["files"].number(), root["bytes"].number(), root["lines"].number(),
                    root["binary_files"].number(), root["guessed_years"].number()};
  summary.is_redacted = root["redacted"].is_true();
  const auto* unit = std::ranges::find(time_unit_names, root["timeline_unit"].text());
  if (unit == time_unit_names.end()) root["timeline_unit"].expected(say("a unit", "时间单位"));
  summary.coarsen_to(static_cast<TimeUnit>(unit - time_unit_names.begin()));
  for (const Field& record : root["signatures"].items()) add_record(summary, record);
  if (!root["unknown_lines"].is_null()) summary.unknown = unknown_in(root);
  return saved;
}

}  // namespace errkb::summary
