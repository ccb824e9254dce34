// Counts which errors follow which within a log, and picks those that do so well above chance.
#pragma once

#include <array>
#include <functional>
#include <set>
#include <span>

#include "model/succession.hpp"

namespace errkb::summary {

/// For one log.
class SuccessionCounter {
 public:
  /// All the records that hit a line. Lines come in order.
  void add(std::uint64_t line, std::span<const std::uint32_t> records);
  model::Successions finish(std::uint64_t lines,
                            const std::function<const std::string&(std::uint32_t)>& id_of);

 private:
  struct Run {
    std::uint64_t last_line = 0;
    std::set<std::uint32_t> followers;
  };

  struct Window {
    unsigned lines;
    std::map<std::uint32_t, Run> open = {};  // By record, as is the next.
    std::map<std::uint32_t, model::Successions::Runs> runs = {};
    std::map<std::pair<std::uint32_t, std::uint32_t>, model::Successions::Pair> pairs = {};

    void close_runs_before(std::uint64_t line);
    void add(std::uint64_t line, std::span<const std::uint32_t> records);
  };

  std::array<Window, 4> windows_{{{3}, {10}, {30}, {100}}};
};

/// In order of source and target, each at the window where chance explains it least.
std::vector<model::LearnedEdge> edges_above_chance(const model::Successions& counts);

}  // namespace errkb::summary
