#include "intake/history_check.hpp"

#include <limits>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "intake/schema_check.hpp"
#include "model/log_time.hpp"

namespace errkb::intake {
namespace {

using model::Json;
using model::Problem;
using model::say;

/// Far above any log's size, and low enough that sums of such counts fit in 63 bits.
constexpr std::uint64_t largest_count = std::uint64_t{1} << 48U;

/// Outcomes are ordered by this text, so only one way to write a time will do.
bool is_utc_time(std::string_view text) {
  if (!text.ends_with('Z')) return false;
  text.remove_suffix(1);
  return !text.empty() && model::to_text(model::time_from_text(text)) == text;
}

void check_sizes(const Json& object, const std::string& prefix, std::vector<Problem>& problems) {
  for (const auto& [key, value] : object.items()) {
    const std::uint64_t most =
        key == "within_lines" ? std::numeric_limits<std::uint32_t>::max() : largest_count;
    if (value.is_number() && value.get<double>() > static_cast<double>(most)) {
      problems.push_back(
          {.message = say("expected at most {}", "应不大于 {}", most), .field = prefix + key});
    }
  }
}

void check_counts(const Json& counts, std::vector<Problem>& problems) {
  const model::Text repeated =
      say("an earlier entry counts the same thing", "前面已有一项统计了相同的内容");
  check_sizes(counts, "counts.", problems);
  std::map<std::pair<std::string, double>, double> runs;
  std::size_t index = 0;
  for (const Json& run : counts["runs"]) {
    const std::string field = fmt::format("counts.runs[{}]", index++);
    check_sizes(run, field + ".", problems);
    const std::pair key(run["record"].get<std::string>(), run["within_lines"].get<double>());
    if (!runs.emplace(key, run["count"].get<double>()).second) {
      problems.push_back({.message = repeated, .field = field});
    }
  }
  std::set<std::tuple<std::string, std::string, double>> pairs;
  index = 0;
  for (const Json& pair : counts["pairs"]) {
    const std::string field = fmt::format("counts.pairs[{}]", index++);
    check_sizes(pair, field + ".", problems);
    const std::pair key(pair["from"].get<std::string>(), pair["within_lines"].get<double>());
    if (!pairs.emplace(key.first, pair["to"].get<std::string>(), key.second).second) {
      problems.push_back({.message = repeated, .field = field});
    }
    if (std::max(pair["after"].get<double>(), pair["before"].get<double>()) > runs[key]) {
      problems.push_back({.message = say("it counts more runs of \"{}\" than `runs` has",
                                         "统计的“{}”次数超过了 `runs` 中的次数", key.first),
                          .field = field});
    }
  }
}

}  // namespace

std::vector<Problem> check_outcome(const Json& document) {
  std::vector<Problem> problems = check_against(Schema::outcome, document);
  if (const std::string time = model::string_member(document, "time");
      !time.empty() && !is_utc_time(time)) {
    problems.push_back({.message = say("expected a time in UTC, written as 2025-03-06T17:42:19Z",
                                       "应为 UTC 时间，写法如 2025-03-06T17:42:19Z"),
                        .field = "time"});
  }
  return problems;
}

std::vector<Problem> check_learned_log(const Json& document) {
  std::vector<Problem> problems = check_against(Schema::learned_log, document);
  if (!problems.empty()) return problems;
  for (const char* key : {"learned_log", "head"}) {
    const auto& digest = document[key].get_ref<const std::string&>();
    if (digest.size() != 32 || digest.find_first_not_of("0123456789abcdef") != std::string::npos) {
      problems.push_back(
          {.message = say("expected 32 hex digits in lower case", "应为 32 位小写十六进制数字"),
           .field = key});
    }
  }
  check_sizes(document, "", problems);
  if (!document["counts"].is_null()) check_counts(document["counts"], problems);
  return problems;
}

}  // namespace errkb::intake
