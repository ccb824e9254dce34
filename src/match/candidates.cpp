#include "match/candidates.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace errkb::match {
namespace {

constexpr std::uint32_t unwanted = std::numeric_limits<std::uint32_t>::max();

}  // namespace

CandidateSearch::CandidateSearch(const Matcher& matcher, Interest interest) {
  records_.reserve(matcher.entries().size());
  for (const Matcher::Entry& entry : matcher.entries()) {
    const bool wanted = !matcher.is_hidden(entry.record()) &&
                        matcher.record(entry.record()).severity <= interest.least_severity;
    records_.push_back(wanted ? entry.record() : unwanted);
  }
  for (const Matcher::Filter& filter : matcher.filters()) {
    if (filter.source == Source::wordings && !interest.with_wordings) continue;
    const ExpressionSet& expressions =
        filter.database.expressions(interest.least_severity == model::Severity::info);
    expressions.prepare(scratch_);
    passes_.push_back(
        {&filter, &expressions, std::vector<std::uint64_t>(filter.database.expression_count())});
  }
}

/// Matches arrive roughly in the order of their ends, so a candidate's place is mostly at the back.
void CandidateSearch::add(const Candidate& candidate) {
  if (candidates_.size() == earlier_passes_ || candidates_.back() < candidate) {
    candidates_.push_back(candidate);
    return;
  }
  const auto place =
      std::lower_bound(candidates_.begin() + static_cast<std::ptrdiff_t>(earlier_passes_),
                       candidates_.end(), candidate);
  if (*place != candidate) candidates_.insert(place, candidate);
}

const text::FoldedLine& CandidateSearch::folded_segment() {
  if (!std::exchange(is_folded_, true)) {
    folded_.assign(text_.substr(segment_.begin, segment_.end - segment_.begin));
  }
  return folded_;
}

void CandidateSearch::consider(unsigned expression, std::size_t end) {
  const FilterDatabase& database = pass_->filter->database;
  bool is_placed = false;
  for (const FilterDatabase::Suspect& suspect : database.suspects_of(expression)) {
    const std::uint32_t entry = pass_->filter->first_entry + suspect.number;
    if (records_[entry] == unwanted) continue;
    if (!std::exchange(is_placed, true)) {
      if (end <= segment_.begin || end > segment_.end) {
        segment_ = {text::segment_begin(text_, end - 1), text::segment_end(text_, end - 1)};
        is_folded_ = false;
      }
      const std::uint64_t segment = text_before_ + segment_.begin;
      if (segment_.begin == segment_.end ||
          std::exchange(pass_->last_segments[expression], segment) == segment) {
        return;
      }
    }
    if (suspect.words != 0 && !database.has_words(folded_segment(), suspect)) continue;
    add({static_cast<std::uint32_t>(segment_.begin), records_[entry], entry,
         static_cast<std::uint32_t>(segment_.end)});
  }
}

const std::vector<Candidate>& CandidateSearch::run(std::string_view text) {
  const ExpressionSet::Callback callback = [](unsigned number, unsigned long long /*unused*/,
                                              unsigned long long end, unsigned /*flags*/,
                                              void* context) noexcept {
    auto& search = *static_cast<CandidateSearch*>(context);
    try {
      search.consider(number, end);
      return 0;
    } catch (...) {
      search.failure_ = std::current_exception();
      return 1;
    }
  };
  text_before_ += std::exchange(text_, text).size();
  candidates_.clear();
  segment_ = {};
  for (Pass& pass : passes_) {
    pass_ = &pass;
    earlier_passes_ = candidates_.size();
    if (!pass.expressions->scan(text_, scratch_, callback, this)) {
      std::rethrow_exception(failure_);
    }
    std::ranges::inplace_merge(candidates_,
                               candidates_.begin() + static_cast<std::ptrdiff_t>(earlier_passes_));
  }
  return candidates_;
}

}  // namespace errkb::match
