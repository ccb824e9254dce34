#include "render/result_reader.hpp"

#include <nlohmann/json.hpp>

#include "model/error.hpp"
#include "model/json_limits.hpp"

namespace errkb::render {
namespace {

using model::Json;
using model::say;

// A shape is a type's name, another shape's name, or a list of one shape for a list of such. In an
// object, "*" stands for every key, and "+" names a shape whose members it has too. Keys that are
// not listed may hold anything, so that the JSON of a later version still renders.
constexpr std::string_view shapes_json = R"({
  "line": {"file": "text", "line": "count", "time": "text", "text": "text", "span": ["count"],
           "captures": {"*": "text"}, "why": "text"},
  "fix": {"id": "text", "action": "text", "how": "text", "why_fails": "text", "risk": "text",
          "condition": "text", "how_to_tell": "text", "kind": "text", "success_rate": "rate",
          "fail_rate": "rate", "reports": "count", "interval": ["rate"], "evidence": ["line"]},
  "neighbour": {"id": "text", "signature": "text", "probability": "rate", "condition": "text",
                "distinction": "text", "learned": {"count": "count", "out_of": "count"}},
  "record": {"id": "text", "signature": "text", "root_cause": "text", "severity": "text",
             "workarounds": ["fix"], "dead_ends": ["fix"], "ruled_out": ["fix"], "tried": ["text"],
             "notes": ["text"], "sources": ["text"], "patterns": ["text"], "count": "count",
             "leads_to": ["neighbour"], "preceded_by": ["neighbour"],
             "frequently_confused_with": ["neighbour"]},
  "match": {"+": ["record", "line"]},
  "report": {"problems": [{"message": "text"}], "warnings": [{"message": "text"}]},
  "matches": {"+": ["report"], "matches": ["match"], "similar": ["neighbour"]},
  "group": {"+": ["line"], "id": "text", "count": "count", "ranks": ["integer"]},
  "verdict": {"+": ["report"], "terminal_state": "text", "sub_domain": "text", "recovery": "text",
              "summary": "text", "candidates": ["text"], "ranks": ["integer"], "nodes": ["text"],
              "gpus": ["text"], "ports": ["text"], "root": "match", "evidence": ["line"],
              "symptoms": ["group"], "other_errors": ["group"], "set_aside": ["group"],
              "decoded": [{"code": "text", "meaning": "text"}],
              "next_steps": [{"action": "text", "how": "text"}],
              "runbook": {"name": "text", "steps": [{"title": "text", "status": "text"}]},
              "read": {"files": "count", "ranks": "count", "nodes": "count"}},
  "finding": {"id": "text", "template": "text", "count": "count", "before": "count",
              "files": "count", "first": "text", "last": "text", "sample": "line",
              "top_files": [{"file": "text", "count": "count"}], "samples": ["line"],
              "workarounds": ["fix"]},
  "summary": {"+": ["report"], "files": "count", "bytes": "count", "lines": "count",
              "hits": "count", "binary_files": "count", "guessed_years": "count",
              "unknown_lines": "count", "unknown_ungrouped": "count", "unknown": ["finding"],
              "signatures": [{"+": ["finding", "record"], "timeline": {"*": "count"}}],
              "baseline": {"new": ["finding"], "growing": ["finding"], "gone": ["finding"]}}
})";

[[noreturn]] void refuse(const model::Text& cause) {
  throw model::Error(model::Fault::argument,
                     say("cannot render this JSON: {}", "无法呈现此 JSON：{}", cause));
}

void expect(bool holds, const std::string& place, const char* en, const char* zh) {
  if (!holds) refuse(say("`{}` should be {}", "`{}` 应为{}", place, say(en, zh)));
}

void check(const Json& value, const Json& shape, const std::string& place);

void check_named(const Json& value, const std::string& name, const std::string& place) {
  static const Json shapes = Json::parse(shapes_json);
  if (name == "text") {
    expect(value.is_string(), place, "a string", "字符串");
  } else if (name == "count") {
    expect(value.is_number_unsigned(), place, "a whole number, not negative", "非负整数");
  } else if (name == "integer") {
    expect(value.is_number_integer(), place, "a whole number", "整数");
  } else if (name == "rate") {
    expect(value.is_number() && value >= 0 && value <= 1, place, "a number from 0 to 1",
           " 0 到 1 之间的数");
  } else {
    check(value, shapes.at(name), place);
  }
}

void check_members(const Json& object, const Json& shape, const std::string& place) {
  expect(object.is_object(), place, "an object", "对象");
  for (const auto& [key, inner] : shape.items()) {
    if (key == "+") {
      for (const Json& included : inner) check(object, included, place);
    } else if (key == "*") {
      for (const Json& value : object) check(value, inner, place + ".*");
    } else if (const Json& value = model::member(object, key); !value.is_null()) {
      check(value, inner, fmt::format("{}.{}", place, key));
    }
  }
}

void check(const Json& value, const Json& shape, const std::string& place) {
  if (shape.is_string()) {
    check_named(value, shape, place);
  } else if (shape.is_array()) {
    expect(value.is_array(), place, "a list", "列表");
    for (std::size_t index = 0; index < value.size(); ++index) {
      check(value[index], shape.front(), fmt::format("{}[{}]", place, index));
    }
  } else {
    check_members(value, shape, place);
  }
}

Json parsed(std::string_view json) {
  if (const auto excess = model::excess_of_json(json)) refuse(*excess);
  try {
    return Json::parse(json);
  } catch (const Json::parse_error& error) {
    refuse(say("it is malformed at byte {}", "第 {} 个字节处格式有误", error.byte));
  } catch (const Json::out_of_range&) {
    refuse(say("a number in it is too large", "其中有数字过大"));
  }
}

}  // namespace

ResultKind kind_of(const Json& result) {
  const auto has = [&](const char* key) { return !model::member(result, key).is_null(); };
  if (has("terminal_state") && has("evidence")) return ResultKind::verdict;
  if (has("signatures") && has("lines")) return ResultKind::summary;
  if (has("matches") && has("similar")) return ResultKind::matches;
  if (has("workarounds") && has("text")) return ResultKind::match;
  if (has("workarounds") && has("ruled_out")) return ResultKind::record;
  refuse(
      say("it is not errkb's JSON of matches, a match, a verdict, a summary or a described record",
          "它不是 errkb 给出的匹配结果、诊断结论、摘要或记录说明"));
}

Json read_result(std::string_view json) {
  constexpr std::array shape_of_kind{"matches", "match", "record", "verdict", "summary"};
  Json result = parsed(json);
  check_named(result, shape_of_kind.at(static_cast<std::size_t>(kind_of(result))), "");
  return result;
}

}  // namespace errkb::render
