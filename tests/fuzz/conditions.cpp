// A JSON array of a version range, a version, a captured value and a `when`.
#include "rank/conditions.hpp"

#include <nlohmann/json.hpp>

#include "fuzz/fuzzing.hpp"
#include "intake/batch.hpp"
#include "rank/truth.hpp"
#include "rank/version_range.hpp"

namespace {

using namespace errkb;
using fuzz::require;
using model::Json;
using model::Truth;

void try_range(const std::string& text, const std::string& version) {
  const rank::VersionRange range = rank::parse_range(text, "torch");
  const Truth truth = contains(range, {{range.component, {version, {}}}});
  require(range.is_understood() || truth == Truth::unknown, "what is not understood says nothing");
  const auto against = [&](const char* relation) {
    return contains(rank::parse_range(relation + text, "torch"), {{"torch", {version, {}}}});
  };
  if (text.find_first_not_of("0123456789.") != std::string::npos ||
      text.find("..") != std::string::npos || text.size() > 100) {
    return;
  }
  require(against(">=") == rank::opposite(against("<")), "< is the opposite of >=");
  require(against("==") == rank::opposite(against("!=")), "!= is the opposite of ==");
}

void try_condition(const Json& when, const std::string& version, const std::string& value) {
  const std::string source =
      R"({"id": "a/b", "signature": "s", "regex": "some words (?P<name>.*)!", "workarounds": [
         {"id": "other", "action": "a", "success_rate": 0.5, "when": {"os": "linux"}},
         {"id": "this", "action": "a", "success_rate": 0.5, "when": )" +
      model::dump(when) + "}]}";
  const intake::Batch batch = intake::read_batch({{"record", source}});
  if (batch.documents.empty()) return;
  const model::Condition condition = model::read_condition(when, batch.documents.front());
  const auto hit = std::make_shared<const model::Hit>(
      model::Hit{.file = {}, .line = 9, .text = value, .span = {}, .captures = {{"name", value}}});
  const model::Situation situation{
      {{"torch", {version, hit}}, {"gpu", {version, {}}}, {"os", {"linux", {}}}},
      {{"a/b", hit}, {"a/c", hit}},
      {{"a/c", hit}}};
  model::Condition negation;
  negation.negated = {condition};
  const Truth truth = rank::decide(condition, hit, situation, true).truth;
  require(rank::decide(negation, hit, situation, true).truth == rank::opposite(truth),
          "`not` gives the opposite");
  rank::decide(condition, nullptr, {}, false);
}

}  // namespace

void fuzz::run(std::string_view input) {
  const Json parts = Json::parse(input, nullptr, false);
  if (!parts.is_array() || parts.size() < 3) return;
  if (!parts[0].is_string() || !parts[1].is_string() || !parts[2].is_string()) return;
  try_range(parts[0], parts[1]);
  if (parts.size() > 3) try_condition(parts[3], parts[1], parts[2]);
}
