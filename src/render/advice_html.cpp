#include "render/advice_html.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "render/frame_html.hpp"

namespace errkb::render {
namespace {

using model::Json;
using model::member;
using model::string_member;

constexpr std::size_t quoted_bytes = 600;
constexpr std::size_t longest_capture = 200;
constexpr std::size_t longest_path = 400;

std::string last_words(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  const std::size_t space = text.find(' ', text.size() - bytes - 1);
  return clip_start(text, space == std::string_view::npos ? bytes : text.size() - space);
}

Html fix_item(const Json& fix, Wording say) {
  const std::string action = string_member(fix, "action");
  const std::string how = string_member(fix, "how");
  Html badges;
  for (const std::string& remark : fix_remarks(fix, say)) badges += box("span", "badge", remark);
  Html conditions;
  for (const Labelled& condition : fix_conditions(fix, say)) {
    conditions += labelled("aside", condition);
  }
  return box("li", "", box("p", "action", action, " ", badges), conditions,
             box("p", "aside", Html::lines(string_member(fix, "why_fails"))),
             box("pre", "command", Html::lines(how == action ? "" : how)),
             labelled("risk", {say("Risk: ", "风险："), string_member(fix, "risk")}));
}

Html fix_items(const Json& fixes, std::size_t begin, std::size_t end, Wording say) {
  Html items;
  for (std::size_t index = begin; index < std::min(end, fixes.size()); ++index) {
    items += fix_item(fixes[index], say);
  }
  return items;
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
  const std::uint64_t line = count_member(hit, "line");
  const Html place = joined(file_name(hit, say), line == 0 ? "" : fmt::format(":{}", line));
  return box("div", "hit", box("p", "place", box("span", "", place), " ", box("span", "", time)),
             box("pre", "line", highlighted_line(hit, quoted_bytes)),
             box("p", "captures", captures));
}

Html cause_and_fixes(const Json& record, std::size_t fixes, Wording say) {
  Html cause = box("p", "prose", Html::lines(string_member(record, "root_cause")));
  for (const std::string& caution : cautions_of(record, say)) {
    cause += labelled("risk", {say("Note: ", "注意："), caution});
  }
  return joined(part("cause", cause_heading(record, say), cause),
                part("fixes", say("Try", "建议尝试"),
                     box("ol", "", fix_items(member(record, "workarounds"), 0, fixes, say))));
}

Html further_advice(const Json& record, std::size_t fixes_shown, Wording say) {
  Html all;
  if (const Json& fixes = member(record, "workarounds"); fixes.size() > fixes_shown) {
    all += part("fixes", say("Then try", "还可以尝试"),
                tag("ol", {{"start", std::to_string(fixes_shown + 1)}},
                    fix_items(fixes, fixes_shown, all_fixes, say)));
  }
  all += part("dead-ends", say("Avoid", "不要白费力气"),
              box("ul", "", fix_items(member(record, "dead_ends"), 0, all_fixes, say)));
  for (const TitledList& list : related_lists(record, say)) all += list_part(list);
  Html sources;
  for (const std::string& source : model::strings_under(record, {"sources"})) {
    sources += box("li", "", Html::link(source));
  }
  return all += part("listed", say("Sources", "来源"), box("ul", "", sources));
}

Html advice_html(const Json& record, Wording say) {
  return box("div", "advice", cause_and_fixes(record, all_fixes, say),
             further_advice(record, all_fixes, say), box("p", "aside", provenance(record, say)));
}

}  // namespace errkb::render
