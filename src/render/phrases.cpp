#include "render/phrases.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "render/html.hpp"

namespace errkb::render {
namespace {

using model::Json;
using model::member;
using model::string_member;

constexpr std::size_t most_names = 24;
constexpr std::size_t longest_named_path = 400;
constexpr std::size_t longest_signature = 200;

long percent_of(const Json& rate) {
  return rate.is_number() ? std::lround(100 * rate.get<double>()) : 0;
}

std::string rate_in_words(const Json& fix, Wording say) {
  const bool is_workaround = fix.contains("success_rate");
  const long percent = percent_of(member(fix, is_workaround ? "success_rate" : "fail_rate"));
  const std::uint64_t reports = count_member(fix, "reports");
  if (reports == 0) {
    return is_workaround ? say("est. {}% success", "估计成功率 {}%", percent)
                         : say("est. {}% in vain", "估计 {}% 无效", percent);
  }
  std::string words = is_workaround ? say("{}% success", "成功率 {}%", percent)
                                    : say("{}% in vain", "{}% 无效", percent);
  words += say.counted(reports, " after {} report", "，基于 {} 次反馈");
  if (const Json& interval = member(fix, "interval"); interval.size() == 2) {
    words += say(", likely {}–{}%", "，区间 {}–{}%", percent_of(interval.front()),
                 percent_of(interval.back()));
  }
  return words;
}

std::string after_colon(const std::string& text, Wording say) {
  return text.empty() ? "" : say(": {}", "：{}", text);
}

std::string neighbour_in_words(const Json& other, Wording say) {
  std::string text = string_member(other, "id");
  const Json& probability = member(other, "probability");
  if (const Json& learned = member(other, "learned"); !learned.is_null()) {
    const std::uint64_t count = count_member(learned, "count");
    text += probability.is_null()
                ? say(" ({} times in your logs)", "（在你的日志中出现 {} 次）", count)
                : say(" ({} of {} times in your logs)", "（在你的日志中 {1} 次中有 {0} 次）", count,
                      count_member(learned, "out_of"));
  } else if (!probability.is_null()) {
    text += say(" (est. {}%)", "（估计 {}%）", percent_of(probability));
  }
  return text + after_colon(string_member(other, "condition"), say) +
         after_colon(string_member(other, "distinction"), say);
}

std::string listed(const Json& names, Wording say) {
  std::vector<std::string> shown;
  for (const Json& name : names) {
    if (shown.size() == most_names) {
      shown.push_back(say("and {} more", "另有 {} 个", grouped(names.size() - most_names)));
      break;
    }
    shown.push_back(name.is_string() ? name.get<std::string>() : name.dump());
  }
  return fmt::format("{}", fmt::join(shown, ", "));
}

}  // namespace

std::vector<std::string> fix_remarks(const Json& fix, Wording say) {
  std::vector<std::string> remarks{rate_in_words(fix, say)};
  const std::string kind = string_member(fix, "kind");
  if (kind == "mitigation") remarks.push_back(say("mitigation", "缓解措施"));
  if (kind == "diagnostic") remarks.push_back(say("diagnostic", "排查手段"));
  return remarks;
}

std::vector<Labelled> fix_conditions(const Json& fix, Wording say) {
  const bool applies = member(fix, "applies") == true;
  std::vector<Labelled> conditions{
      {applies ? say("Applies here: ", "此处适用：") : say("Only if: ", "适用条件："),
       string_member(fix, "condition")},
      {say("To tell: ", "判断方法："), applies ? "" : string_member(fix, "how_to_tell")}};
  std::erase_if(conditions, [](const Labelled& condition) { return condition.text.empty(); });
  return conditions;
}

std::string cause_heading(const Json& record, Wording say) {
  const std::string role = string_member(record, "role");
  if (role == "wrapper") {
    return say("Why (this line only says that something else failed)",
               "原因（这一行只说明别处出了错）");
  }
  if (role == "symptom") {
    return say("Why (a symptom: the cause lies elsewhere)", "原因（这是症状，根源在别处）");
  }
  if (member(record, "general") == true) {
    return say("Why (general advice: the exact cause is not known)",
               "原因（通用建议，具体原因未知）");
  }
  return say("Why", "原因");
}

std::vector<std::string> cautions_of(const Json& record, Wording say) {
  std::vector<std::string> cautions = model::strings_under(record, {"notes"});
  if (member(record, "workarounds").empty() && !member(record, "tried").empty()) {
    cautions.push_back(
        say("You have tried every fix that applies.", "所有适用的修复你都已经试过了。"));
  }
  return cautions;
}

std::string provenance(const Json& record, Wording say) {
  const std::string tier = string_member(record, "verification_tier");
  if (tier == "ai_generated") {
    return say("Model-written record, unchecked.", "本记录由模型编写，未经核对。");
  }
  if (tier == "sourced") return say("Record checked against a source.", "本记录已对照来源核对。");
  if (tier == "reproduced") {
    return say("Error and fix reproduced by a test.", "该错误及其修复已由测试复现。");
  }
  return tier.empty() ? "" : say("Record tier: {}.", "记录级别：{}。", tier);
}

std::vector<TitledList> related_lists(const Json& record, Wording say) {
  std::vector<TitledList> lists{{say("Does not apply here", "此处不适用"), {}}};
  for (const Json& fix : member(record, "ruled_out")) {
    const std::string condition = string_member(fix, "condition");
    lists.back().items.push_back(
        string_member(fix, "action") +
        (condition.empty() ? "" : say(" (only if: {})", "（适用条件：{}）", condition)));
  }
  for (const auto& [key, title] :
       {std::pair("leads_to", say("Can lead to", "可能引发")),
        std::pair("preceded_by", say("Can follow from", "可能源于")),
        std::pair("frequently_confused_with", say("Not to be confused with", "不要混淆"))}) {
    lists.push_back({title, {}});
    for (const Json& other : member(record, key)) {
      lists.back().items.push_back(neighbour_in_words(other, say));
    }
  }
  std::erase_if(lists, [](const TitledList& list) { return list.items.empty(); });
  return lists;
}

std::string place_of(const Json& line, Wording say) {
  std::string file = clip_start(string_member(line, "file"), longest_named_path);
  const std::uint64_t number = count_member(line, "line");
  if (number == 0) return file;
  if (file.empty() || file == "-") return say("line {}", "第 {} 行", number);
  return fmt::format("{}:{}", file, number);
}

std::string occurrence_of(const Json& match, Wording say) {
  const std::uint64_t count = count_member(match, "count");
  return place_of(match, say) +
         (count > 1 ? say(", {} lines in all", "，共 {} 行", grouped(count)) : "");
}

TitledList guesses_of(const Json& report, Wording say) {
  TitledList guesses{
      say("Similar records (guesses, not matches)", "相似的记录（仅为猜测，并非匹配）"), {}};
  for (const Json& record : member(report, "similar")) {
    guesses.items.push_back(
        string_member(record, "id") +
        after_colon(clip_end(string_member(record, "signature"), longest_signature), say));
  }
  return guesses;
}

std::string verdict_word(const std::string& value, Wording say) {
  static const std::map<std::string, std::pair<const char*, const char*>> words{
      {"succeeded", {"succeeded", "成功"}},
      {"failed", {"failed", "失败"}},
      {"cancelled", {"cancelled", "已取消"}},
      {"timed_out", {"timed out", "超出时限"}},
      {"preempted", {"preempted", "被抢占"}},
      {"unknown", {"unknown", "未知"}},
      {"hardware", {"hardware", "硬件"}},
      {"network", {"network", "网络"}},
      {"storage", {"storage", "存储"}},
      {"gpu_memory", {"GPU memory", "显存"}},
      {"host_memory", {"host memory", "主机内存"}},
      {"user_code", {"user code", "用户代码"}},
      {"configuration", {"configuration", "配置"}},
      {"environment", {"environment", "软件环境"}},
      {"desync", {"desync", "rank 不同步"}},
      {"slow_rank", {"slow rank", "慢 rank"}},
      {"scheduler", {"scheduler", "调度器"}},
      {"ambiguous", {"ambiguous", "尚不能确定"}},
      {"retry", {"retry", "直接重试"}},
      {"retry_elsewhere", {"retry on other nodes", "换节点重试"}},
      {"fix_first", {"fix the cause first", "先解决根因再重试"}},
      {"found", {"found", "发现问题"}},
      {"clear", {"clear", "已排除"}},
      {"open", {"open", "待查"}}};
  const auto known = words.find(value);
  return known == words.end() ? value : say(known->second.first, known->second.second);
}

std::string verdict_title(const Json& verdict, Wording say) {
  const auto word = [&](const char* key) { return verdict_word(string_member(verdict, key), say); };
  std::string title = say("Job: {}", "任务：{}", word("terminal_state"));
  if (!word("sub_domain").empty()) title += say(". Cause: {}", "。原因：{}", word("sub_domain"));
  Json candidates = Json::array();
  for (const Json& name : member(verdict, "candidates")) {
    candidates.push_back(verdict_word(name, say));
  }
  return title + (candidates.empty() ? "" : say(" ({})", "（{}）", listed(candidates, say)));
}

std::vector<Labelled> verdict_facts(const Json& verdict, Wording say) {
  std::vector<std::string> culprits;
  for (const auto& [key, en, zh] :
       {std::tuple("ranks", "rank {}", "rank {}"), std::tuple("nodes", "node {}", "节点 {}"),
        std::tuple("gpus", "GPU {}", "GPU {}"), std::tuple("ports", "port {}", "端口 {}")}) {
    const Json& names = member(verdict, key);
    if (!names.empty()) culprits.push_back(say(en, zh, listed(names, say)));
  }
  const std::string recovery = string_member(verdict, "recovery");
  if (culprits.empty() && recovery.empty()) return {};
  if (culprits.empty()) culprits.push_back(say("none named", "未指认"));
  return {{say("Culprit: ", "肇事者："), fmt::format("{}", fmt::join(culprits, "; "))},
          {say("Recovery: ", "恢复方式："),
           verdict_word(recovery.empty() ? "unknown" : recovery, say)}};
}

std::string decoded_in_words(const Json& code, Wording say) {
  const std::string number = string_member(code, "code");
  const std::string name = string_member(code, "name");
  return fmt::format("{} {}{}{}", string_member(code, "table"), number,
                     name == number || name.empty() ? "" : " " + name,
                     after_colon(string_member(code, "meaning"), say));
}

std::string group_in_words(const Json& group, Wording say) {
  const std::string id = string_member(group, "id");
  const std::size_t ranks = member(group, "ranks").size();
  return fmt::format("{}× {}{}{}", grouped(count_member(group, "count")),
                     id.empty() ? say("an error that no record knows", "没有记录收录的错误") : id,
                     ranks > 1 ? say(" on {} ranks", "，共 {} 个 rank", grouped(ranks)) : "",
                     after_colon(string_member(group, "why"), say));
}

TitledList runbook_of(const Json& verdict, Wording say) {
  const Json& runbook = member(verdict, "runbook");
  TitledList list{say("Runbook: {}", "排查手册：{}", string_member(runbook, "name")), {}};
  for (const Json& step : member(runbook, "steps")) {
    list.items.push_back(say("{} ({})", "{}（{}）", string_member(step, "title"),
                             verdict_word(string_member(step, "status"), say)));
  }
  return list;
}

std::string extent_read(const Json& verdict, Wording say) {
  const Json& read = member(verdict, "read");
  std::string text = say.counted(count_member(read, "files"), "Read {} file", "读取了 {} 个文件");
  for (const auto& [key, en, zh] : {std::tuple("ranks", ", {} rank", "，{} 个 rank"),
                                    std::tuple("nodes", ", {} node", "，{} 个节点")}) {
    if (const std::uint64_t count = count_member(read, key)) text += say.counted(count, en, zh);
  }
  return text + say(".", "。");
}

std::string summary_title(const Json& summary, Wording say) {
  const std::size_t records = member(summary, "signatures").size();
  if (records == 0) return say("No known errors found", "未发现已知错误");
  return say("{}, seen {}", "{}，{}", say.counted(records, "{} known error", "发现 {} 种已知错误"),
             say.counted(count_member(summary, "hits"), "{} time", "共出现 {} 次"));
}

std::vector<std::string> summary_facts(const Json& summary, Wording say) {
  std::vector<std::string> facts{
      period_of(summary), say.counted(count_member(summary, "files"), "{} file", "{} 个文件"),
      say.counted(count_member(summary, "lines"), "{} line", "{} 行"),
      size_in_words(count_member(summary, "bytes"))};
  if (const std::uint64_t skipped = count_member(summary, "binary_files")) {
    facts.push_back(say.counted(skipped, "skipped {} binary file", "跳过 {} 个二进制文件"));
  }
  std::erase(facts, "");
  return facts;
}

std::string interruption_notice(Wording say) {
  return say(
      "The scan was interrupted. This covers only part of the logs, so errors may be missing.",
      "扫描被中断。这里只涵盖部分日志，可能有错误被遗漏。");
}

std::string problems_title(const Json& problems, Wording say) {
  return say.counted(problems.size(), "Could not read {} input", "有 {} 个输入未能读取");
}

std::string warnings_title(const Json& warnings, Wording say) {
  return say.counted(warnings.size(), "The scan gave {} warning", "扫描时有 {} 条警告");
}

}  // namespace errkb::render
