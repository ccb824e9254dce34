#include "render/advice_html.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace errkb::render {
namespace {

using model::Json;
using model::member;
using model::string_member;

constexpr std::size_t quoted_bytes = 600;
constexpr std::size_t longest_capture = 200;
constexpr std::size_t longest_path = 400;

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

std::string last_words(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  const std::size_t space = text.find(' ', text.size() - bytes - 1);
  return clip_start(text, space == std::string_view::npos ? bytes : text.size() - space);
}

Html remark(std::string_view css_class, const std::string& label, const std::string& text) {
  if (text.empty()) return {};
  return box("p", css_class, box("b", "", label), Html::lines(text));
}

Html fix_item(const Json& fix, Wording say) {
  const std::string action = string_member(fix, "action");
  const std::string how = string_member(fix, "how");
  const std::string kind = string_member(fix, "kind");
  const bool applies = member(fix, "applies") == true;
  Html badges = box("span", "badge", rate_in_words(fix, say));
  if (kind == "mitigation") badges += box("span", "badge", say("mitigation", "缓解措施"));
  if (kind == "diagnostic") badges += box("span", "badge", say("diagnostic", "排查手段"));
  return box("li", "", box("p", "action", action, " ", badges),
             remark("aside",
                    applies ? say("Applies here: ", "此处适用：") : say("Only if: ", "适用条件："),
                    string_member(fix, "condition")),
             remark("aside", say("To tell: ", "判断方法："),
                    applies ? "" : string_member(fix, "how_to_tell")),
             box("p", "aside", Html::lines(string_member(fix, "why_fails"))),
             box("pre", "command", Html::lines(how == action ? "" : how)),
             remark("risk", say("Risk: ", "风险："), string_member(fix, "risk")));
}

Html fix_items(const Json& fixes, Wording say) {
  Html items;
  for (const Json& fix : fixes) items += fix_item(fix, say);
  return items;
}

Html part(std::string_view css_class, const std::string& heading, const Html& content) {
  return content.empty() ? Html() : box("div", css_class, box("h3", "", heading), content);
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

std::string provenance(const std::string& tier, Wording say) {
  if (tier == "ai_generated") {
    return say("Model-written record, unchecked.", "本记录由模型编写，未经核对。");
  }
  if (tier == "sourced") return say("Record checked against a source.", "本记录已对照来源核对。");
  if (tier == "reproduced") {
    return say("Error and fix reproduced by a test.", "该错误及其修复已由测试复现。");
  }
  return tier.empty() ? "" : say("Record tier: {}.", "记录级别：{}。", tier);
}

}  // namespace

Html severity_badge(const Json& record, Wording say) {
  const std::string severity = string_member(record, "severity");
  const bool is_mild = severity == "warning" || severity == "info";
  return box("span", "badge " + (is_mild ? severity : "error"), say.severity(severity));
}

Html highlighted_line(const Json& hit, std::size_t lead_bytes) {
  const std::string text = string_member(hit, "text");
  const Json& span = member(hit, "span");
  if (span.size() != 2) return clip_end(text, 3 * quoted_bytes);
  const std::size_t begin = character_start(text, span.front().get<std::size_t>());
  const std::size_t end = std::max(begin, character_start(text, span.back().get<std::size_t>()));
  const std::string_view line = text;
  return joined(last_words(line.substr(0, begin), lead_bytes),
                box("mark", "", clip_end(line.substr(begin, end - begin), quoted_bytes)),
                clip_end(line.substr(end), quoted_bytes));
}

Html file_name(const Json& object, Wording say) {
  const std::string file = string_member(object, "file");
  if (file.empty()) return say("(text)", "（文本）");
  if (file == "-") return say("(standard input)", "（标准输入）");
  // Right-to-left letters in a name must not swap it with the line number.
  return box("bdi", "", clip_start(file, longest_path));
}

Html quoted_hit(const Json& hit, Wording say) {
  Html captures;
  for (const auto& capture : member(hit, "captures").items()) {
    if (!capture.value().is_string()) continue;
    captures += box("span", "", capture.key(), " = ",
                    box("code", "", clip_end(capture.value().get<std::string>(), longest_capture)));
  }
  std::string time = string_member(hit, "time");
  std::ranges::replace(time, 'T', ' ');
  const Html place = joined(file_name(hit, say), fmt::format(":{}", count_member(hit, "line")));
  return box("div", "hit", box("p", "place", box("span", "", place), " ", box("span", "", time)),
             box("pre", "line", highlighted_line(hit, quoted_bytes)),
             box("p", "captures", captures));
}

Html advice_html(const Json& record, Wording say) {
  Html cause = box("p", "prose", Html::lines(string_member(record, "root_cause")));
  for (const std::string& note : model::strings_under(record, {"notes"})) {
    cause += remark("risk", say("Note: ", "注意："), note);
  }
  Html sources;
  for (const std::string& source : model::strings_under(record, {"sources"})) {
    sources += box("li", "", Html::link(source));
  }
  return box("div", "advice", part("cause", cause_heading(record, say), cause),
             part("fixes", say("Try", "建议尝试"),
                  box("ol", "", fix_items(member(record, "workarounds"), say))),
             part("dead-ends", say("Avoid", "不要白费力气"),
                  box("ul", "", fix_items(member(record, "dead_ends"), say))),
             part("sources", say("Sources", "来源"), box("ul", "", sources)),
             box("p", "aside", provenance(string_member(record, "verification_tier"), say)));
}

}  // namespace errkb::render
