#include "render/verdict_html.hpp"

#include <nlohmann/json.hpp>

#include "render/advice_html.hpp"
#include "render/match_html.hpp"

namespace errkb::render {
namespace {

using model::Json;
using model::member;
using model::string_member;

constexpr std::size_t evidence_lead_bytes = 200;
constexpr std::size_t items_in_view = 5;

Html cited(const Html& meaning, const Json& line, const Html& quote, Wording say) {
  return box("div", "cited", box("p", "", meaning, " ", box("bdi", "aside", place_of(line, say))),
             box("pre", "line", quote));
}

Html first_in_view(const std::vector<Html>& items, Wording say) {
  Html in_view;
  Html folded;
  for (std::size_t index = 0; index < items.size(); ++index) {
    (index < items_in_view ? in_view : folded) += items[index];
  }
  if (folded.empty()) return in_view;
  return in_view +=
         fold(say("{} more", "另有 {} 条", grouped(items.size() - items_in_view)), folded);
}

Html evidence(const Json& verdict, Wording say) {
  const Json& root = member(verdict, "root");
  std::vector<Html> lines;
  for (const Json& line : member(verdict, "evidence")) {
    const auto is_same = [&](const char* key) { return member(line, key) == member(root, key); };
    const bool is_root = is_same("file") && is_same("line") && is_same("text");
    lines.push_back(cited(joined(box("span", "badge error", is_root ? say("root", "根因") : ""),
                                 string_member(line, "why")),
                          line, highlighted_line(line, evidence_lead_bytes), say));
  }
  Html codes;
  for (const Json& code : member(verdict, "decoded")) {
    codes += box("p", "aside", decoded_in_words(code, say));
  }
  return part("evidence-lines", say("Evidence", "证据"), joined(first_in_view(lines, say), codes));
}

Html groups(const Json& list, Wording say) {
  std::vector<Html> items;
  for (const Json& group : list) {
    items.push_back(cited(group_in_words(group, say), group,
                          highlighted_line(group, evidence_lead_bytes), say));
  }
  return first_in_view(items, say);
}

Html next_steps(const Json& verdict, Wording say) {
  Html steps;
  for (const Json& step : member(verdict, "next_steps")) {
    steps += box("li", "", box("p", "action", string_member(step, "action")),
                 box("pre", "command", Html::lines(string_member(step, "how"))));
  }
  return box("div", "advice", part("next-steps", say("Next", "下一步"), box("ol", "", steps)));
}

Html background(const Json& verdict, Wording say) {
  const TitledList runbook = runbook_of(verdict, say);
  Html steps;
  for (const std::string& step : runbook.items) steps += box("li", "", step);
  return joined(fold(runbook.title, box("ol", "", steps)),
                fold(say("Set aside", "已排除"), groups(member(verdict, "set_aside"), say)),
                box("p", "aside", extent_read(verdict, say)));
}

std::string class_of(const Json& verdict) {
  if (member(verdict, "terminal_state") == "succeeded") return "card verdict succeeded";
  return member(verdict, "root").is_null() ? "card verdict mild" : "card verdict";
}

}  // namespace

Html verdict_html(const Json& verdict, Extent extent, Wording say) {
  Html facts;
  for (const Labelled& fact : verdict_facts(verdict, say)) facts += labelled("", fact);
  const Json& root = member(verdict, "root");
  const Html advice = root.is_null() ? Html() : match_html(root, Extent::brief, say);
  const Html rest = joined(
      next_steps(verdict, say),
      part("symptoms", say("Symptoms", "连带症状"), groups(member(verdict, "symptoms"), say)),
      part("", say("Other errors", "其他错误"), groups(member(verdict, "other_errors"), say)),
      background(verdict, say));
  const Html body = extent == Extent::full
                        ? joined(evidence(verdict, say), advice, rest)
                        : joined(advice, fold(say("Evidence and next steps", "证据和下一步"),
                                              joined(evidence(verdict, say), rest)));
  return box("div", "result", notices(verdict, say),
             box("div", class_of(verdict), title(verdict_title(verdict, say)),
                 box("div", "conclusions", facts),
                 box("p", "prose", Html::lines(string_member(verdict, "summary"))), body));
}

}  // namespace errkb::render
