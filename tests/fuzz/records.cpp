// Files of records and outcomes, and what is done with those that are found valid.
#include <nlohmann/json.hpp>

#include "fuzz/fuzzing.hpp"
#include "intake/batch.hpp"
#include "pattern/pattern.hpp"
#include "pattern/wording.hpp"
#include "rank/advice.hpp"

namespace {

using namespace errkb;
using fuzz::require;

void use(const model::Json& document) {
  const auto record = std::make_shared<const model::Record>(model::read_record(document));
  for (const std::string& wording : record->outline.wordings) {
    if (const auto source = pattern::pattern_for_wording(record->outline, wording)) {
      pattern::parse(*source);
    }
  }
  const auto hit = std::make_shared<model::Hit>();
  if (!record->examples.empty()) hit->captures = record->examples.front().captures;
  const model::Situation situation{{{"torch", {"2.4.1", {}}}, {"os", {"linux", {}}}}, {}, {}};
  const model::Advice advice =
      rank::advise({record, hit, situation, {}, {}, model::Language::chinese});
  for (const model::AdvisedFix& fix : advice.workarounds) {
    require(fix.rate.value >= 0 && fix.rate.value <= 1, "a rate lies between 0 and 1");
    require(fuzz::is_utf8(fix.detail), "advice is UTF-8");
  }
}

}  // namespace

void fuzz::run(std::string_view input) {
  const intake::Batch batch = intake::read_batch({{"records", input}});
  require(is_utf8(model::dump(to_json(batch.problems, model::Language::chinese))),
          "problems are UTF-8");
  for (const model::Json& document : batch.documents) {
    use(document);
    const std::string exported = model::dump(document);
    require(intake::read_batch({{"export", exported}}).documents.size() == 1,
            "what was imported can be imported again");
  }
  for (const model::Outcome& outcome : batch.outcomes) {
    const std::string exported = model::dump(to_json(outcome));
    require(intake::read_batch({{"export", exported}}).outcomes == std::vector{outcome},
            "an outcome survives export and import");
  }
}
