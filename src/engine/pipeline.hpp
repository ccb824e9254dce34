// Searches files on several threads, and hands the results to the calling thread in input order.
// A file is read by one thread at a time, and each searches the piece that it has read, so plain
// files, archives and many small files all spread over the threads alike.
#pragma once

#include <functional>

#include "engine/line_search.hpp"

namespace errkb::engine {

/// The result of one piece.
struct Parcel {
  std::shared_ptr<const Log> log;  ///< Null where there are only problems.
  Harvest harvest;
  std::vector<model::Problem> problems;
  bool ends_log = false;
};

struct PipelinePlan {
  const CompiledKnowledge* compiled;
  LineSearch::Options search;
  const input::Selection* selection;
  std::string encoding;
  unsigned threads;  ///< The calling one included.
  /// Called on any thread, by one at a time, and not again once it has given nothing.
  std::function<std::optional<std::variant<ChosenFile, model::Problem>>()> next_file;
  std::function<void(Parcel&)> deliver;
};

/// No thread outlives the call, whatever is thrown.
void run_pipeline(const PipelinePlan& plan, Watch& watch);

}  // namespace errkb::engine
