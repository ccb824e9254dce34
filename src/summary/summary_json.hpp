// A summary as `scan --summary --json` writes it, which is also how it is saved.
#pragma once

#include <functional>

#include "model/error.hpp"
#include "summary/summary.hpp"

namespace errkb::summary {

constexpr unsigned format_version = 1;

/// Gives the keys that say what a record is, and what to do about it.
using Describe = std::function<model::Json(const std::string& id, const RecordCount& record)>;

model::Json to_json(const Summary& summary, const Describe& describe);

struct SavedSummary {
  Summary summary;
  std::vector<model::Problem> problems;
  std::vector<model::Problem> warnings;
  bool partial = false;
};

inline model::Text not_a_summary() {
  return {"not a summary as `errkb scan --summary --json` writes it",
          "这不是 `errkb scan --summary --json` 写出的汇总"};
}

/// Throws model::Error, naming `file` and the key at fault.
SavedSummary read_summary(const model::Json& document, const std::string& file);

}  // namespace errkb::summary
