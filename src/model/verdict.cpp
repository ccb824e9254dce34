#include "model/verdict.hpp"

#include <nlohmann/json.hpp>

namespace errkb::model {
namespace {

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json or_null(std::uint64_t line) { return line == 0 ? Json() : Json(line); }

Json to_json(const Citation& citation) {
  return {{"file", or_null(citation.file)},
          {"line", or_null(citation.line)},
          {"text", citation.text},
          {"span", {citation.span.begin, citation.span.end}},
          {"why", citation.why}};
}

Json to_json(const ErrorGroup& group) {
  Json json = {{"id", or_null(group.id)}, {"count", group.count}, {"ranks", group.ranks}};
  json.update(to_json(group.first));
  return json;
}

Json to_json(const Decoded& decoded) {
  return {{"table", decoded.table},
          {"code", decoded.code},
          {"name", decoded.name},
          {"class", decoded.kind},
          {"meaning", decoded.meaning}};
}

Json to_json(const Step& step) { return {{"action", step.action}, {"how", step.how}}; }

Json to_json(const RunbookMark& mark) {
  return {{"id", mark.id}, {"title", mark.title}, {"status", mark.status}};
}

template <class Item>
Json list_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(to_json(item));
  return list;
}

Json unknown_root(const Hit& hit) {
  Json json = {{"id", nullptr},    {"signature", nullptr},      {"root_cause", nullptr},
               {"general", false}, {"file", or_null(hit.file)}, {"line", or_null(hit.line)},
               {"text", hit.text}};
  json["captures"] = Json::object();
  for (const auto& [name, value] : hit.captures) json["captures"][name] = value;
  json["workarounds"] = Json::array();
  json["dead_ends"] = Json::array();
  return json;
}

}  // namespace

Json to_json(const Verdict& verdict, Json match) {
  Json json = Json::object();
  json["terminal_state"] = verdict.terminal_state;
  json["sub_domain"] = or_null(verdict.sub_domain);
  json["candidates"] = verdict.candidates;
  json["ranks"] = verdict.ranks;
  json["nodes"] = verdict.nodes;
  json["gpus"] = verdict.gpus;
  json["ports"] = verdict.ports;
  json["recovery"] = or_null(verdict.recovery);
  json["summary"] = verdict.summary;
  json["rule"] = or_null(verdict.rule);
  json["root"] = match.is_null() && verdict.root ? unknown_root(*verdict.root) : std::move(match);
  json["decoded"] = list_of(verdict.decoded);
  json["symptoms"] = list_of(verdict.symptoms);
  json["other_errors"] = list_of(verdict.other_errors);
  json["set_aside"] = list_of(verdict.set_aside);
  json["evidence"] = list_of(verdict.evidence);
  json["next_steps"] = list_of(verdict.next_steps);
  json["runbook"] = verdict.runbook.empty() ? Json()
                                            : Json{{"name", verdict.runbook},
                                                   {"steps", list_of(verdict.runbook_steps)}};
  json["read"] = {
      {"files", verdict.file_count}, {"ranks", verdict.rank_count}, {"nodes", verdict.node_count}};
  return json;
}

}  // namespace errkb::model
