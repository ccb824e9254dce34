// What `diagnose` concludes about one job, in one language.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/hit.hpp"
#include "model/json.hpp"

namespace errkb::model {

/// A line, or an entry of a dump, and what it shows.
struct Citation {
  std::string file;
  std::uint64_t line = 0;  ///< 0 in a dump.
  std::string text;
  std::string why;
  Span span = {};  ///< What matched in the text.
};

/// Equal errors, folded into one.
struct ErrorGroup {
  std::string id;  ///< "" where no record knows the error.
  std::uint64_t count = 0;
  std::vector<int> ranks;
  Citation first;
};

/// A code and its meaning.
struct Decoded {
  std::string table;
  std::string code;
  std::string name;
  std::string kind;
  std::string meaning;
};

struct Step {
  std::string action;
  std::string how;
};

/// A runbook's step, and whether the evidence has answered it.
struct RunbookMark {
  std::string id;
  std::string title;
  std::string status;  ///< "found", "clear" or "open".
};

/// Words that do not apply, such as a sub-domain where nothing failed, are "".
struct Verdict {
  std::string terminal_state = "unknown";
  std::string sub_domain;
  std::vector<std::string> candidates;
  std::vector<int> ranks;
  std::vector<std::string> nodes;
  std::vector<std::string> gpus;   ///< As "node/PCI address".
  std::vector<std::string> ports;  ///< As "node/device".
  std::string recovery;
  std::string rule;
  std::string summary;
  std::optional<Hit> root;  ///< Where a record knows it, the report's one match has its advice.
  std::vector<Decoded> decoded;
  std::vector<ErrorGroup> symptoms;
  std::vector<ErrorGroup> other_errors;  ///< Causes in their own right.
  std::vector<ErrorGroup> set_aside;     ///< Not of this attempt, or survived.
  std::vector<Citation> evidence;
  std::vector<Step> next_steps;
  std::string runbook;
  std::vector<RunbookMark> runbook_steps;
  std::size_t file_count = 0;
  std::size_t rank_count = 0;
  std::size_t node_count = 0;
};

/// `match` is the root's JSON where a record knows it, else null.
Json to_json(const Verdict& verdict, Json match);

}  // namespace errkb::model
