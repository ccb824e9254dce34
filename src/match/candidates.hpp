// Finds the segments of a block that are worth confirming, and for which patterns.
#pragma once

#include <exception>
#include <vector>

#include "match/matcher.hpp"
#include "text/byte_search.hpp"

namespace errkb::match {

/// Which of a matcher's entries are looked for.
struct Interest {
  bool with_wordings = false;
  model::Severity least_severity = model::Severity::info;
};

struct Candidate {
  std::uint32_t begin;  ///< Of the segment.
  std::uint32_t record;
  std::uint32_t entry;
  std::uint32_t end;
  auto operator<=>(const Candidate&) const = default;
};

class CandidateSearch {
 public:
  /// The matcher must outlive the search.
  CandidateSearch(const Matcher& matcher, Interest interest);

  /// In order of segment, record and entry. Valid until the next call.
  const std::vector<Candidate>& run(std::string_view text);

 private:
  struct Pass {
    const Matcher::Filter* filter;
    const ExpressionSet* expressions;
    /// By expression: the last segment that it was seen in, numbered through all blocks.
    std::vector<std::uint64_t> last_segments;
  };

  void consider(unsigned expression, std::size_t end);
  const text::FoldedLine& folded_segment();
  void add(const Candidate& candidate);

  Scratch scratch_;
  std::vector<Pass> passes_;
  std::vector<std::uint32_t> records_;  // By entry, so that one is not looked up in the matcher.
  std::string_view text_;
  std::uint64_t text_before_ = 1;
  Pass* pass_ = nullptr;
  std::size_t earlier_passes_ = 0;  // How many of the candidates they found.
  model::Span segment_;
  text::FoldedLine folded_;
  bool is_folded_ = false;
  std::vector<Candidate> candidates_;
  std::exception_ptr failure_;
};

}  // namespace errkb::match
