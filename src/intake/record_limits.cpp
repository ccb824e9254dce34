#include "intake/record_limits.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/json_limits.hpp"

namespace errkb::intake {
namespace {

constexpr std::size_t largest_record_bytes = std::size_t{16} << 20U;
constexpr std::size_t most_record_values = 100'000;
constexpr std::size_t most_listed_in_record = 500;
constexpr std::size_t largest_conditions_bytes = std::size_t{1} << 20U;

/// Each `same_as` copies a condition, and is counted as if that were the largest.
std::size_t conditions_bytes(const model::Json& document) {
  constexpr std::string_view reference = R"("same_as":)";
  std::size_t total = 0;
  std::size_t largest = 0;
  std::size_t copies = 0;
  for (const char* list : {"workarounds", "dead_ends"}) {
    for (const model::Json& fix : model::member(document, list)) {
      const std::string when = model::dump(model::member(fix, "when"));
      total += when.size();
      largest = std::max(largest, when.size());
      for (auto at = when.find(reference); at != std::string::npos;
           at = when.find(reference, at + 1)) {
        ++copies;
      }
    }
  }
  return total + (copies * largest);
}

}  // namespace

std::vector<model::Problem> check_record_limits(const model::Json& document) {
  using model::say;
  const std::string text = model::dump(document);
  if (text.size() > largest_record_bytes) {
    return {
        {say("the record is larger than {} MiB", "记录大于 {} MiB", largest_record_bytes >> 20U)}};
  }
  if (const auto excess = model::excess_of_json(text, {.values = most_record_values})) {
    return {{*excess}};
  }
  std::vector<model::Problem> problems;
  for (const char* list : {"patterns", "aliases", "workarounds", "dead_ends"}) {
    const model::Json& items = model::member(document, list);
    if (!items.is_array() || items.size() <= most_listed_in_record) continue;
    problems.push_back(
        {.message = say("expected at most {} items, found {}", "应最多有 {} 项，实际为 {} 项",
                        most_listed_in_record, items.size()),
         .field = list});
  }
  if (conditions_bytes(document) > largest_conditions_bytes) {
    problems.push_back(
        {say("the conditions, with what same_as copies, are larger than {} MiB",
             "各条件连同 same_as 复制的内容大于 {} MiB", largest_conditions_bytes >> 20U)});
  }
  return problems;
}

}  // namespace errkb::intake
