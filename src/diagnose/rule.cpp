#include "diagnose/rule.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <mutex>
#include <nlohmann/json.hpp>

#include "kb/files.hpp"
#include "pattern/pattern.hpp"

namespace errkb::diagnose {
namespace {

using model::Condition;
using model::Json;
using model::member;
using model::say;
using model::string_member;
using model::strings_under;

Rule::Selectors selectors_in(const Json& object) {
  Rule::Selectors selectors;
  for (const auto& [name, selector] : object.items()) {
    selectors.emplace_back(name, model::read_condition(selector, Json()));
  }
  return selectors;
}

std::optional<Condition> selector_in(const Json& document, const char* key) {
  if (!document.contains(key)) return {};
  return model::read_condition(document[key], Json());
}

template <class Visit>
void for_each_selector(const Rule& rule, const Visit& visit) {
  for (const auto* selectors : {&rule.when, &rule.with}) {
    for (const auto& [name, selector] : *selectors) for_each_part(selector, visit);
  }
  for (const Condition& selector : rule.unless) for_each_part(selector, visit);
  for (const auto* selector : {&rule.demote, &rule.explains}) {
    if (*selector) for_each_part(**selector, visit);
  }
}

/// Compiled once: a rule is tried on every event.
const pattern::Pattern& pattern_for(const std::string& source) {
  static std::mutex mutex;
  static std::map<std::string, const pattern::Pattern> compiled;
  const std::scoped_lock lock(mutex);
  const auto known = compiled.find(source);
  return known != compiled.end()
             ? known->second
             : compiled.try_emplace(source, pattern::whole_text(source)).first->second;
}

bool fits(const Condition::Capture& test, const Event& event) {
  const std::string* value = model::find_capture(event.hit.captures, test.name);
  if (value == nullptr) return false;
  if (!test.pattern.empty()) return pattern_for(test.pattern).matches(*value);
  double number = 0;
  const auto read = std::from_chars(value->data(), value->data() + value->size(), number);
  return read.ec == std::errc() && std::isfinite(number) && number >= test.min.value_or(number) &&
         number <= test.max.value_or(number);
}

void check_names(const Rule& rule, std::vector<model::Problem>& problems) {
  const auto complain = [&](const char* field, model::Text message) {
    problems.push_back(rule.place);
    problems.back().field = field;
    problems.back().message = std::move(message);
  };
  const auto require = [&](const char* field, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      const auto is_named = [&](const auto& selector) { return selector.first == name; };
      if (name.empty() || std::ranges::any_of(rule.when, is_named) ||
          std::ranges::any_of(rule.with, is_named)) {
        continue;
      }
      complain(field,
               say("\"{}\" is named in neither when nor with", "when 和 with 中都没有“{}”", name));
    }
  };
  require("root", rule.root);
  require("blame", rule.blame);
  require("blame_reporters", {rule.blame_reporters});
  require("after", {rule.after});
  if (!rule.runbook.empty() && !kb::runbooks().contains(rule.runbook)) {
    complain("runbook", say("there is no runbook \"{}\"", "没有名为“{}”的排查手册", rule.runbook));
  }
  if (!rule.demote && rule.root.empty() && rule.terminal_state.empty()) {
    complain("", say("a rule needs root, terminal_state or demote",
                     "规则需要 root、terminal_state 或 demote"));
  }
  for_each_selector(rule, [&](const Condition& part) {
    for (const Condition::Capture& test : part.captures) {
      try {
        if (!test.pattern.empty()) static_cast<void>(pattern_for(test.pattern).matches("x"));
      } catch (const model::Error& error) {
        complain("captures", error.summary());
      }
    }
  });
}

}  // namespace

Rule read_rule(const Json& document, const model::Problem& place,
               std::vector<model::Problem>& problems) {
  Rule rule{.id = document["id"],
            .place = place,
            .priority = document["priority"],
            .why = model::text_member(document, "why"),
            .when = selectors_in(document["when"]),
            .with = selectors_in(member(document, "with")),
            .unless = {},
            .demote = selector_in(document, "demote"),
            .after = string_member(document, "after"),
            .terminal_state = string_member(document, "terminal_state"),
            .root = strings_under(document, {"root"}),
            .advice = string_member(document, "advice"),
            .sub_domain = string_member(document, "sub_domain"),
            .candidates = strings_under(document, {"candidates"}),
            .blame = strings_under(document, {"blame"}),
            .blame_reporters = string_member(document, "blame_reporters"),
            .explains = selector_in(document, "explains"),
            .recovery = string_member(document, "recovery"),
            .prefer = strings_under(document, {"prefer"}),
            .drop = strings_under(document, {"drop"}),
            .next_steps = {},
            .runbook = string_member(document, "runbook"),
            .tests = std::make_shared<const Json>(document["tests"])};
  rule.place.record = rule.id;
  for (const Json& selector : member(document, "unless")) {
    rule.unless.push_back(model::read_condition(selector, Json()));
  }
  for (const Json& step : member(document, "next_steps")) {
    rule.next_steps.push_back({model::text_member(step, "action"), string_member(step, "how")});
  }
  check_names(rule, problems);
  return rule;
}

std::vector<std::string> records_named_by(const Rule& rule) {
  std::vector<std::string> ids{rule.advice};
  for_each_selector(rule, [&](const Condition& part) {
    ids.insert(ids.end(), part.seen.begin(), part.seen.end());
    ids.insert(ids.end(), part.not_seen.begin(), part.not_seen.end());
  });
  std::erase_if(ids, [](const std::string& id) {
    return id.empty() || id == "specific" || id.starts_with("observed/") ||
           evidence::contains(id, ":");
  });
  return ids;
}

bool selects(const Condition& selector, const Event& event) {
  const auto is = [&](const std::string& label) { return event.is(label); };
  const auto holds = [&](const Condition& part) { return selects(part, event); };
  return (selector.seen.empty() || std::ranges::any_of(selector.seen, is)) &&
         std::ranges::none_of(selector.not_seen, is) &&
         std::ranges::all_of(selector.captures,
                             [&](const auto& test) { return fits(test, event); }) &&
         std::ranges::all_of(selector.all, holds) &&
         std::ranges::none_of(selector.negated, holds) &&
         (selector.any.empty() || std::ranges::any_of(selector.any, holds));
}

std::optional<Bindings> bindings_for(const Rule& rule, const std::vector<Event>& events) {
  const auto selected = [&](const Condition& selector) {
    std::vector<const Event*> found;
    for (const Event& event : events) {
      if (!event.is_demoted && selects(selector, event)) found.push_back(&event);
    }
    return found;
  };
  Bindings bindings;
  for (const auto& [name, selector] : rule.when) {
    bindings[name] = selected(selector);
    if (bindings[name].empty()) return {};
  }
  for (const Condition& selector : rule.unless) {
    if (!selected(selector).empty()) return {};
  }
  for (const auto& [name, selector] : rule.with) bindings[name] = selected(selector);
  return bindings;
}

}  // namespace errkb::diagnose
