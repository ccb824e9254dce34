#include "render/findings_html.hpp"

#include <nlohmann/json.hpp>

#include "render/advice_html.hpp"
#include "render/baseline_html.hpp"
#include "render/frame_html.hpp"
#include "render/phrases.hpp"

namespace errkb::render {
namespace {

using model::Json;
using model::member;
using model::string_member;

constexpr std::size_t records_in_view = 20;
constexpr std::size_t templates_in_view = 10;
constexpr std::size_t frequent_templates = 100;
constexpr std::size_t gist_lead_bytes = 24;
constexpr std::size_t longest_template = 600;
constexpr std::size_t longest_command_sample = 2000;

Html folded_list(const std::vector<Html>& rows, std::size_t in_view, Wording say) {
  Html list;
  Html folded;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    (index < in_view ? list : folded) += rows[index];
  }
  if (!folded.empty()) {
    const std::string more = say("{} more", "另有 {} 种", grouped(rows.size() - in_view));
    list += box("details", "more", box("summary", "", more), folded);
  }
  return box("div", "findings", list);
}

/// What a row shows while it is folded.
Html headline(const Json& finding, const Html& what, const Html& sparkline, Wording say) {
  const std::string period = period_of(finding);
  const std::uint64_t files = count_member(finding, "files");
  return box(
      "summary", "",
      box("span", "count", tag("span", {{"class", "in-range"}}),
          box("span", "total", grouped(count_member(finding, "count")))),
      box("span", "what", what),
      box("span", "when", sparkline,
          box("span", "", period.empty() ? say("no time in the log", "日志中没有时间") : period),
          box("span", "", files == 0 ? "" : say.counted(files, "in {} file", "见于 {} 个文件"))));
}

Html file_table(const Json& record, Wording say) {
  const Json& files = member(record, "top_files");
  Html rows;
  for (const Json& file : files) {
    rows += box("li", "", box("span", "", file_name(file, say)), " ",
                box("span", "figures", grouped(count_member(file, "count"))));
  }
  if (const std::uint64_t all = count_member(record, "files"); all > files.size()) {
    rows +=
        box("li", "aside", say.counted(all - files.size(), "and {} more file", "另有 {} 个文件"));
  }
  if (rows.empty()) return {};
  return box("div", "", subhead(say("Where", "出现位置")), box("ul", "files", rows));
}

Html record_gist(const Json& record, const Trends& trends, Wording say) {
  Html gist = box("span", "name", box("b", "id", string_member(record, "id")), " ",
                  severity_badge(record, say), trends.badge(record, say));
  // A real line says more than the signature, whose names and numbers are someone else's.
  const Json& samples = member(record, "samples");
  if (!samples.empty()) {
    gist += box("code", "gist", highlighted_line(samples.front(), gist_lead_bytes));
  }
  if (const std::string action = first_fix_of(record); !action.empty()) {
    gist += box("span", "first-fix", box("b", "", say("Try: ", "建议：")), action);
  }
  return gist;
}

Html record_evidence(const Json& record, Wording say) {
  Html samples;
  for (const Json& sample : member(record, "samples")) samples += quoted_hit(sample, say);
  return box("div", "evidence", box("div", "", subhead(say("Sample lines", "日志样例")), samples),
             file_table(record, say),
             box("div", "", subhead(say("The record's typical message", "记录中的典型报错")),
                 box("p", "aside signature",
                     clip_end(string_member(record, "signature"), longest_template))));
}

/// Backslashes go outside the quotes too, because fish reads them inside.
std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char byte : text) {
    word += byte == '\'' || byte == '\\' ? std::string{'\'', '\\', byte, '\''} : std::string{byte};
  }
  return word + "'";
}

std::string drafting_command(std::string_view line) {
  const std::string word =
      shell_word(line.substr(0, character_start(line, longest_command_sample)));
  // As an argument, such a line would be taken for an option.
  const bool needs_pipe = line.starts_with('-');
  return (needs_pipe ? "printf '%s\\n' " + word + " | errkb new" : "errkb new " + word) +
         " > draft.json";
}

Html template_with_blanks(std::string_view text) {
  constexpr std::string_view blank = "<*>";
  Html html;
  for (std::size_t at = text.find(blank); at != std::string_view::npos; at = text.find(blank)) {
    html += joined(text.substr(0, at), box("span", "blank", blank));
    text.remove_prefix(at + blank.size());
  }
  return html += text;
}

Html template_row(const Json& unknown, const Trends& trends, Wording say) {
  const Json& sample = member(unknown, "sample");
  const std::string text = clip_end(string_member(unknown, "template"), longest_template);
  const Html what = box("span", "name", box("code", "template", template_with_blanks(text)), " ",
                        trends.badge(unknown, say));
  const Html drafting = box("div", "drafting", subhead(say("Write it down", "把它记下来")),
                            box("pre", "command", drafting_command(string_member(sample, "text"))),
                            box("p", "aside",
                                say("Add the cause and a fix to the draft, then run ",
                                    "在草稿中补上原因和修复方法，然后运行 "),
                                box("code", "", "errkb import draft.json"), say(".", "。")));
  return tag("details",
             {{"class", "finding"},
              {"id", anchor_of(unknown)},
              {"data-trend", trends.of(unknown)},
              {"data-first", string_member(unknown, "first")},
              {"data-last", string_member(unknown, "last")}},
             headline(unknown, what, {}, say),
             box("div", "body",
                 box("div", "", subhead(say("Sample line", "日志样例")), quoted_hit(sample, say)),
                 drafting));
}

}  // namespace

std::string domain_of(const Json& record) {
  if (std::string domain = string_member(record, "domain"); !domain.empty()) return domain;
  const std::string id = string_member(record, "id");
  return id.substr(0, id.find('/'));
}

Html known_findings(const Json& summary, const TimelineChart& chart, std::size_t rows_open,
                    Wording say) {
  const Trends trends(summary);
  std::vector<Html> rows;
  for (const Json& record : member(summary, "signatures")) {
    const std::size_t index = rows.size();
    rows.push_back(
        tag("details",
            {{"class", "finding"},
             {"id", anchor_of(record)},
             {"open", "", index < rows_open},
             {"data-severity", string_member(record, "severity")},
             {"data-domain", domain_of(record)},
             {"data-trend", trends.of(record)},
             {"data-series", std::to_string(chart.series_of(index))},
             {"data-hits", chart.hits_by_column(index)}},
            headline(record, record_gist(record, trends, say), chart.sparkline(index), say),
            box("div", "body", advice_html(record, say), record_evidence(record, say))));
  }
  return folded_list(rows, records_in_view, say);
}

Html unknown_findings(const Json& summary, Wording say) {
  const Trends trends(summary);
  const Json& templates = member(summary, "unknown");
  std::vector<Html> rows;
  std::uint64_t lines_left_out = 0;
  for (const Json& unknown : templates) {
    if (rows.size() < frequent_templates || trends.is_listed(unknown)) {
      rows.push_back(template_row(unknown, trends, say));
    } else {
      lines_left_out += count_member(unknown, "count");
    }
  }
  std::string note;
  if (rows.size() < templates.size()) {
    note =
        say("Left out of this page and its filters: {}, with {}. The JSON summary has them all. ",
            "本页及其筛选未包含{}，{}；完整列表见 JSON 摘要。",
            say.counted(templates.size() - rows.size(), "{} rarer template", "较少见的 {} 种模板"),
            say.counted(lines_left_out, "{} line", "共 {} 行"));
  }
  if (const std::uint64_t ungrouped = count_member(summary, "unknown_ungrouped"); ungrouped > 0) {
    note += say("Not grouped, to bound memory: {}.", "为限制内存占用，有 {}未归类。",
                say.counted(ungrouped, "{} rare line", "{} 行少见的日志"));
  }
  return joined(folded_list(rows, templates_in_view, say), box("p", "aside left-out", note));
}

}  // namespace errkb::render
