// One thread's search of an input for the records of a matcher.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "match/candidates.hpp"
#include "model/hit.hpp"
#include "text/block.hpp"

namespace errkb::match {

/// That a record matches a line. It costs a fraction of the hit that it stands for.
struct Sighting {
  model::Span segment;
  std::uint64_t line;
  std::uint32_t record;
  std::uint32_t candidate;  ///< The first that matched.
};

class Finder {
 public:
  /// A pattern of this record reached its step limit on this line.
  using GaveUp = std::function<void(std::uint32_t record, std::uint64_t line)>;

  /// The matcher must outlive the finder.
  Finder(const Matcher& matcher, Interest interest);

  /// Forgets the lines seen so far.
  void start_input();
  /// In order of segment and record, and valid until the next call. A record is sighted once on a
  /// line at most. Blocks come in input order.
  std::span<const Sighting> find(const text::Block& block, const GaveUp& on_gave_up);
  /// For a sighting of the last block.
  model::Hit hit_of(const text::Block& block, const Sighting& sighting);
  /// Calls `search`, then forgets the lines that it saw.
  void tentatively(const std::function<void()>& search);

 private:
  /// Lines, numbered through all inputs so that a new input needs no clearing.
  struct Progress {
    std::vector<std::uint64_t> hit_line;      // By record.
    std::vector<std::uint64_t> gave_up_line;  // By entry.
    std::uint64_t lines_before = 0;
    std::uint64_t last_line = 0;
  };

  const pattern::Pattern& pattern_of(std::uint32_t entry);

  const Matcher* matcher_;
  CandidateSearch search_;
  std::span<const Candidate> candidates_;
  std::vector<const pattern::Pattern*> patterns_;  // By entry; null until used.
  Progress progress_;
  text::FoldedLine folded_;
  std::vector<Sighting> sightings_;
};

}  // namespace errkb::match
