#include "summary/succession.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace errkb::summary {
namespace {

/// Among more different errors than this, their order says nothing, and would fill the memory.
constexpr std::size_t most_open_runs = 24;
constexpr std::size_t most_pairs = 50'000;
constexpr double significance = 0.01;

/// An upper bound (Chernoff's) on the logarithm of the chance of `count` or more in `trials`.
double log_chance_of(std::uint64_t count, std::uint64_t trials, double each) {
  const double share = static_cast<double>(count) / static_cast<double>(trials);
  if (trials == 0 || share <= each) return 0;
  const double rest = share >= 1 ? 0 : (1 - share) * std::log((1 - share) / (1 - each));
  return -static_cast<double>(trials) * ((share * std::log(share / each)) + rest);
}

}  // namespace

void SuccessionCounter::Window::close_runs_before(std::uint64_t line) {
  std::erase_if(open, [&](const auto& entry) {
    const auto& [record, run] = entry;
    if (line - run.last_line <= lines) return false;
    for (const std::uint32_t follower : run.followers) ++pairs[{record, follower}].after;
    return true;
  });
}

void SuccessionCounter::Window::add(std::uint64_t line, std::span<const std::uint32_t> records) {
  close_runs_before(line);
  const bool is_telling = open.size() <= most_open_runs && pairs.size() < most_pairs;
  for (const std::uint32_t record : records) {
    const auto own = open.find(record);
    const bool starts_run = own == open.end();
    runs[record].count += starts_run ? 1 : 0;
    runs[record].lines_ahead +=
        starts_run ? std::min<std::uint64_t>(lines, line - 1) : line - own->second.last_line;
    if (!is_telling) continue;
    for (auto& [other, run] : open) {
      run.followers.insert(record);
      if (starts_run) ++pairs[{record, other}].before;
    }
  }
  for (const std::uint32_t record : records) open[record] = {line, {}};
}

void SuccessionCounter::add(std::uint64_t line, std::span<const std::uint32_t> records) {
  for (Window& window : windows_) window.add(line, records);
}

model::Successions SuccessionCounter::finish(
    std::uint64_t lines, const std::function<const std::string&(std::uint32_t)>& id_of) {
  model::Successions counts;
  counts.lines = lines;
  for (Window& window : windows_) {
    window.close_runs_before(std::numeric_limits<std::uint64_t>::max());
    for (const auto& [record, runs] : window.runs) {
      counts.runs[{id_of(record), window.lines}] = runs;
    }
    for (const auto& [records, pair] : window.pairs) {
      counts.pairs[{id_of(records.first), id_of(records.second), window.lines}] = pair;
    }
  }
  return counts;
}

std::vector<model::LearnedEdge> edges_above_chance(const model::Successions& counts) {
  // Among many pairs, some are bound to look unlikely.
  const double limit = std::log(significance / static_cast<double>(counts.pairs.size() + 1));
  std::vector<model::LearnedEdge> edges;
  double least = 0;
  for (const auto& [key, pair] : counts.pairs) {
    const auto& [source, target, window] = key;
    const auto sources = counts.runs.find({source, window});
    const auto targets = counts.runs.find({target, window});
    if (sources == counts.runs.end() || targets == counts.runs.end() || pair.after == 0) continue;
    const std::uint64_t runs = sources->second.count;
    const double share = static_cast<double>(pair.after) / static_cast<double>(runs);
    const double anywhere =
        static_cast<double>(targets->second.lines_ahead) / static_cast<double>(counts.lines);
    const double log_chance = log_chance_of(pair.after, runs, anywhere);
    const bool is_above_chance =
        log_chance < limit && (share >= 2 * anywhere || 2 * (1 - share) <= 1 - anywhere);
    // Errors of one bad spell are near each other too, but in either order.
    const bool is_one_way =
        pair.after >= 3 * pair.before &&
        log_chance_of(pair.after, pair.after + pair.before, 0.5) < std::log(significance);
    if (!is_above_chance || !is_one_way) continue;
    if (!edges.empty() && edges.back().source == source && edges.back().target == target) {
      if (log_chance >= least) continue;
      edges.pop_back();
    }
    edges.push_back({source, target, pair.after, runs, window});
    least = log_chance;
  }
  return edges;
}

}  // namespace errkb::summary
