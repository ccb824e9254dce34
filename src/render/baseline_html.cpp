#include "render/baseline_html.hpp"

#include <nlohmann/json.hpp>

#include "model/digest.hpp"
#include "render/frame_html.hpp"

namespace errkb::render {
namespace {

using model::Json;
using model::member;
using model::string_member;

constexpr std::size_t changes_in_view = 4;
constexpr std::size_t most_changes_listed = 100;
constexpr std::size_t longest_name = 200;

Html change_item(const Json& change, Wording say) {
  const bool is_known = member(change, "id").is_string();
  const std::uint64_t count = count_member(change, "count");
  const std::uint64_t before = count_member(change, "before");
  Html name = box("span", is_known ? "" : "template",
                  clip_end(string_member(change, is_known ? "id" : "template"), longest_name));
  if (count > 0) name = Html::link_within_page(anchor_of(change), name);
  std::string figures = grouped(count);
  if (before > 0) {
    figures =
        count > 0 ? grouped(before) + " → " + figures : say("was {}", "原有 {}", grouped(before));
  }
  return box("li", "", name, " ", box("span", "figures", figures));
}

Html change_list(const Json& changes, std::string_view trend, const std::string& heading,
                 Wording say) {
  Html in_view;
  Html folded;
  const std::size_t listed = std::min(changes.size(), most_changes_listed);
  for (std::size_t index = 0; index < listed; ++index) {
    (index < changes_in_view ? in_view : folded) += change_item(changes[index], say);
  }
  if (listed < changes.size()) {
    folded += box("li", "aside",
                  say("and {} not listed", "另有 {} 种未列出", grouped(changes.size() - listed)));
  }
  Html content = box("ul", "", in_view);
  if (changes.empty()) content = box("p", "aside", say("None", "无"));
  if (!folded.empty()) {
    const std::string more =
        say("{} more", "另有 {} 种", grouped(changes.size() - changes_in_view));
    content += box("details", "", box("summary", "", more), box("ul", "", folded));
  }
  return box("div", "card",
             subhead(joined(heading, " ",
                            box("span", fmt::format("badge {}", trend), grouped(changes.size())))),
             content);
}

}  // namespace

std::string anchor_of(const Json& finding) {
  const bool is_known = member(finding, "id").is_string();
  return (is_known ? "known-" : "unknown-") +
         model::digest(string_member(finding, is_known ? "id" : "template")).substr(0, 12);
}

Trends::Trends(const Json& summary) {
  for (const char* trend : {"new", "growing"}) {
    std::size_t position = 0;
    for (const Json& change : member(member(summary, "baseline"), trend)) {
      if (position++ < most_changes_listed) listed_.insert(anchor_of(change));
      count_before_[anchor_of(change)] = count_member(change, "before");
    }
  }
}

std::string Trends::of(const Json& finding) const {
  const auto found = count_before_.find(anchor_of(finding));
  if (found == count_before_.end()) return "";
  return found->second == 0 ? "new" : "growing";
}

Html Trends::badge(const Json& finding, Wording say) const {
  const auto found = count_before_.find(anchor_of(finding));
  if (found == count_before_.end()) return {};
  if (found->second == 0) return box("span", "badge new", say("new", "新出现"));
  return box("span", "badge growing", say("up from {}", "增多，原有 {}", grouped(found->second)));
}

bool Trends::is_listed(const Json& finding) const { return listed_.contains(anchor_of(finding)); }

Html baseline_html(const Json& summary, Wording say) {
  const Json& baseline = member(summary, "baseline");
  if (baseline.is_null()) return {};
  return box("div", "changes",
             change_list(member(baseline, "new"), "new", say("New", "新出现"), say),
             change_list(member(baseline, "growing"), "growing", say("Growing", "增多"), say),
             change_list(member(baseline, "gone"), "gone", say("Gone", "已消失"), say));
}

}  // namespace errkb::render
