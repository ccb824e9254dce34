#include <algorithm>
#include <nlohmann/json.hpp>

#include "summary/summary_json.hpp"

namespace errkb::summary {
namespace {

using model::Json;

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

void add_period(Json& json, const Period& period) {
  json["first"] = or_null(to_text(period.first));
  json["last"] = or_null(to_text(period.last));
}

template <class Line>
Json sample_of(const Line& line) {
  return {{"file", or_null(line.file)},
          {"line", line.line},
          {"time", or_null(to_text(line.time))},
          {"text", line.text}};
}

Json counts_of(const std::string& id, const RecordCount& record, TimeUnit unit) {
  Json json = model::roomy_object();
  json["id"] = id;
  json["count"] = record.count;
  add_period(json, record.period);
  json["files"] = record.file_count;
  Json files = Json::array();
  for (const FileCount& file : record.files) {
    files.push_back({{"file", or_null(file.file)}, {"count", file.count}});
  }
  json["top_files"] = std::move(files);
  Json::object_t timeline;
  for (const auto& [bucket, count] : record.timeline.buckets()) {
    timeline.emplace_back(bucket_name(bucket, unit), count);  // Spares a search for each key.
  }
  json["timeline"] = std::move(timeline);
  Json& samples = json["samples"] = Json::array();
  for (const model::Hit& hit : record.samples) {
    Json& sample = samples.emplace_back(sample_of(hit));
    sample["span"] = {hit.span.begin, hit.span.end};
    Json& captures = sample["captures"] = Json::object();
    for (const auto& [name, value] : hit.captures) captures[name] = value;
  }
  return json;
}

Json counts_of(const char* key, std::string_view text, const ShapeCount& count) {
  Json json = {{key, text}, {"count", count.count}};
  add_period(json, count.period);
  json["sample"] = sample_of(count.sample);
  return json;
}

void add_unknown(Json& json, const std::optional<ShapeCounts>& unknown) {
  Json templates = Json::array();
  std::uint64_t lines = 0;
  for (const TemplateCount& group : unknown ? unknown->templates() : std::vector<TemplateCount>()) {
    Json& shapes = templates.emplace_back(counts_of("template", group.text, group.total))["shapes"];
    for (const auto& [shape, count] : group.shapes) {
      shapes.push_back(counts_of("shape", shape, *count));
    }
    lines += group.total.count;
  }
  json["unknown"] = std::move(templates);
  json["unknown_lines"] = unknown ? Json(lines + unknown->ungrouped()) : Json();
  json["unknown_ungrouped"] = unknown ? unknown->ungrouped() : 0;
}

}  // namespace

Json to_json(const Summary& summary, const Describe& describe) {
  std::vector<std::pair<const std::string*, const RecordCount*>> records;
  std::uint64_t hits = 0;
  Period period;
  for (const auto& [id, record] : summary.records) {
    records.emplace_back(&id, &record);
    hits += record.count;
    period.add(record.period);
  }
  std::ranges::stable_sort(records, std::greater(),
                           [](const auto& entry) { return entry.second->count; });
  const Totals& totals = summary.totals;
  Json json = model::roomy_object();
  json.update({{"format", format_version},
               {"files", totals.files},
               {"bytes", totals.bytes},
               {"lines", totals.lines},
               {"hits", hits},
               {"binary_files", totals.binary_files}});
  add_period(json, period);
  json["guessed_years"] = totals.guessed_years;
  json["timeline_unit"] = time_unit_names.at(static_cast<std::size_t>(summary.unit()));
  json["redacted"] = summary.is_redacted;
  Json signatures = Json::array();
  for (const auto& [id, record] : records) {
    Json& entry = signatures.emplace_back(counts_of(*id, *record, summary.unit()));
    Json description = describe(*id, *record);
    for (auto& [key, value] : description.get_ref<Json::object_t&>()) entry[key] = std::move(value);
  }
  json["signatures"] = std::move(signatures);
  add_unknown(json, summary.unknown);
  return json;
}

}  // namespace errkb::summary
