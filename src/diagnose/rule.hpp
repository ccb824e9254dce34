// A rule of kb/rules, as docs/rules.md describes it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "diagnose/event.hpp"
#include "model/condition.hpp"
#include "model/error.hpp"

namespace errkb::diagnose {

struct RuleStep {
  model::Text action;
  std::string how;
};

struct Rule {
  using Selectors = std::vector<std::pair<std::string, model::Condition>>;

  std::string id;
  model::Problem place;
  bool is_builtin = false;
  int priority = 0;
  model::Text why;
  Selectors when;
  Selectors with;
  std::vector<model::Condition> unless;

  std::optional<model::Condition> demote;
  std::string after;
  std::string terminal_state;

  std::vector<std::string> root;
  std::string advice;
  std::string sub_domain;
  std::vector<std::string> candidates;
  std::vector<std::string> blame;
  std::string blame_reporters;
  std::optional<model::Condition> explains;
  std::string recovery;
  std::vector<std::string> prefer;
  std::vector<std::string> drop;
  std::vector<RuleStep> next_steps;
  std::string runbook;

  std::shared_ptr<const model::Json> tests;

  [[nodiscard]] bool concludes() const { return !root.empty() || terminal_state == "succeeded"; }
};

/// Reads a document that has passed the schema, and adds what else is wrong with it to `problems`.
Rule read_rule(const model::Json& document, const model::Problem& place,
               std::vector<model::Problem>& problems);

/// The record ids that the rule names.
std::vector<std::string> records_named_by(const Rule& rule);

/// The events of each name in `when` and `with`, in the order given.
using Bindings = std::map<std::string, std::vector<const Event*>>;

bool selects(const model::Condition& selector, const Event& event);

/// Nothing where the rule does not apply. Demoted events take no part.
std::optional<Bindings> bindings_for(const Rule& rule, const std::vector<Event>& events);

}  // namespace errkb::diagnose
