#include "engine/summariser.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "intake/json_documents.hpp"
#include "summary/baseline.hpp"

namespace errkb::engine {
namespace {

using model::Json;
using model::say;

/// What a summary says of a record: its advice, less what only a whole log or a graph could fill.
Json description_of(const model::Advice& advice) {
  Json all = to_json(advice);
  Json json = model::roomy_object();
  for (const char* key : {"severity", "signature", "root_cause", "role", "general"}) {
    json[key] = all[key];
  }
  json["domain"] = advice.record->domain;
  for (const char* key : {"workarounds", "dead_ends", "verification_tier", "sources"}) {
    json[key] = std::move(all[key]);
  }
  return json;
}

/// For a record of a merged summary that this store does not have.
model::Advice bare_advice(const std::string& id, const summary::RecordCount& count) {
  auto record = std::make_shared<model::Record>();
  record->outline.id = id;
  record->outline.severity = count.severity;
  model::Advice advice;
  advice.record = std::move(record);
  advice.signature = count.signature;
  return advice;
}

}  // namespace

summary::SavedSummary load_summary(const intake::Source& source) {
  std::string file;
  try {
    if (!source.bytes) file = input::read_file(source.name);
  } catch (const model::Error& error) {
    throw model::Error(error.fault(), say("{}: {}", "{}：{}", source.name, error.summary()));
  }
  std::vector<Json> documents;
  std::vector<model::Problem> problems;
  intake::read_json_documents(
      source.name, source.bytes.value_or(file),
      [&](Json document, const intake::Place&) { documents.push_back(std::move(document)); },
      problems);
  if (problems.empty() && documents.size() != 1) {
    problems.push_back({say("expected one JSON object", "应为一个 JSON 对象"), source.name});
  }
  if (!problems.empty()) {
    problems.resize(1);  // A log given by mistake has one for every line.
    throw model::Error(model::Fault::argument, summary::not_a_summary(), std::move(problems));
  }
  return summary::read_summary(documents.front(), source.name);
}

Summariser::Summariser(const CompiledKnowledge& compiled, bool with_unknown)
    : compiled_(&compiled) {
  if (with_unknown) summary_.unknown.emplace();
}

summary::RecordCount& Summariser::count_of(std::uint32_t record) {
  shortcuts_.records.resize(compiled_->matcher.record_count());
  summary::RecordCount*& count = shortcuts_.records[record];
  if (count == nullptr) count = &summary_.records[compiled_->matcher.record(record).id];
  return *count;
}

void Summariser::take(const Log& log, const Harvest& harvest, LogCounts& counts) {
  summary_.totals.bytes += harvest.bytes;
  shortcuts_.counts.resize(compiled_->matcher.record_count());
  for (const Harvest::Mark& mark : harvest.marks) {
    summary_.count(count_of(mark.record), mark.time);
    ++shortcuts_.counts[mark.record];
  }
  for (const Harvest::Mark& mark : harvest.marks) {
    if (const auto count = std::exchange(shortcuts_.counts[mark.record], 0)) {
      counts[mark.record] += count;
    }
  }
  for (const model::Hit& hit : harvest.hits) count_of(hit.record).add_sample(hit);
  if (!summary_.unknown) return;
  const auto part = [&](model::Span span) {
    return std::string_view(harvest.texts).substr(span.begin, span.end - span.begin);
  };
  for (const Harvest::UnknownLine& line : harvest.unknown) {
    summary_.unknown->add_line(part(line.shape), log.name, line.line, line.time, part(line.text));
  }
}

void Summariser::end_log(const Log& log, const LogCounts& counts, std::uint64_t lines) {
  ++(log.is_skipped() ? summary_.totals.binary_files : summary_.totals.files);
  summary_.totals.lines += lines;
  for (const auto& [record, count] : counts) {
    ++count_of(record).file_count;
    count_of(record).add_file({log.name, count});
  }
}

void Summariser::conclude(model::Report& report, const Circumstances& circumstances, bool redact,
                          const summary::Summary* baseline) const {
  summary::Summary result = summary_;
  // A merge with one masked part is masked throughout, or its templates would not add up.
  if (redact || result.is_redacted) result.redact();
  const Knowledge& knowledge = compiled_->knowledge;
  Json json = to_json(result, [&](const std::string& id, const summary::RecordCount& count) {
    const model::Hit& sample = count.samples.at(0);
    model::Match& match = report.matches.emplace_back(
        knowledge.record(id) ? explain_alone(knowledge, id, &sample, {}, circumstances)
                             : model::Match{sample, 0, bare_advice(id, count), {}});
    match.count = count.count;
    return description_of(match.advice);
  });
  json["baseline"] = nullptr;
  if (baseline != nullptr) {
    // Masked on one side only, every template with a secret would seem new.
    summary::Summary before = *baseline;
    if (before.is_redacted || result.is_redacted) {
      before.redact();
      result.redact();
    }
    for (summary::Summary* side : {&before, &result}) {
      for (auto& [id, count] : side->records) {
        if (const auto record = knowledge.record(id)) {
          count.signature = record->signature.in(circumstances.language);
        }
      }
    }
    json["baseline"] = summary::changes_since(before, result);
  }
  report.summary = std::make_shared<const Json>(std::move(json));
}

}  // namespace errkb::engine
