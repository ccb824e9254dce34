#include "cli/advice_view.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/layout.hpp"
#include "cli/page.hpp"

namespace errkb::cli {
namespace {

constexpr std::size_t fixes_shown = 3;
constexpr std::size_t neighbours_shown = 2;
constexpr std::size_t others_listed = 8;
constexpr std::size_t longest_quote = 400;

class AdviceView : public Page {
 public:
  AdviceView(Session& session, bool everything)
      : Page(session.terminal),
        session_(&session),
        out_(&session.terminal),
        everything_(everything) {}

  void match(const Json& match) {
    std::string note = place_of(match);
    if (match["count"] > 1) {
      note += session_->say(", {} lines in all", "，共 {} 行", match["count"].get<std::uint64_t>());
    }
    title(match, note);
    const std::size_t room = std::min(2 * (out_->columns() - 2), longest_quote);
    out_->write(
        "  " +
        highlighted_line(*out_, text_at(match, "text"), match["span"][0], match["span"][1], room) +
        "\n");
    advice(match);
  }

  void record(const Json& record) {
    title(record, record["origin"] == "user" ? session_->say("your record", "你的记录")
                                             : session_->say("catalog", "内置"));
    paragraph("  ", text_at(record, "signature"));
    advice(record);
    list(session_->say("Patterns", "匹配模式"), record["patterns"]);
  }

  void root(const Json& match) {
    if (everything_) {
      advice(match);
      return;
    }
    heading(words::cause_heading(match, session_->voice()));
    paragraph("  ", text_at(match, "root_cause"));
    const Json& list = match["workarounds"];
    if (!list.empty()) heading(session_->say("Try", "建议尝试"), Style::green);
    for (std::size_t index = 0; index < std::min(list.size(), fixes_shown); ++index) {
      const std::string lead = fmt::format("  {}. ", index + 1);
      if (index == 0) {
        fix(list[index], lead, true);
      } else {
        row(lead, text_at(list[index], "action"));
      }
    }
    if (!match["dead_ends"].empty()) {
      row(session_->say("  Avoid: ", "  不要："), text_at(match["dead_ends"][0], "action"),
          Style::yellow);
    }
    row("  ", words::provenance(match, session_->voice()), Style::faint);
  }

  void other(const Json& match) {
    row(fmt::format("  {}  {}  ", printable(text_at(match, "id")), place_of(match)),
        text_at(match, "text"), Style::faint);
  }

 private:
  [[nodiscard]] std::string place_of(const Json& match) const {
    const auto line = match["line"].get<std::uint64_t>();
    if (match["file"].is_null()) return session_->say("line {}", "第 {} 行", line);
    return fmt::format("{}:{}", printable(text_at(match, "file")), line);
  }

  void title(const Json& record, const std::string& note) {
    const bool is_error = record["severity"] == "error";
    const std::string severity = words::enum_in_words(record["severity"], session_->voice());
    out_->write(fmt::format("{} {}  {}\n",
                            out_->styled(is_error ? Style::red : Style::yellow, severity),
                            out_->styled(Style::bold, printable(text_at(record, "id"))),
                            out_->styled(Style::faint, note)));
  }

  void advice(const Json& record) {
    if (!text_at(record, "root_cause").empty()) {
      heading(words::cause_heading(record, session_->voice()));
      paragraph("  ", text_at(record, "root_cause"));
    }
    for (const Json& note : record["notes"]) {
      paragraph("  ", session_->say("Note: {}", "注意：{}", note.get<std::string>()),
                Style::yellow);
    }
    evidence(record);
    std::size_t left_out = fixes(record["workarounds"], true);
    if (record["workarounds"].empty() && !record["tried"].empty()) {
      heading(session_->say("You have tried every fix that applies.",
                            "所有适用的修复你都已经试过了。"));
    }
    left_out += fixes(record["dead_ends"], false);
    if (everything_) ruled_out(record["ruled_out"]);
    left_out += neighbours(session_->say("Can lead to", "可能引发"), record["leads_to"]);
    if (everything_) {
      neighbours(session_->say("Can follow from", "可能源于"), record["preceded_by"]);
    }
    left_out += neighbours(session_->say("Not to be confused with", "不要混淆"),
                           record["frequently_confused_with"]);
    if (everything_) list(session_->say("Sources", "来源"), record["sources"]);
    std::string footer = words::provenance(record, session_->voice());
    if (left_out > 0) {
      if (!footer.empty()) footer += session_->say(" ", "");
      footer += session_->say("{} more with --all.", "另有 {} 条，加 --all 查看。", left_out);
    }
    if (footer.empty()) return;
    out_->write("\n");
    paragraph("", footer, Style::faint);
  }

  /// The lines and settings that chose among the fixes. The error's own line is in view already.
  void evidence(const Json& record) {
    std::set<std::string> shown;
    for (const char* list : {"workarounds", "dead_ends", "ruled_out"}) {
      for (const Json& fix : record[list]) {
        for (const Json& item : fix["evidence"]) {
          const bool is_given = item["line"].is_null();
          const std::string lead = "  " + (is_given ? "--env" : place_of(item)) + "  ";
          const std::string text = text_at(item, is_given ? "why" : "text");
          if ((!is_given && item["line"] == record["line"]) || !shown.insert(lead + text).second) {
            continue;
          }
          if (shown.size() == 1) heading(session_->say("What decided the advice", "建议的依据"));
          row(lead, text);
        }
      }
    }
  }

  void ruled_out(const Json& list) {
    if (!list.empty()) heading(session_->say("Does not apply here", "此处不适用"));
    for (const Json& fix : list) {
      paragraph("  - ", fmt::format("{} [{}]", text_at(fix, "action"), text_at(fix, "id")),
                Style::faint);
    }
  }

  /// Returns how many were left out.
  std::size_t neighbours(const std::string& name, const Json& list) {
    if (!list.empty()) heading(name);
    const std::size_t shown = everything_ ? list.size() : std::min(list.size(), neighbours_shown);
    for (std::size_t index = 0; index < shown; ++index) {
      paragraph("  - ", words::neighbour_in_words(list[index], session_->voice()));
    }
    return list.size() - shown;
  }

  /// Returns how many were left out.
  std::size_t fixes(const Json& list, bool are_workarounds) {
    if (list.empty()) return 0;
    heading(
        are_workarounds ? session_->say("Try", "建议尝试") : session_->say("Avoid", "不要白费力气"),
        are_workarounds ? Style::green : Style::yellow);
    const std::size_t shown = everything_ ? list.size() : std::min(list.size(), fixes_shown);
    for (std::size_t index = 0; index < shown; ++index) {
      fix(list[index], are_workarounds ? fmt::format("  {}. ", index + 1) : "  - ",
          are_workarounds);
    }
    return list.size() - shown;
  }

  [[nodiscard]] std::string remarks(const Json& fix, bool is_workaround) const {
    std::string text = rate_in_words(*session_, fix);
    if (is_workaround && fix["kind"] == "mitigation") {
      text += session_->say(", mitigation", "，缓解措施");
    }
    if (is_workaround && fix["kind"] == "diagnostic") {
      text += session_->say(", diagnostic", "，排查手段");
    }
    return session_->say(" ({}) [{}]", "（{}）[{}]", text, text_at(fix, "id"));
  }

  void fix(const Json& fix, const std::string& lead, bool is_workaround) {
    const std::string indent(lead.size(), ' ');
    const std::string action = text_at(fix, "action");
    paragraph(lead, action + remarks(fix, is_workaround));
    if (const std::string condition = text_at(fix, "condition"); !condition.empty()) {
      paragraph(indent, fix["applies"] == true
                            ? session_->say("Applies here: {}", "此处适用：{}", condition)
                            : session_->say("Only if: {}", "适用条件：{}", condition));
    }
    if (const std::string test = text_at(fix, "how_to_tell");
        !test.empty() && fix["applies"] != true && told_.insert(test).second) {
      paragraph(indent, session_->say("To tell: {}", "判断方法：{}", test));
    }
    if (!is_workaround) {
      paragraph(indent, text_at(fix, "why_fails"), Style::faint);
      return;
    }
    // Commands are never wrapped, so that they can be copied.
    if (const std::string how = text_at(fix, "how"); how != action) {
      for (const std::string_view line : lines_of(how)) {
        out_->write(indent + "  " + out_->styled(Style::cyan, printable(line)) + "\n");
      }
    }
    if (const std::string risk = text_at(fix, "risk"); !risk.empty()) {
      paragraph(indent, session_->say("Risk: {}", "风险：{}", risk), Style::yellow);
    }
  }

  void list(const std::string& name, const Json& items) {
    if (!items.empty()) heading(name);
    for (const Json& item : items) out_->write("  " + printable(item.get<std::string>()) + "\n");
  }

  Session* session_;
  Terminal* out_;
  bool everything_;
  std::set<std::string> told_;
};

}  // namespace

std::string highlighted_line(const Terminal& terminal, std::string_view text,
                             std::size_t span_begin, std::size_t span_end, std::size_t columns) {
  const std::size_t indent = std::min(text.find_first_not_of(" \t"), span_begin);
  std::string before = printable(text.substr(indent, span_begin - indent));
  std::string span = printable(text.substr(span_begin, span_end - span_begin));
  std::string after = printable(text.substr(span_end));
  if (before.size() + span.size() + after.size() > columns) {
    span = clip_end(span, columns - (before.empty() ? 0 : 1));
    const std::size_t room = columns - width_of(span);
    before = clip_start(before, room - std::min(width_of(after), room * 2 / 3));
    after = clip_end(after, room - width_of(before));
  }
  return before + terminal.styled(Style::red, span) + after;
}

void print_matches(Session& session, const Json& matches, std::size_t in_full) {
  const bool all = session.options.all;
  AdviceView view(session, all);
  std::set<std::string> explained_lines;
  std::vector<const Json*> others;
  for (const Json& match : matches) {
    const bool is_first = explained_lines.empty();
    const bool deserves =
        is_first || (explained_lines.size() < in_full && match["role"] != "wrapper");
    if (!all &&
        !(deserves && explained_lines.insert(match["file"].dump() + match["line"].dump()).second)) {
      others.push_back(&match);
      continue;
    }
    if (&match != &matches.front()) session.terminal.write("\n");
    view.match(match);
  }
  if (others.empty()) return;
  view.heading(
      session.say("Also found (--all explains each)", "另外还发现（加 --all 查看各条说明）"));
  for (std::size_t index = 0; index < std::min(others.size(), others_listed); ++index) {
    view.other(*others[index]);
  }
  if (others.size() > others_listed) {
    view.paragraph("  ", session.say("and {} more", "另有 {} 条", others.size() - others_listed));
  }
}

void print_root_advice(Session& session, const Json& root) {
  AdviceView(session, session.options.all).root(root);
}

void print_record(Session& session, const Json& record) {
  AdviceView(session, true).record(record);
}

}  // namespace errkb::cli
