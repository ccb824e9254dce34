#include "render/phrases.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "render/html.hpp"

namespace errkb::render {
namespace {

using model::Json;
using model::member;
using model::string_member;
using words::after_colon;
using words::enum_in_words;
using words::neighbour_in_words;

constexpr std::size_t most_names = 24;
constexpr std::size_t longest_named_path = 400;
constexpr std::size_t longest_signature = 200;

std::string rate_in_words(const Json& fix, Wording say) {
  const bool is_workaround = fix.contains("success_rate");
  const long percent = words::percent_of(member(fix, is_workaround ? "success_rate" : "fail_rate"));
  const std::uint64_t reports = count_member(fix, "reports");
  if (reports == 0) {
    return is_workaround ? say("est. {}% success", "估计成功率 {}%", percent)
                         : say("est. {}% in vain", "估计 {}% 无效", percent);
  }
  std::string text = is_workaround ? say("{}% success", "成功率 {}%", percent)
                                   : say("{}% in vain", "{}% 无效", percent);
  text += say.counted(reports, " after {} report", "，基于 {} 次反馈");
  if (const Json& interval = member(fix, "interval"); interval.size() == 2) {
    text += say(", likely {}–{}%", "，区间 {}–{}%", words::percent_of(interval.front()),
                words::percent_of(interval.back()));
  }
  return text;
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

std::vector<std::string> cautions_of(const Json& record, Wording say) {
  std::vector<std::string> cautions = model::strings_under(record, {"notes"});
  if (member(record, "workarounds").empty() && !member(record, "tried").empty()) {
    cautions.push_back(
        say("You have tried every fix that applies.", "所有适用的修复你都已经试过了。"));
  }
  return cautions;
}

std::string first_fix_of(const Json& record) {
  const Json& workarounds = member(record, "workarounds");
  return workarounds.empty() ? "" : string_member(workarounds.front(), "action");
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

std::string verdict_title(const Json& verdict, Wording say) {
  const auto word = [&](const char* key) {
    return enum_in_words(string_member(verdict, key), say);
  };
  std::string title = say("Job: {}", "任务：{}", word("terminal_state"));
  if (!word("sub_domain").empty()) title += say(". Cause: {}", "。原因：{}", word("sub_domain"));
  Json candidates = Json::array();
  for (const Json& name : member(verdict, "candidates")) {
    candidates.push_back(enum_in_words(name, say));
  }
  return title + (candidates.empty() ? "" : say(" ({})", "（{}）", listed(candidates, say)));
}

std::vector<Labelled> verdict_facts(const Json& verdict, Wording say) {
  const std::string culprits =
      words::culprits_in_words(verdict, [&](const Json& names) { return listed(names, say); }, say);
  const std::string recovery = string_member(verdict, "recovery");
  if (culprits.empty() && recovery.empty()) return {};
  return {{say("Culprit: ", "肇事者："), culprits.empty() ? say("none named", "未指认") : culprits},
          {say("Recovery: ", "恢复方式："),
           enum_in_words(recovery.empty() ? "unknown" : recovery, say)}};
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
                             enum_in_words(string_member(step, "status"), say)));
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
