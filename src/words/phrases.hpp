// Words for errkb's JSON that the terminal, HTML and Markdown share. It is a header that depends on
// no layer, so that the command can have them and still know the library by errkb.h alone.
// `say(english, chinese, arguments...)` formats in the reader's language.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>

namespace errkb::words {

using Json = nlohmann::ordered_json;

/// Null where there is none.
inline const Json& at(const Json& object, const char* key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

inline std::string text_or_none(const Json& value) {
  return value.is_string() ? value.get<std::string>() : "";
}

inline long percent_of(const Json& rate) {
  return rate.is_number() ? std::lround(100 * rate.get<double>()) : 0;
}

/// "12,480"
inline std::string grouped(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

/// A severity, or the value of one of a verdict's enums. Any other text stays as it is.
std::string enum_in_words(const std::string& value, const auto& say) {
  static const std::map<std::string, std::pair<const char*, const char*>> words{
      {"error", {"error", "错误"}},
      {"warning", {"warning", "警告"}},
      {"info", {"info", "信息"}},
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

std::string after_colon(const std::string& text, const auto& say) {
  return text.empty() ? "" : say(": {}", "：{}", text);
}

std::string cause_heading(const Json& record, const auto& say) {
  if (at(record, "role") == "wrapper") {
    return say("Why (this line only says that something else failed)",
               "原因（这一行只说明别处出了错）");
  }
  if (at(record, "role") == "symptom") {
    return say("Why (a symptom: the cause lies elsewhere)", "原因（这是症状，根源在别处）");
  }
  if (at(record, "general") == true) {
    return say("Why (general advice: the exact cause is not known)",
               "原因（通用建议，具体原因未知）");
  }
  return say("Why", "原因");
}

/// How far the record was checked, as a sentence; "" where it does not say.
std::string provenance(const Json& record, const auto& say) {
  const std::string tier = text_or_none(at(record, "verification_tier"));
  if (tier == "ai_generated") {
    return say("Model-written record, unchecked.", "本记录由模型编写，未经核对。");
  }
  if (tier == "sourced") return say("Record checked against a source.", "本记录已对照来源核对。");
  if (tier == "reproduced") {
    return say("Error and fix reproduced by a test.", "该错误及其修复已由测试复现。");
  }
  return tier.empty() ? "" : say("Record tier: {}.", "记录级别：{}。", tier);
}

/// Another record, how likely it is, and how it bears on this one.
std::string neighbour_in_words(const Json& other, const auto& say) {
  std::string text = text_or_none(at(other, "id"));
  const Json& probability = at(other, "probability");
  if (const Json& learned = at(other, "learned"); !learned.is_null()) {
    const std::string count = at(learned, "count").dump();
    text += probability.is_null()
                ? say(" ({} times in your logs)", "（在你的日志中出现 {} 次）", count)
                : say(" ({} of {} times in your logs)", "（在你的日志中 {1} 次中有 {0} 次）", count,
                      at(learned, "out_of").dump());
  } else if (!probability.is_null()) {
    text += say(" (est. {}%)", "（估计 {}%）", percent_of(probability));
  }
  return text + after_colon(text_or_none(at(other, "condition")), say) +
         after_colon(text_or_none(at(other, "distinction")), say);
}

/// "rank 3; node gpu07", or "". `listed` words a JSON array of names.
std::string culprits_in_words(const Json& verdict, const auto& listed, const auto& say) {
  std::string text;
  for (const auto& [key, english, chinese] :
       {std::tuple("ranks", "rank {}", "rank {}"), std::tuple("nodes", "node {}", "节点 {}"),
        std::tuple("gpus", "GPU {}", "GPU {}"), std::tuple("ports", "port {}", "端口 {}")}) {
    const Json& names = at(verdict, key);
    if (!names.empty()) text += (text.empty() ? "" : "; ") + say(english, chinese, listed(names));
  }
  return text;
}

/// "Xid 79 name: meaning"
std::string decoded_in_words(const Json& code, const auto& say) {
  const std::string number = text_or_none(at(code, "code"));
  const std::string name = text_or_none(at(code, "name"));
  return fmt::format("{} {}{}{}", text_or_none(at(code, "table")), number,
                     name == number || name.empty() ? "" : " " + name,
                     after_colon(text_or_none(at(code, "meaning")), say));
}

}  // namespace errkb::words
