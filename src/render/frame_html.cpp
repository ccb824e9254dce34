#include "render/frame_html.hpp"

#include <nlohmann/json.hpp>

namespace errkb::render {
namespace {

using model::Json;
using model::member;
using model::string_member;

constexpr std::size_t most_messages = 100;
constexpr std::size_t messages_in_view = 3;
constexpr std::size_t longest_message = 1000;

Html message_notice(const Json& messages, std::string_view css_class, const std::string& heading,
                    Wording say) {
  if (messages.empty()) return {};
  Html items;
  for (std::size_t index = 0; index < std::min(messages.size(), most_messages); ++index) {
    items += box("li", "", clip_end(string_member(messages[index], "message"), longest_message));
  }
  if (messages.size() > most_messages) {
    items +=
        box("li", "", say("and {} more", "另有 {} 条", grouped(messages.size() - most_messages)));
  }
  return tag("details",
             {{"class", fmt::format("notice {}", css_class)},
              {"open", "", css_class == "error" && messages.size() <= messages_in_view}},
             box("summary", "", heading), box("ul", "", items));
}

}  // namespace

Html title(const Html& text) {
  return tag("div", {{"class", "headline"}, {"role", "heading"}, {"aria-level", "2"}}, text);
}

Html subhead(const Html& text) {
  return tag("div", {{"class", "subhead"}, {"role", "heading"}, {"aria-level", "3"}}, text);
}

Html part(std::string_view css_class, const std::string& heading, const Html& content) {
  return content.empty() ? Html() : box("div", css_class, subhead(heading), content);
}

Html list_part(const TitledList& list) {
  Html items;
  for (const std::string& item : list.items) items += box("li", "", Html::lines(item));
  return part("listed", list.title, box("ul", "", items));
}

Html fold(const Html& label, const Html& content) {
  if (content.empty()) return {};
  return box("details", "fold", box("summary", "", label), box("div", "advice", content));
}

Html labelled(std::string_view css_class, const Labelled& remark) {
  if (remark.text.empty()) return {};
  return box("p", css_class, box("b", "", remark.label), Html::lines(remark.text));
}

Html notices(const Json& report, Wording say) {
  Html all;
  if (member(report, "partial") == true) {
    all +=
        tag("p", {{"class", "notice error partial"}, {"role", "alert"}}, interruption_notice(say));
  }
  const Json& problems = member(report, "problems");
  const Json& warnings = member(report, "warnings");
  all += message_notice(problems, "error", problems_title(problems, say), say);
  return all += message_notice(warnings, "warning", warnings_title(warnings, say), say);
}

}  // namespace errkb::render
