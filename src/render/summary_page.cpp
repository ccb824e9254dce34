#include "render/summary_page.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "render/baseline_html.hpp"
#include "render/findings_html.hpp"
#include "render/html_document.hpp"
#include "render/timeline_chart.hpp"

namespace errkb::render {
namespace {

using model::Json;
using model::member;
using model::string_member;

constexpr std::size_t longest_option = 40;

Html facts(const Json& summary, Wording say) {
  Html items;
  for (const std::string& fact : summary_facts(summary, say)) items += box("li", "", fact);
  return box("ul", "facts", items);
}

Html header(const Json& summary, Wording say) {
  const std::size_t templates = member(summary, "unknown").size();
  Html unknown;
  if (templates > 0) {
    unknown = Html::link_within_page("unknown",
                                     say("{} without a record", "另有 {}尚无记录",
                                         say.counted(templates, "{} more error", "{} 种错误")));
  }
  return box("header", "", box("p", "kicker", say("errkb log report", "errkb 日志报告")),
             box("h1", "", summary_title(summary, say)), box("p", "lead", unknown),
             facts(summary, say));
}

Html option(const std::string& value, const std::string& label) {
  return tag("option", {{"value", value}}, clip_end(label, longest_option));
}

Html menu(const std::string& name, const std::string& label, const std::string& everything,
          const Html& options) {
  if (options.empty()) return {};
  return tag("select", {{"name", name}, {"aria-label", label}}, option("", everything), options);
}

Html button(const std::string& name, const std::string& label) {
  return tag("button", {{"type", "button"}, {"name", name}}, label);
}

/// Hidden until the script shows it.
Html filters(const Json& summary, Wording say) {
  std::set<std::string> severities;
  std::set<std::string> domains;
  for (const Json& record : member(summary, "signatures")) {
    severities.insert(string_member(record, "severity"));
    domains.insert(domain_of(record));
  }
  if (domains.empty() && member(summary, "unknown").empty()) return {};
  Html severity_options;
  for (const char* severity : {"error", "warning", "info"}) {
    if (severities.contains(severity)) severity_options += option(severity, say.severity(severity));
  }
  Html domain_options;
  for (const std::string& domain : domains) domain_options += option(domain, domain);
  Html trend_options;
  if (!member(summary, "baseline").is_null()) {
    trend_options =
        joined(option("new growing", say("new or growing", "新出现或增多")),
               option("new", say("new", "新出现")), option("growing", say("growing", "增多")));
  }
  const std::string prompt = say("Filter by message, file or advice", "按报错、文件或建议筛选");
  return tag(
      "div", {{"class", "filters"}, {"role", "search"}, {"hidden", ""}},
      tag("input",
          {{"type", "search"}, {"name", "text"}, {"placeholder", prompt}, {"aria-label", prompt}}),
      menu("severity", say("Severity", "级别"), say("All severities", "所有级别"),
           severity_options),
      menu("domain", say("Domain", "领域"), say("All domains", "所有领域"), domain_options),
      menu("trend", say("Change", "变化"), say("Changed or not", "不限变化"), trend_options),
      button("reset", say("Reset", "重置")),
      tag("p",
          {{"class", "status"},
           {"role", "status"},
           {"data-wording", say("Showing {} of {}", "显示 {} 种，共 {} 种", "%shown", "%all")}}));
}

Html section(const std::string& id, const std::string& heading, const Html& content) {
  if (content.empty()) return {};
  return tag("section", {{"id", id}}, box("h2", "", heading), content);
}

Html for_script(std::string_view css_class, const Html& content) {
  return tag("p", {{"class", fmt::format("aside {}", css_class)}, {"hidden", ""}}, content);
}

Html timeline(const Json& summary, const TimelineChart& chart, Wording say) {
  if (member(summary, "signatures").empty()) return {};
  if (chart.empty()) {
    return box("p", "aside",
               say("No hit has a time in its log, so there is no chart.",
                   "命中的日志都没有时间，因此没有图表。"));
  }
  return box("div", "card", chart.figure(),
             for_script("chart-help",
                        say("Click or drag to pick a time. With the keyboard: ← →, Shift to "
                            "extend, Esc to clear.",
                            "点击或拖动可选择时间段。键盘操作：← → 选择，Shift 扩展，Esc 取消。")));
}

Html filterable(const Html& introduction, const Html& findings, Wording say) {
  return joined(
      box("div", "introduction", box("p", "aside", introduction),
          tag("button", {{"type", "button"}, {"name", "unfold"}, {"hidden", ""}},
              say("Open or close all", "全部展开或收起"))),
      findings,
      for_script("none-left", say("Nothing here passes the filters.", "没有符合筛选条件的内容。")));
}

Html known(const Json& summary, const TimelineChart& chart, Wording say) {
  if (member(summary, "signatures").empty()) return {};
  return filterable(say("Most frequent first. Open one for its cause, fixes and sample lines.",
                        "按出现次数排序。展开可查看原因、修复方法和日志样例。"),
                    known_findings(summary, chart, 1, say), say);
}

Html unknown(const Json& summary, Wording say) {
  if (member(summary, "unknown_lines").is_null()) {
    return box("p", "aside", say("This scan did not look for them.", "本次扫描未查找未知错误。"));
  }
  const std::uint64_t lines = count_member(summary, "unknown_lines");
  if (lines == 0) {
    return box("p", "aside",
               say("No other line looks like an error.", "没有其他看起来像错误的日志行。"));
  }
  return filterable(
      say("No record explains {} that may report trouble. <*> stands for what varies.",
          "有 {}看起来像错误，但没有记录能解释。<*> 表示可变的部分。",
          say.counted(lines, "{} line", "{} 行日志")),
      unknown_findings(summary, say), say);
}

Html footer(const Json& summary, Wording say) {
  return box(
      "footer", "aside",
      member(summary, "redacted") == true
          ? say("Secrets and personal details were masked where errkb recognised them. ",
                "errkb 能识别的密钥和个人信息已被遮盖。")
          : say("Not redacted: check the log lines for secrets before you share this page. ",
                "未脱敏：分享本页之前，请检查日志中是否含有密钥。"),
      say("A rate marked “est.” is the record's estimate, with no reported outcome behind it.",
          "标有“估计”的比率是记录中的估计值，尚无实际反馈。"));
}

}  // namespace

Html summary_html(const Json& summary, Extent extent, Wording say) {
  const TimelineChart chart(summary, say);
  const Html findings = joined(
      part("", say("Since the baseline", "与基线相比"), baseline_html(summary, say)),
      part("", say("When", "时间分布"), chart.figure()),
      part("", say("Known errors", "已知错误"), known_findings(summary, chart, 0, say)),
      part("", say("Errors without a record", "尚无记录的错误"), unknown_findings(summary, say)));
  return box("div", "result",
             box("header", "", title(summary_title(summary, say)), facts(summary, say)),
             notices(summary, say),
             extent == Extent::full ? findings : fold(say("The errors", "错误详情"), findings));
}

std::string summary_page(const Json& summary, model::Language language) {
  const Wording say{language};
  const TimelineChart chart(summary, say);
  const Html main = box(
      "main", "", notices(summary, say),
      section("changes", say("Since the baseline", "与基线相比"), baseline_html(summary, say)),
      filters(summary, say),
      section("timeline", say("When", "时间分布"), timeline(summary, chart, say)),
      section("known", say("Known errors", "已知错误"), known(summary, chart, say)),
      section("unknown", say("Errors without a record", "尚无记录的错误"), unknown(summary, say)));
  return html_document("errkb: " + summary_title(summary, say),
                       joined(header(summary, say), main, footer(summary, say)), language,
                       {"theme.css", "advice.css", "chart.css", "findings.css", "page.css",
                        "chart.js", "filters.js"});
}

}  // namespace errkb::render
