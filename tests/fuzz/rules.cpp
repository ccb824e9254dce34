// A user's file of rules, with the test cases in it run against the built-in catalog.
#include <fstream>

#include "catalog/builtin.hpp"
#include "engine/rulebook.hpp"
#include "fuzz/fuzzing.hpp"

void fuzz::run(std::string_view input) {
  using namespace errkb;
  static const auto compiled = std::make_shared<engine::CompiledKnowledge>(
      engine::KnowledgeBase({.store_path = scratch_path("store"), .builtin = &catalog::builtin()})
          .now());
  const std::string path = scratch_path("rules.json");
  std::ofstream(path) << input;
  try {
    compiled->knowledge.rulebook = engine::read_rulebook(path);
    engine::require_sound_rules(compiled);
  } catch (const model::Error& error) {
    require(error.fault() == model::Fault::record && !error.problems().empty(),
            "a refusal lists its problems");
  }
}
