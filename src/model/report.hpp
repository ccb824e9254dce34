// Results, in one language and complete in themselves.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/error.hpp"
#include "model/hit.hpp"
#include "model/record.hpp"
#include "model/situation.hpp"
#include "model/succession.hpp"
#include "model/verdict.hpp"

namespace errkb::model {

/// A rate, and what stands behind it.
struct Rate {
  double value = 0;
  std::uint64_t reports = 0;  ///< With none, the value is an estimate and there is no interval.
  double low = 0;             ///< The 90% credible interval.
  double high = 0;
};

/// A workaround or dead end, worded for one situation.
struct AdvisedFix {
  std::string id;
  std::string action;
  std::string detail;
  FixKind kind = FixKind::fix;
  std::string risk;
  std::string condition;
  std::string how_to_tell;
  Truth applies = Truth::yes;
  std::vector<Evidence> evidence;
  Rate rate;
  std::vector<std::string> sources;
};

/// Another record, and how it bears on this one.
struct Neighbour {
  Relation relation;
  std::string id;
  std::optional<std::string> signature;  ///< Absent where there is no such record.
  std::optional<double> probability;
  std::string condition;
  std::string distinction;
  std::optional<LearnedEdge> learned = {};  ///< Where there is one, the probability is counted.
};

/// What a record has to say, best fix first.
struct Advice {
  std::shared_ptr<const Record> record;
  std::string signature;
  std::string root_cause;
  std::vector<AdvisedFix> workarounds;
  std::vector<AdvisedFix> dead_ends;
  std::vector<AdvisedFix> ruled_out;
  std::vector<std::string> tried;
  bool outside_versions = false;
  std::vector<std::string> notes;
  std::vector<Neighbour> neighbours;
};

/// A record that a search found.
struct SearchResult {
  std::string id;
  std::string signature;
  double score = 0;
};

/// A record found in the input, at its most telling line.
struct Match {
  Hit hit;
  std::uint64_t count = 0;
  Advice advice;
  Environment environment;
};

struct Report {
  Language language = Language::english;
  std::vector<Match> matches;           ///< Best first.
  std::vector<SearchResult> similar;    ///< Guesses, where nothing matched.
  std::vector<Problem> problems;        ///< Inputs that could not be read.
  std::vector<Problem> warnings;        ///< Lines that a pattern gave up on.
  bool partial = false;                 ///< The input had not ended.
  std::optional<Verdict> verdict;       ///< Of a diagnosis, whose one match is the root.
  std::shared_ptr<const Json> summary;  ///< Of a scan that counts, in place of the matches' JSON.
};

Json to_json(const Rate& rate, bool of_dead_end);
Json to_json(const std::vector<SearchResult>& results);
Json to_json(const Advice& advice);
Json to_json(const std::vector<Match>& matches);
Json to_json(const Report& report);

}  // namespace errkb::model
