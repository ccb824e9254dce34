#include "render/match_html.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "render/advice_html.hpp"

namespace errkb::render {
namespace {

using model::Json;
using model::member;
using model::string_member;

constexpr std::size_t match_lead_bytes = 200;
constexpr std::size_t longest_quote = 1000;

Html heading_of(const Json& match, const std::string& note, Wording say) {
  const std::string id = string_member(match, "id");
  return joined(severity_badge(match, say), " ",
                id.empty() ? say("No record knows this error", "没有记录收录这个错误") : id, " ",
                box("bdi", "aside", note));
}

Html message_html(const Json& match) {
  if (member(match, "text").is_null()) {
    return box("pre", "line",
               Html::lines(clip_end(string_member(match, "signature"), longest_quote)));
  }
  return box("pre", "line", highlighted_line(match, match_lead_bytes));
}

/// The other lines and the settings that chose among the fixes.
Html grounds_of(const Json& match, Wording say) {
  std::set<std::string> seen;
  TitledList grounds{say("What decided the advice", "建议的依据"), {}};
  for (const char* list : {"workarounds", "dead_ends", "ruled_out"}) {
    for (const Json& fix : member(match, list)) {
      for (const Json& item : member(fix, "evidence")) {
        const bool is_given = member(item, "line").is_null();
        if (!is_given && member(item, "text") == member(match, "text")) continue;
        const std::string text =
            is_given ? string_member(item, "why")
                     : say("{}: {}", "{}：{}", place_of(item, say), string_member(item, "text"));
        if (seen.insert(text).second) grounds.items.push_back(clip_end(text, longest_quote));
      }
    }
  }
  return list_part(grounds);
}

Html details_of(const Json& match, std::size_t fixes_shown, Wording say) {
  Html patterns;
  for (const std::string& pattern : model::strings_under(match, {"patterns"})) {
    patterns += box("pre", "pattern", pattern);
  }
  return joined(further_advice(match, fixes_shown, say), grounds_of(match, say),
                part("", say("Patterns", "匹配模式"), patterns));
}

Html card(const Json& match, const Html& content) {
  const bool is_mild =
      member(match, "severity") == "warning" || member(match, "severity") == "info";
  return box("div", is_mild ? "card match mild" : "card match", content);
}

Html brief_card(const Json& match, const Html& others, Wording say) {
  const std::size_t fixes = member(match, "workarounds").size();
  const std::size_t dead_ends = member(match, "dead_ends").size();
  std::string label = say("Details", "详情");
  if (fixes > fixes_in_brief) {
    label += say.counted(fixes - fixes_in_brief, " · {} more workaround", " · 另有 {} 种修复");
  }
  if (dead_ends > 0) label += say.counted(dead_ends, " · {} dead end", " · {} 种无效做法");
  const bool is_known = !string_member(match, "id").empty();
  const std::string source = provenance(match, say);
  return card(match,
              joined(title(heading_of(match, source.empty() ? "errkb" : "errkb · " + source, say)),
                     box("div", "advice", cause_and_fixes(match, fixes_in_brief, say)),
                     is_known ? fold(label, joined(message_html(match),
                                                   details_of(match, fixes_in_brief, say), others))
                              : joined(message_html(match), others)));
}

Html explanation_of(const Json& match, Wording say) {
  return joined(message_html(match),
                box("div", "advice", cause_and_fixes(match, all_fixes, say),
                    details_of(match, all_fixes, say), box("p", "aside", provenance(match, say))));
}

}  // namespace

Html match_html(const Json& match, Extent extent, Wording say) {
  if (extent == Extent::brief) return brief_card(match, {}, say);
  const std::string note = member(match, "origin") == "user" ? say("your record", "你的记录")
                                                             : occurrence_of(match, say);
  return card(match, joined(title(heading_of(match, note, say)), explanation_of(match, say)));
}

Html matches_html(const Json& report, Extent extent, Wording say) {
  const Json& matches = member(report, "matches");
  if (matches.empty()) {
    return box("div", "result", notices(report, say),
               box("p", "", say("No known error matches.", "没有匹配的已知错误。")),
               list_part(guesses_of(report, say)));
  }
  Html folded;
  for (std::size_t index = 1; index < matches.size(); ++index) {
    const Json& match = matches[index];
    folded += fold(heading_of(match, occurrence_of(match, say), say), explanation_of(match, say));
  }
  const Html others = part("", say("Also found", "另外还发现"), folded);
  return box("div", "result", notices(report, say),
             extent == Extent::brief ? brief_card(matches.front(), others, say)
                                     : joined(match_html(matches.front(), extent, say), others));
}

}  // namespace errkb::render
