#include "engine/check.hpp"

#include <algorithm>

#include "engine/near_duplicates.hpp"
#include "engine/record_warnings.hpp"
#include "engine/rulebook.hpp"
#include "engine/scanner.hpp"
#include "intake/batch.hpp"
#include "kb/files.hpp"

namespace errkb::engine {
namespace {

using model::Problem;
using model::say;
using model::Text;

struct Results {
  std::size_t records = 0;
  std::size_t examples = 0;
  std::size_t rule_tests = 0;
  std::vector<Problem> problems;
  std::vector<Problem> warnings;
};

/// Checks the records of the top layer.
class Checker {
 public:
  Checker(const Knowledge& knowledge, Results& results)
      : compiled_(std::make_shared<const CompiledKnowledge>(knowledge)),
        scanner_(compiled_, {.with_similar = false, .least_severity = model::Severity::info}),
        results_(&results) {}

  void check_top_layer(const std::map<std::string, intake::Place>& places) {
    const store::Snapshot& records = *compiled_->knowledge.layers.back().records;
    NearDuplicates duplicates;
    for (const std::string& id : compiled_->knowledge.ids()) {
      if (!records.record(id)) duplicates.add(*compiled_->knowledge.record(id));
    }
    const std::map<std::string, std::string> alarms = false_alarms();
    for (const model::Outline& outline : records.outlines()) {
      const auto place = places.find(outline.id);
      place_ = place != places.end() ? place->second : Problem{.message = {}, .record = outline.id};
      const auto record = records.record(outline.id);
      ++results_->records;
      check_examples(*record);
      for (Problem& warning : warnings_about(*record, compiled_->knowledge)) {
        note(results_->warnings, std::move(warning.field), std::move(warning.message));
      }
      if (const std::string twin = duplicates.add(*record); !twin.empty()) {
        note(results_->warnings, "", say("nearly the same as {}", "与 {} 几乎相同", twin));
      }
      if (const auto alarm = alarms.find(outline.id); alarm != alarms.end()) {
        note(results_->warnings, "",
             say("matches a line of a healthy log: {}", "匹配了正常日志中的一行：{}",
                 alarm->second));
      }
    }
  }

  [[nodiscard]] const std::shared_ptr<const CompiledKnowledge>& compiled() const {
    return compiled_;
  }

 private:
  /// By record, a line of a run that went well.
  [[nodiscard]] std::map<std::string, std::string> false_alarms() const {
    Scanner scanner(compiled_, {.mode = ScanMode::advise,
                                .with_similar = false,
                                .least_severity = model::Severity::error});
    for (const auto& [name, text] : kb::healthy_logs()) {
      scanner.start_input(std::string(name));
      scanner.feed(text);
    }
    std::map<std::string, std::string> alarms;
    for (const model::Match& match : scanner.finish().matches) {
      alarms[match.advice.record->outline.id] = match.hit.text;
    }
    return alarms;
  }

  void note(std::vector<Problem>& list, std::string field, Text message) {
    place_.field = std::move(field);
    place_.message = std::move(message);
    list.push_back(place_);
  }

  std::vector<model::Match> look_up(const model::Example& example) {
    ++results_->examples;
    scanner_.feed(example.text);
    return scanner_.finish().matches;
  }

  void check_examples(const model::Record& record) {
    const auto is_own = [&](const model::Match& match) {
      return match.advice.record->outline.id == record.outline.id;
    };
    for (std::size_t index = 0; index < record.examples.size(); ++index) {
      const std::string field = fmt::format("examples[{}]", index);
      const std::vector<model::Match> matches = look_up(record.examples[index]);
      if (std::ranges::none_of(matches, is_own)) {
        note(results_->problems, field,
             say("the record does not match this example", "该记录没有匹配这个示例"));
      } else if (!is_own(matches.front())) {
        note(results_->problems, field,
             say("{} ranks first for this example", "这个示例排在第一的是 {}",
                 matches.front().advice.record->outline.id));
      } else {
        check_captures(record.examples[index].captures, matches.front().hit.captures, field);
      }
    }
    for (std::size_t index = 0; index < record.counter_examples.size(); ++index) {
      if (std::ranges::any_of(look_up(record.counter_examples[index]), is_own)) {
        note(results_->problems, fmt::format("counter_examples[{}]", index),
             say("the record matches this counter-example", "该记录匹配了这个反例"));
      }
    }
  }

  void check_captures(const model::Captures& expected, const model::Captures& captured,
                      const std::string& field) {
    for (const auto& [name, value] : expected) {
      const std::string* found = model::find_capture(captured, name);
      if (found != nullptr && *found == value) continue;
      note(results_->problems, fmt::format("{}.captures.{}", field, name),
           found == nullptr
               ? say("expected \"{}\", but nothing was captured", "应为“{}”，但没有捕获到值", value)
               : say(R"(expected "{}", captured "{}")", "应为“{}”，实际捕获到“{}”", value, *found));
    }
  }

  std::shared_ptr<const CompiledKnowledge> compiled_;
  Scanner scanner_;
  Results* results_;
  Problem place_;
};

}  // namespace

model::Json check_records(const Knowledge& knowledge, const std::vector<intake::Source>& sources,
                          model::Language language) {
  Results results;
  if (sources.empty()) {
    // Each layer answers for itself and those below: a user may outrank the catalog on purpose.
    Knowledge lower{{}, knowledge.cache_folder};
    for (const Knowledge::Layer& layer : knowledge.layers) {
      lower.layers.push_back(layer);
      Checker checker(lower, results);
      checker.check_top_layer({});
      if (layer.compiled != nullptr) {
        results.rule_tests += test_rules(checker.compiled(), true, results.problems);
      }
    }
    if (knowledge.rulebook) {
      results.rule_tests +=
          test_rules(std::make_shared<CompiledKnowledge>(knowledge), false, results.problems);
    }
  } else {
    intake::Batch batch = intake::read_batch(sources);
    results.problems = std::move(batch.problems);
    results.records = batch.invalid_count;
    Knowledge with_batch = knowledge;
    with_batch.layers.push_back(
        {store::Snapshot::of_documents("the checked records", batch.documents), Origin::user});
    Checker(with_batch, results).check_top_layer(batch.places);
  }
  return {{"records", results.records},
          {"examples", results.examples},
          {"rule_tests", results.rule_tests},
          {"problems", to_json(results.problems, language)},
          {"warnings", to_json(results.warnings, language)}};
}

}  // namespace errkb::engine
