// Valijson finds the fields at fault. Its own messages do not say what was expected there, so that
// is worded here from the schema.
#include "intake/schema_check.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "generated/schema_files.hpp"

namespace errkb::intake {
namespace {

using model::Json;
using model::member;
using model::say;
using model::Text;
using Path = std::vector<std::string>;

constexpr std::size_t max_quoted_bytes = 60;

struct LoadedSchema {
  explicit LoadedSchema(std::string_view text) : json(Json::parse(text)) {
    const nlohmann::json unordered(json);
    valijson::SchemaParser().populateSchema(valijson::adapters::NlohmannJsonAdapter(unordered),
                                            compiled);
  }
  Json json;
  valijson::Schema compiled;
};

const LoadedSchema& load(Schema schema) {
  if (schema == Schema::rule) {
    static const LoadedSchema rule(generated::schema_files[2].text);
    return rule;
  }
  if (schema == Schema::learned_log) {
    static const LoadedSchema learned_log(generated::schema_files[3].text);
    return learned_log;
  }
  static const LoadedSchema record(generated::schema_files[0].text);
  static const LoadedSchema outcome(generated::schema_files[1].text);
  return schema == Schema::record ? record : outcome;
}

Text type_in_words(const Json& rule, const std::string& type) {
  const Json& least = member(rule, type == "string" ? "minLength" : "minimum");
  const Json& most = member(rule, type == "string" ? "maxLength" : "maximum");
  if (type == "string") {
    if (!most.is_null()) {
      return say("a string of {} to {} characters", "长度为 {} 到 {} 的字符串", least.dump(),
                 most.dump());
    }
    return least.is_null() ? say("a string", "字符串")
                           : say("a string that is not empty", "非空字符串");
  }
  if (type == "number" && least.is_null()) return say("a number", "数字");
  if (type == "number") {
    return say("a number from {} to {}", "{} 到 {} 之间的数", least.dump(), most.dump());
  }
  if (type == "integer") {
    return least.is_null() ? say("a whole number", "整数")
                           : say("a whole number from {} up", "不小于 {} 的整数", least.dump());
  }
  if (type == "boolean") return say("true or false", "true 或 false");
  return type == "array" ? say("a list", "列表") : say("an object", "对象");
}

Text expectation(const Json& rule) {
  const bool is_enum = rule.contains("enum");
  Text all;
  for (const Json& choice : member(rule, is_enum ? "enum" : "type")) {
    if (choice.is_null() || choice == "null") continue;
    const Text one =
        is_enum ? Text{choice.dump(), {}} : type_in_words(rule, choice.get<std::string>());
    all = all.empty() ? one : say("{} or {}", "{}或{}", all, one);
  }
  return all;
}

Text found_in_words(const Json& value) {
  if (value.is_structured()) return type_in_words(Json::object(), value.type_name());
  const std::string quoted = model::dump(value);
  return quoted.size() <= max_quoted_bytes ? Text{quoted, {}}
                                           : say("a long string", "一个很长的字符串");
}

const Json* resolved(const Json& schema, const Json& rule) {
  if (!rule.contains("$ref")) return &rule;
  return &schema.at(Json::json_pointer(rule["$ref"].get<std::string>().substr(1)));
}

void describe_fault(const Json& schema, const Json& document, const Path& path,
                    bool has_faulty_part, std::vector<model::Problem>& problems) {
  const Json* value = &document;
  const Json* rule = &schema;
  std::string field;
  for (std::size_t depth = 1; depth < path.size(); ++depth) {
    const std::string key = path[depth].substr(1, path[depth].size() - 2);
    if (value->is_array()) {
      value = &value->at(std::stoul(key));
      rule = resolved(schema, member(*rule, "items"));
      field += path[depth];
    } else {
      const Json& named = member(member(*rule, "properties"), key);
      value = &member(*value, key);
      rule = resolved(schema, named.is_null() ? member(*rule, "additionalProperties") : named);
      field += (field.empty() ? "" : ".") + key;
    }
  }
  const std::size_t before = problems.size();
  for (const Json& required : member(*rule, "required")) {
    const auto key = required.get<std::string>();
    if (!value->is_object() || value->contains(key)) continue;
    problems.push_back({.message = say("missing; expected {}", "缺失；应为{}",
                                       expectation((*rule)["properties"][key])),
                        .field = field.empty() ? key : fmt::format("{}.{}", field, key)});
  }
  for (const auto& [key, item] : value->items()) {
    if (!value->is_object() || member(*rule, "additionalProperties") != false ||
        (*rule)["properties"].contains(key)) {
      continue;
    }
    problems.push_back({.message = say("no such key is expected here", "此处不应有这个键"),
                        .field = field.empty() ? key : fmt::format("{}.{}", field, key)});
  }
  if (problems.size() == before && !has_faulty_part) {
    problems.push_back({.message = say("expected {}, found {}", "应为{}，实际为 {}",
                                       expectation(*rule), found_in_words(*value)),
                        .field = field});
  }
}

}  // namespace

std::vector<model::Problem> check_against(Schema schema, const Json& document) {
  const nlohmann::json unordered(document);
  valijson::ValidationResults results;
  valijson::Validator().validate(load(schema).compiled,
                                 valijson::adapters::NlohmannJsonAdapter(unordered), &results);
  std::set<Path> paths;
  for (const auto& error : results) paths.insert(error.context);
  std::vector<model::Problem> problems;
  for (auto path = paths.begin(); path != paths.end(); ++path) {
    // A fault is reported again for everything that contains it; its parts sort right behind it.
    const auto next = std::next(path);
    const bool has_faulty_part =
        next != paths.end() && std::ranges::mismatch(*path, *next).in1 == path->end();
    describe_fault(load(schema).json, document, *path, has_faulty_part, problems);
  }
  return problems;
}

}  // namespace errkb::intake
