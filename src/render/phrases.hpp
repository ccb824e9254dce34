// What results say in words, as plain text, so that HTML and Markdown say the same.
#pragma once

#include <string>
#include <vector>

#include "model/json.hpp"
#include "render/wording.hpp"

namespace errkb::render {

using words::cause_heading;
using words::decoded_in_words;
using words::provenance;

/// Text, and the words that introduce it.
struct Labelled {
  std::string label;
  std::string text;
};

struct TitledList {
  std::string title;
  std::vector<std::string> items;
};

/// "est. 70% success", and what kind of fix it is unless it is a cure.
std::vector<std::string> fix_remarks(const model::Json& fix, Wording say);
/// When the fix applies, and how to find out.
std::vector<Labelled> fix_conditions(const model::Json& fix, Wording say);
/// The record's notes, and that nothing is left to try where that is so.
std::vector<std::string> cautions_of(const model::Json& record, Wording say);
/// The action of the best workaround, or "".
std::string first_fix_of(const model::Json& record);
/// Fixes that were ruled out, and related records. No list is empty.
std::vector<TitledList> related_lists(const model::Json& record, Wording say);
/// "job.log:12", "line 12", or "" where neither is known.
std::string place_of(const model::Json& line, Wording say);
/// The place, and how many lines match in all.
std::string occurrence_of(const model::Json& match, Wording say);
TitledList guesses_of(const model::Json& report, Wording say);

std::string verdict_title(const model::Json& verdict, Wording say);
/// The culprits and the recovery; none where nothing failed.
std::vector<Labelled> verdict_facts(const model::Json& verdict, Wording say);
/// Equal errors: how often, which, on how many ranks, and what they mean here.
std::string group_in_words(const model::Json& group, Wording say);
TitledList runbook_of(const model::Json& verdict, Wording say);
std::string extent_read(const model::Json& verdict, Wording say);

std::string summary_title(const model::Json& summary, Wording say);
/// The period and the amount that was read.
std::vector<std::string> summary_facts(const model::Json& summary, Wording say);
std::string interruption_notice(Wording say);
std::string problems_title(const model::Json& problems, Wording say);
std::string warnings_title(const model::Json& warnings, Wording say);

}  // namespace errkb::render
