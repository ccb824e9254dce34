// The rules in use: those of kb/rules with the user's over them, and their test cases.
#pragma once

#include <memory>
#include <vector>

#include "diagnose/rule.hpp"
#include "engine/knowledge.hpp"

namespace errkb::engine {

struct Rulebook {
  std::vector<diagnose::Rule> rules;  ///< The highest priority first.
};

/// A user's rule takes the place of a built-in one with its id. Throws model::Error with every
/// problem.
std::shared_ptr<const Rulebook> read_rulebook(const std::string& folder);

const std::vector<diagnose::Rule>& rules_of(const Knowledge& knowledge);

/// Runs the test cases of the built-in rules, or of the user's. Returns how many there were.
std::size_t test_rules(const std::shared_ptr<const CompiledKnowledge>& compiled, bool builtin,
                       std::vector<model::Problem>& problems);

/// Throws model::Error where a test case of the user's rules fails.
void require_sound_rules(const std::shared_ptr<const CompiledKnowledge>& compiled);

/// The same for the built-in rules, on the built-in catalog alone: a user may outrank both.
void require_sound_builtin_rules(const Knowledge& knowledge);

}  // namespace errkb::engine
