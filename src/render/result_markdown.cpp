#include "render/result_markdown.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "render/html.hpp"
#include "render/markdown.hpp"
#include "render/phrases.hpp"
#include "render/result_reader.hpp"

namespace errkb::render {
namespace {

using model::Json;
using model::member;
using model::string_member;

constexpr std::size_t hover_lead_bytes = 120;
constexpr std::size_t hover_quoted_bytes = 360;
constexpr std::size_t most_items = 20;

/// The part of a line where it matched.
std::string quote_of(const Json& line) {
  const std::string text = string_member(line, "text");
  const Json& span = member(line, "span");
  const std::size_t begin = span.empty() ? 0 : character_start(text, span.front());
  return clip_start(text.substr(0, begin), hover_lead_bytes) +
         clip_end(text.substr(begin), hover_quoted_bytes);
}

Markdown text_and_code(const std::string& text, const std::string& code) {
  Markdown content;
  content.paragraphs(text);
  content.code(code);
  return content;
}

class Writer {
 public:
  explicit Writer(Wording say) : say_(say) {}

  std::string write(const Json& result) {
    const ResultKind kind = kind_of(result);
    if (kind == ResultKind::match || kind == ResultKind::record) {
      match(result);
      return out_.text();
    }
    notices(result);
    if (kind == ResultKind::matches) matches(result);
    if (kind == ResultKind::verdict) verdict(result);
    if (kind == ResultKind::summary) summary(result);
    return out_.text();
  }

 private:
  enum class Order : std::uint8_t { any, ranked };

  template <class Items, class Describe>
  void list(const std::string& heading, const Items& items, Order order, const Describe& describe) {
    if (!items.empty()) out_.heading(heading);
    for (std::size_t index = 0; index < std::min(items.size(), most_items); ++index) {
      out_.item(order == Order::ranked ? fmt::format("{}.", index + 1) : "-",
                describe(items[index]));
    }
    if (items.size() > most_items) {
      out_.paragraphs(say_("and {} more", "另有 {} 条", grouped(items.size() - most_items)));
    }
  }

  void list(const TitledList& titled, Order order = Order::any) {
    list(titled.title, titled.items, order,
         [](const std::string& item) { return text_and_code(item, ""); });
  }

  void notices(const Json& report) {
    if (member(report, "partial") == true) out_.paragraphs(interruption_notice(say_));
    const auto message = [](const Json& problem) {
      return text_and_code(string_member(problem, "message"), "");
    };
    const Json& problems = member(report, "problems");
    const Json& warnings = member(report, "warnings");
    list(problems_title(problems, say_), problems, Order::any, message);
    list(warnings_title(warnings, say_), warnings, Order::any, message);
  }

  [[nodiscard]] std::string with_remark(const std::string& text, const std::string& remark) const {
    return remark.empty() ? text : say_("{} ({})", "{}（{}）", text, remark);
  }

  [[nodiscard]] Markdown fix(const Json& fix) const {
    const std::string action = string_member(fix, "action");
    Markdown content;
    content.paragraphs(with_remark(
        action, fmt::format("{}", fmt::join(fix_remarks(fix, say_), say_(", ", "，")))));
    for (const Labelled& condition : fix_conditions(fix, say_)) {
      content.paragraphs(condition.label + condition.text);
    }
    content.paragraphs(string_member(fix, "why_fails"));
    if (const std::string how = string_member(fix, "how"); how != action) content.code(how);
    if (const std::string risk = string_member(fix, "risk"); !risk.empty()) {
      content.paragraphs(say_("Risk: {}", "风险：{}", risk));
    }
    return content;
  }

  void match(const Json& record) {
    const std::string id = string_member(record, "id");
    out_.heading(id.empty() ? say_("No record knows this error", "没有记录收录这个错误")
                            : say_("{}: {}", "{}：{}",
                                   say_.severity(string_member(record, "severity")), id));
    const std::string quote =
        record.contains("text") ? quote_of(record)
                                : clip_end(string_member(record, "signature"), hover_quoted_bytes);
    if (!quote.empty()) out_.code(quote);
    if (const std::string cause = string_member(record, "root_cause"); !cause.empty()) {
      out_.heading(cause_heading(record, say_));
      out_.paragraphs(cause);
    }
    for (const std::string& caution : cautions_of(record, say_)) {
      out_.paragraphs(say_("Note: {}", "注意：{}", caution));
    }
    const auto describe = [this](const Json& item) { return fix(item); };
    list(say_("Try", "建议尝试"), member(record, "workarounds"), Order::ranked, describe);
    list(say_("Avoid", "不要白费力气"), member(record, "dead_ends"), Order::any, describe);
    for (const TitledList& related : related_lists(record, say_)) list(related);
    list({say_("Sources", "来源"), model::strings_under(record, {"sources"})});
    out_.paragraphs(provenance(record, say_));
  }

  void matches(const Json& report) {
    const Json& found = member(report, "matches");
    for (const Json& one : found) {
      if (&one != &found.front()) out_.rule();
      match(one);
    }
    if (!found.empty()) return;
    out_.paragraphs(say_("No known error matches.", "没有匹配的已知错误。"));
    list(guesses_of(report, say_));
  }

  void verdict(const Json& verdict) {
    out_.heading(verdict_title(verdict, say_));
    for (const Labelled& fact : verdict_facts(verdict, say_)) {
      out_.paragraphs(fact.label + fact.text);
    }
    out_.paragraphs(string_member(verdict, "summary"));
    const auto cited = [this](const std::string& meaning, const Json& line) {
      return text_and_code(with_remark(meaning, place_of(line, say_)), quote_of(line));
    };
    list(say_("Evidence", "证据"), member(verdict, "evidence"), Order::any,
         [&](const Json& line) { return cited(string_member(line, "why"), line); });
    for (const Json& code : member(verdict, "decoded")) {
      out_.paragraphs(decoded_in_words(code, say_));
    }
    if (const Json& root = member(verdict, "root"); !root.is_null()) {
      out_.rule();
      match(root);
      out_.rule();
    }
    list(say_("Next", "下一步"), member(verdict, "next_steps"), Order::ranked,
         [](const Json& step) {
           return text_and_code(string_member(step, "action"), string_member(step, "how"));
         });
    for (const auto& [key, heading] : {std::pair("symptoms", say_("Symptoms", "连带症状")),
                                       std::pair("other_errors", say_("Other errors", "其他错误")),
                                       std::pair("set_aside", say_("Set aside", "已排除"))}) {
      list(heading, member(verdict, key), Order::any,
           [&](const Json& group) { return cited(group_in_words(group, say_), group); });
    }
    list(runbook_of(verdict, say_), Order::ranked);
    out_.paragraphs(extent_read(verdict, say_));
  }

  [[nodiscard]] Markdown finding(const Json& finding) const {
    const Json& samples = member(finding, "samples");
    const std::string count = grouped(count_member(finding, "count"));
    Markdown content = text_and_code(
        with_remark(count + "× " + string_member(finding, "id"), period_of(finding)),
        samples.empty() ? clip_end(string_member(finding, "template"), hover_quoted_bytes)
                        : quote_of(samples.front()));
    if (const std::string action = first_fix_of(finding); !action.empty()) {
      content.paragraphs(say_("Try: {}", "建议：{}", action));
    }
    return content;
  }

  void summary(const Json& summary) {
    out_.heading(summary_title(summary, say_));
    out_.paragraphs(fmt::format("{}", fmt::join(summary_facts(summary, say_), " · ")));
    for (const auto& [key, heading] :
         {std::pair("new", say_("New since the baseline", "与基线相比新出现")),
          std::pair("growing", say_("Growing since the baseline", "与基线相比增多")),
          std::pair("gone", say_("Gone since the baseline", "与基线相比已消失"))}) {
      list(heading, member(member(summary, "baseline"), key), Order::any, [&](const Json& change) {
        const std::string name = string_member(change, change.contains("id") ? "id" : "template");
        return text_and_code(with_remark(clip_end(name, hover_quoted_bytes),
                                         grouped(count_member(change, "before")) + " → " +
                                             grouped(count_member(change, "count"))),
                             "");
      });
    }
    const auto describe = [this](const Json& item) { return finding(item); };
    list(say_("Known errors", "已知错误"), member(summary, "signatures"), Order::any, describe);
    list(say_("Errors without a record", "尚无记录的错误"), member(summary, "unknown"), Order::any,
         describe);
  }

  Wording say_;
  Markdown out_;
};

}  // namespace

std::string result_markdown(const Json& result, Wording say) { return Writer(say).write(result); }

}  // namespace errkb::render
