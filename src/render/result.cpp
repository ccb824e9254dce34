#include "render/result.hpp"

#include <nlohmann/json.hpp>

#include "model/error.hpp"
#include "render/html_document.hpp"
#include "render/match_html.hpp"
#include "render/phrases.hpp"
#include "render/result_markdown.hpp"
#include "render/result_reader.hpp"
#include "render/summary_page.hpp"
#include "render/summary_rows.hpp"
#include "render/verdict_html.hpp"
#include "render/visible.hpp"

namespace errkb::render {
namespace {

using model::Json;

[[noreturn]] void refuse(const char* en, const char* zh) {
  throw model::Error(model::Fault::argument, model::say(en, zh));
}

Html view_of(const Json& result, Extent extent, Wording say) {
  switch (kind_of(result)) {
    case ResultKind::matches: return matches_html(result, extent, say);
    case ResultKind::verdict: return verdict_html(result, extent, say);
    case ResultKind::summary: return summary_html(result, extent, say);
    case ResultKind::match:
    case ResultKind::record: break;
  }
  return match_html(result, extent, say);
}

std::string page_of(const Json& result, Wording say) {
  const ResultKind kind = kind_of(result);
  if (kind == ResultKind::summary) return summary_page(result, say.language);
  const Json& matches = model::member(result, "matches");
  const std::string subject =
      kind == ResultKind::verdict
          ? verdict_title(result, say)
          : model::string_member(matches.is_array() && !matches.empty() ? matches[0] : result,
                                 "id");
  return html_document(subject.empty() ? "errkb" : "errkb: " + visible(subject),
                       box("main", "", view_of(result, Extent::full, say)), say.language,
                       {"theme.css", "advice.css", "result.css", "page.css"});
}

}  // namespace

std::string write_result(std::string_view json, Format format, model::Language language) {
  const Json result = read_result(json);
  const Wording say{language};
  switch (format) {
    case Format::html: return page_of(result, say);
    case Format::html_fragment: return html_fragment(view_of(result, Extent::full, say), language);
    case Format::html_brief: return html_fragment(view_of(result, Extent::brief, say), language);
    case Format::markdown: return result_markdown(result, say);
    case Format::sarif:
      refuse("SARIF lists hits; it comes from `on_output`",
             "SARIF 列出的是命中行；请通过 `on_output` 获取");
    case Format::jsonl:
    case Format::csv: break;
  }
  if (kind_of(result) != ResultKind::summary) {
    refuse("only a summary renders as JSON Lines or CSV", "只有摘要能呈现为 JSON Lines 或 CSV");
  }
  return format == Format::csv ? summary_csv(result, language) : summary_lines(result);
}

}  // namespace errkb::render
