#include "cli/summary_view.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/advice_view.hpp"
#include "cli/layout.hpp"
#include "cli/page.hpp"
#include "cli/progress_bar.hpp"

namespace errkb::cli {
namespace {

constexpr std::size_t templates_shown = 10;
constexpr std::size_t count_columns = 11;
constexpr std::size_t longest_sample_columns = 200;

using words::grouped;

class SummaryView {
 public:
  SummaryView(Session& session, const Json& summary)
      : session_(&session), summary_(&summary), page_(session.terminal) {}

  void print() {
    print_totals();
    for (const Json& record : (*summary_)["signatures"]) print_record(record);
    print_unknown();
    if (const Json& baseline = (*summary_)["baseline"]; !baseline.is_null()) {
      print_changes(session_->say("New since the baseline", "基线之后新出现"), baseline["new"]);
      print_changes(session_->say("Growing", "在增多"), baseline["growing"]);
      print_changes(session_->say("Gone", "已消失"), baseline["gone"]);
    }
  }

 private:
  [[nodiscard]] std::string counted(const Json& number, const char* one, const char* many,
                                    const char* chinese) const {
    return session_->say(number == 1 ? one : many, chinese, grouped(number));
  }

  /// "" where there are no times.
  [[nodiscard]] std::string period_of(const Json& row) const {
    std::string first = text_at(row, "first");
    std::string last = text_at(row, "last");
    for (std::string* time : {&first, &last}) std::ranges::replace(*time, 'T', ' ');
    return first == last ? first : session_->say("{} to {}", "{} 至 {}", first, last);
  }

  static std::string count_lead(const Json& row) {
    return fmt::format("{:>{}}  ", grouped(row["count"]), count_columns - 2);
  }

  void print_totals() {
    const Json& all = *summary_;
    if (all["partial"] == true) {
      page_.paragraph(
          "", session_->say("Partial: the scan was interrupted.", "结果不完整：扫描被中断。"),
          Style::yellow);
    }
    std::string line = session_->say(
        "{} of {} in {} ({}, {})", "{2}（{3}，{4}）中有 {0}，来自 {1}",
        counted(all["hits"], "{} hit", "{} hits", "{} 处命中"),
        counted(all["signatures"].size(), "{} record", "{} records", "{} 条记录"),
        counted(all["files"], "{} file", "{} files", "{} 个文件"),
        counted(all["lines"], "{} line", "{} lines", "{} 行"), size_in_words(all["bytes"]));
    if (all["binary_files"] != 0) {
      line += counted(all["binary_files"], "; {} binary file skipped", "; {} binary files skipped",
                      "；跳过 {} 个二进制文件");
    }
    page_.paragraph("", line);
    if (all["guessed_years"] != 0) {
      page_.paragraph("",
                      session_->say("Where a log gives no year, that of its file is used.",
                                    "日志没有写明年份时，采用文件的年份。"),
                      Style::faint);
    }
  }

  /// A signature's own names and numbers could be taken for the log's.
  void print_sample(const std::string& lead, const Json& sample) {
    Terminal& out = session_->terminal;
    const std::size_t room = std::min(out.columns() - width_of(lead), longest_sample_columns);
    out.write(
        lead +
        highlighted_line(out, text_at(sample, "text"), sample["span"][0], sample["span"][1], room) +
        "\n");
  }

  void print_record(const Json& record) {
    Terminal& out = session_->terminal;
    const std::string indent(count_columns, ' ');
    const std::string severity = text_at(record, "severity");
    out.write("\n" + count_lead(record) +
              out.styled(severity == "error" ? Style::red : Style::yellow,
                         words::enum_in_words(severity, session_->voice())) +
              " " + out.styled(Style::bold, printable(text_at(record, "id"))) + "\n");
    page_.row(indent, text_at(record, "signature"));
    print_sample(indent + session_->say("Seen: ", "日志："), record["samples"][0]);
    if (const std::string period = period_of(record); !period.empty()) {
      page_.row(indent, period, Style::faint);
    }
    if (!record["top_files"].empty()) {
      const std::string file = text_at(record["top_files"][0], "file");
      page_.row(indent,
                record["files"] == 1
                    ? file
                    : session_->say("{} files, most in {}", "{} 个文件，最多的是 {}",
                                    grouped(record["files"]), file),
                Style::faint);
    }
    if (record["workarounds"].empty()) return;
    const Json& fix = record["workarounds"].front();
    page_.paragraph(indent + session_->say("Try: ", "试试："),
                    fmt::format("{} ({})", text_at(fix, "action"), rate_in_words(*session_, fix)));
    if (fix["applies"].is_null() && !text_at(fix, "condition").empty()) {
      page_.paragraph(indent + session_->say("If: ", "条件："), text_at(fix, "condition"));
    }
    if (!text_at(fix, "risk").empty()) {
      page_.paragraph(indent + session_->say("Risk: ", "风险："), text_at(fix, "risk"));
    }
  }

  void print_unknown() {
    const Json& templates = (*summary_)["unknown"];
    if (templates.empty()) return;
    page_.heading(
        session_->say("Errors that no record knows: {} in {}", "没有记录的错误：{}，归为 {}",
                      counted((*summary_)["unknown_lines"], "{} line", "{} lines", "{} 行"),
                      counted(templates.size(), "{} template", "{} templates", "{} 个模板")));
    const std::size_t shown =
        session_->options.all ? templates.size() : std::min(templates.size(), templates_shown);
    for (std::size_t index = 0; index < shown; ++index) {
      const Json& group = templates[index];
      // Whole, so that it can be pasted into `errkb new`.
      session_->terminal.write(count_lead(group) + printable(text_at(group, "template")) + "\n");
      const std::string period = period_of(group);
      page_.row(std::string(count_columns, ' '),
                fmt::format("{}:{}{}", text_at(group["sample"], "file"),
                            group["sample"]["line"].dump(), period.empty() ? "" : "  " + period),
                Style::faint);
    }
    if (shown < templates.size()) {
      page_.paragraph("",
                      session_->say("{} more with --all.", "另有 {} 个，用 --all 查看。",
                                    templates.size() - shown),
                      Style::faint);
    }
    page_.paragraph(
        "",
        session_->say("To write one down: errkb new 'TEMPLATE'", "把它写成记录：errkb new '模板'"),
        Style::faint);
  }

  void print_changes(const std::string& heading, const Json& changes) {
    page_.heading(fmt::format("{} ({})", heading, changes.size()));
    for (const Json& change : changes) {
      page_.row(fmt::format("{:>9} -> {:<9}", grouped(change["before"]), grouped(change["count"])),
                text_at(change, change.contains("id") ? "id" : "template"));
    }
  }

  Session* session_;
  const Json* summary_;
  Page page_;
};

}  // namespace

void print_summary(Session& session, const Json& summary) { SummaryView(session, summary).print(); }

}  // namespace errkb::cli
