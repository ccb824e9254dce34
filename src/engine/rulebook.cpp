#include "engine/rulebook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engine/diagnoser.hpp"
#include "input/files.hpp"
#include "intake/json_documents.hpp"
#include "intake/schema_check.hpp"
#include "kb/files.hpp"

namespace errkb::engine {
namespace {

using diagnose::Rule;
using model::Json;
using model::Problem;
using model::say;

void sort_by_priority(std::vector<Rule>& rules) {
  std::ranges::sort(rules, [](const Rule& left, const Rule& right) {
    return std::tie(right.priority, left.id) < std::tie(left.priority, right.id);
  });
}

void refuse_if_any(std::vector<Problem> problems) {
  if (problems.empty()) return;
  throw model::Error(model::Fault::record, say("the rules cannot be used", "规则无法使用"),
                     std::move(problems));
}

const std::vector<Rule>& builtin_rules() {
  static const std::vector<Rule> rules = [] {
    std::vector<Rule> read;
    std::vector<Problem> problems;
    for (const auto& [name, documents] : kb::rules()) {
      for (const Json& document : documents) {
        read.push_back(diagnose::read_rule(document, {{}, "kb/rules/" + name + ".json"}, problems));
        read.back().is_builtin = true;
      }
    }
    refuse_if_any(std::move(problems));
    sort_by_priority(read);
    return read;
  }();
  return rules;
}

/// What a test case may expect of a report.
Json outcome_of(const model::Report& report) {
  Json json = to_json(report);
  const Json root = json["root"];
  json["root"] = model::member(root, "id");
  json["root_line"] = model::member(root, "line");
  const Json& fixes = model::member(root, "workarounds");
  json["first_fix"] = fixes.empty() ? Json() : fixes.front()["id"];
  return json;
}

void run_case(Diagnoser& diagnoser, const Rule& rule, std::size_t index,
              std::vector<Problem>& problems) {
  const Json& test = (*rule.tests)[index];
  const auto complain = [&](model::Text message) {
    problems.push_back(rule.place);
    problems.back().field = fmt::format("tests[{}]", index);
    problems.back().message = std::move(message);
  };
  for (const auto& [name, lines] : test["files"].items()) {
    diagnoser.start_input(name);
    if (lines.is_object()) diagnoser.feed(model::dump(lines));
    for (const Json& line : lines.is_array() ? lines : Json::array()) {
      diagnoser.feed(line.get<std::string>() + "\n");
    }
  }
  std::set<std::string> applied;
  const Json outcome = outcome_of(diagnoser.finish(&applied));
  if (test.value("applies", true) != applied.contains(rule.id)) {
    complain(applied.contains(rule.id)
                 ? say("the rule applies, but should not", "规则不应生效，却生效了")
                 : say("the rule does not apply; the verdict is by {}", "规则没有生效；结论来自 {}",
                       model::dump(outcome["rule"])));
  }
  for (const auto& [key, expected] : test["expect"].items()) {
    if (model::member(outcome, key) == expected) continue;
    complain(say("{}: expected {}, got {}", "{}：应为 {}，实际为 {}", key, model::dump(expected),
                 model::dump(model::member(outcome, key))));
  }
}

}  // namespace

std::shared_ptr<const Rulebook> read_rulebook(const std::string& folder) {
  std::vector<Rule> rules;
  std::vector<Problem> problems;
  const auto on_document = [&](const Json& document, const intake::Place& place) {
    std::vector<Problem> faults = intake::check_against(intake::Schema::rule, document);
    const std::string id = model::string_member(document, "id");
    if (std::ranges::count(rules, id, &Rule::id) > 0) {
      faults.push_back(
          {.message = say("another rule has this id", "已有规则使用这个 id"), .field = "id"});
    }
    for (Problem& fault : faults) {
      problems.push_back({std::move(fault.message), place.file, place.line, id, fault.field});
    }
    if (faults.empty()) rules.push_back(diagnose::read_rule(document, place, problems));
  };
  const auto on_file = [&](const std::string& path, bool named) {
    if (named || path.ends_with(".json")) {
      intake::read_json_documents(path, input::read_file(path), on_document, problems);
    }
  };
  input::walk(folder, {on_file, [&](Problem problem) { problems.push_back(std::move(problem)); }});
  if (rules.empty() && problems.empty()) {
    problems.push_back(
        {say("there is no rule in a .json file here", "这里的 .json 文件中没有任何规则"), folder});
  }
  refuse_if_any(std::move(problems));
  for (const Rule& rule : builtin_rules()) {
    if (std::ranges::count(rules, rule.id, &Rule::id) == 0) rules.push_back(rule);
  }
  sort_by_priority(rules);
  return std::make_shared<const Rulebook>(Rulebook{std::move(rules)});
}

const std::vector<Rule>& rules_of(const Knowledge& knowledge) {
  return knowledge.rulebook ? knowledge.rulebook->rules : builtin_rules();
}

std::size_t test_rules(const std::shared_ptr<const CompiledKnowledge>& compiled, bool builtin,
                       std::vector<Problem>& problems) {
  Diagnoser diagnoser(compiled, {});
  std::size_t count = 0;
  for (const Rule& rule : rules_of(compiled->knowledge)) {
    if (rule.is_builtin != builtin) continue;
    for (const std::string& id : diagnose::records_named_by(rule)) {
      if (compiled->knowledge.record(id)) continue;
      problems.push_back(rule.place);
      problems.back().message = say("no record has the id \"{}\"", "没有 id 为“{}”的记录", id);
    }
    for (std::size_t index = 0; index < rule.tests->size(); ++index, ++count) {
      run_case(diagnoser, rule, index, problems);
    }
  }
  return count;
}

void require_sound_rules(const std::shared_ptr<const CompiledKnowledge>& compiled) {
  if (!compiled->knowledge.rulebook) return;
  std::vector<Problem> problems;
  test_rules(compiled, false, problems);
  refuse_if_any(std::move(problems));
}

void require_sound_builtin_rules(const Knowledge& knowledge) {
  if (knowledge.layers.empty() || knowledge.layers.front().compiled == nullptr) return;
  const Knowledge builtin{{knowledge.layers.front()}, knowledge.cache_folder};
  std::vector<Problem> problems;
  test_rules(std::make_shared<const CompiledKnowledge>(builtin), true, problems);
  refuse_if_any(std::move(problems));
}

}  // namespace errkb::engine
