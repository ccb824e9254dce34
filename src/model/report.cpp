#include "model/report.hpp"

#include <nlohmann/json.hpp>

namespace errkb::model {
namespace {

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// The keys that say where in the log something was read; all null for what the user gave.
void add_place(Json& json, const Hit* hit) {
  json["file"] = hit != nullptr && !hit->file.empty() ? Json(hit->file) : Json();
  json["line"] = hit != nullptr ? Json(hit->line) : Json();
  json["text"] = hit != nullptr ? Json(hit->text) : Json();
}

enum class List : std::uint8_t { workarounds, dead_ends, ruled_out };

Json to_json(const AdvisedFix& fix, List list) {
  Json json = {{"id", fix.id}, {"action", fix.action}};
  if (list != List::ruled_out) {
    json[list == List::dead_ends ? "why_fails" : "how"] = fix.detail;
    json.update(to_json(fix.rate, list == List::dead_ends));
    json["sources"] = fix.sources;
    json["applies"] = fix.applies == Truth::yes ? Json(true) : Json();
    json["how_to_tell"] = fix.how_to_tell;
  }
  if (list == List::workarounds) {
    json["kind"] = name_of(fix.kind);
    json["risk"] = fix.risk;
  }
  json["condition"] = fix.condition;
  Json& evidence = json["evidence"] = Json::array();
  for (const Evidence& item : fix.evidence) {
    evidence.push_back({{"why", item.finding}});
    add_place(evidence.back(), item.hit.get());
  }
  return json;
}

Json to_json(const std::vector<AdvisedFix>& fixes, List list) {
  Json json = Json::array();
  for (const AdvisedFix& fix : fixes) json.push_back(to_json(fix, list));
  return json;
}

Json to_json(const Environment& environment) {
  Json json = Json::object();
  for (const auto& [component, setting] : environment) {
    if (!setting.value.empty()) {
      add_place(json[component] = {{"value", setting.value}}, setting.source.get());
    }
  }
  return json;
}

}  // namespace

Json to_json(const Rate& rate, bool of_dead_end) {
  return {{of_dead_end ? "fail_rate" : "success_rate", rate.value},
          {"basis", rate.reports == 0 ? "estimate" : "reported"},
          {"reports", rate.reports},
          {"interval", rate.reports == 0 ? Json() : Json::array({rate.low, rate.high})}};
}

Json to_json(const std::vector<SearchResult>& results) {
  Json list = Json::array();
  for (const SearchResult& result : results) {
    list.push_back({{"id", result.id}, {"signature", result.signature}, {"score", result.score}});
  }
  return list;
}

Json to_json(const Advice& advice) {
  const Record& record = *advice.record;
  Json json = roomy_object();
  json["id"] = record.outline.id;
  json["signature"] = advice.signature;
  json["root_cause"] = advice.root_cause;
  json["severity"] = name_of(record.outline.severity);
  json["role"] = name_of(record.outline.role);
  json["general"] = record.outline.general;
  json["workarounds"] = to_json(advice.workarounds, List::workarounds);
  json["dead_ends"] = to_json(advice.dead_ends, List::dead_ends);
  json["ruled_out"] = to_json(advice.ruled_out, List::ruled_out);
  json["tried"] = advice.tried;
  json["outside_versions"] = advice.outside_versions;
  json["notes"] = advice.notes;
  for (const Relation relation : all_relations) json[name_of(relation)] = Json::array();
  for (const Neighbour& neighbour : advice.neighbours) {
    json[name_of(neighbour.relation)].push_back(
        {{"id", neighbour.id},
         {"signature", or_null(neighbour.signature)},
         {"probability", or_null(neighbour.probability)},
         {"learned", neighbour.learned ? counts_of(*neighbour.learned) : Json()},
         {"condition", neighbour.condition},
         {"distinction", neighbour.distinction}});
  }
  json["verification_tier"] = record.verification_tier;
  json["sources"] = record.sources;
  return json;
}

Json to_json(const std::vector<Match>& matches) {
  Json list = Json::array();
  for (const Match& match : matches) {
    Json json = to_json(match.advice);
    json.update(Json::parse(json_line(match.hit, match.advice.record->outline)));
    json["count"] = match.count;
    json["environment"] = to_json(match.environment);
    list.push_back(std::move(json));
  }
  return list;
}

Json to_json(const Report& report) {
  Json json = roomy_object();
  if (report.summary) {
    json.update(*report.summary);
  } else if (report.verdict) {
    Json matches = to_json(report.matches);
    if (!matches.empty() && matches[0]["line"] == 0) matches[0]["line"] = nullptr;
    json = to_json(*report.verdict, matches.empty() ? Json() : std::move(matches[0]));
  } else {
    json["matches"] = to_json(report.matches);
    json["similar"] = to_json(report.similar);
  }
  json["problems"] = to_json(report.problems, report.language);
  json["warnings"] = to_json(report.warnings, report.language);
  json["partial"] = report.partial;
  return json;
}

}  // namespace errkb::model
