// Counts of which errors follow which, as `learn` keeps them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "model/json.hpp"

namespace errkb::model {

/// Of one log, or summed over many. Each count is for one window, a number of lines. Hits of a
/// record that are no further apart than the window are one run.
struct Successions {
  struct Runs {
    std::uint64_t count = 0;
    std::uint64_t lines_ahead = 0;  ///< The lines that have a hit within the window after them.
  };
  /// Runs of the first record that have a hit of the second within the window...
  struct Pair {
    std::uint64_t after = 0;   ///< ...after their last line,
    std::uint64_t before = 0;  ///< ...and before their first.
  };

  std::uint64_t lines = 0;
  std::map<std::tuple<std::string, unsigned>, Runs> runs;                ///< By id and window.
  std::map<std::tuple<std::string, std::string, unsigned>, Pair> pairs;  ///< Likewise.
};

/// The short form that the store keeps.
Json to_json(const Successions& counts);
/// Adds what to_json() wrote. False where it is anything else.
bool add_json(Successions& total, const Json& counts);

struct LearnedLog {
  std::string digest;  ///< Of all its bytes, which is what makes it the same log.
  std::string head;    ///< The digest of its first bytes.
  std::uint64_t bytes = 0;
  Successions counts = {};
  std::vector<std::string> earlier_states = {};  ///< Learned logs that it has grown from.
  bool is_outgrown = false;  ///< A longer state has taken its place, so it has no counts.
};

/// As schema/learned-log.schema.json has it.
Json to_json(const LearnedLog& log);
/// Reads a document that has passed that schema.
LearnedLog read_learned_log(const Json& document);

/// `count` of the `out_of` runs of `source` were followed by `target` within `window` lines.
struct LearnedEdge {
  std::string source;
  std::string target;
  std::uint64_t count = 0;
  std::uint64_t out_of = 0;
  unsigned window = 0;
};

/// {"count", "out_of", "within_lines"}
Json counts_of(const LearnedEdge& edge);

}  // namespace errkb::model
