#include "cli/verdict_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/advice_view.hpp"
#include "cli/layout.hpp"
#include "cli/page.hpp"

namespace errkb::cli {
namespace {

constexpr std::size_t names_shown = 6;
constexpr std::size_t items_shown = 3;
constexpr std::size_t steps_shown = 2;
constexpr std::size_t widest_place = 44;

std::string word(const Session& session, const std::string& value) {
  return words::enum_in_words(value, session.voice());
}

std::string listed(const Session& session, const Json& items) {
  std::vector<std::string> names;
  for (const Json& item : items) {
    if (names.size() == names_shown && !session.options.all) {
      names.push_back(session.say("and {} more", "另有 {} 个", items.size() - names_shown));
      break;
    }
    names.push_back(item.is_string() ? item.get<std::string>() : item.dump());
  }
  return printable(fmt::format("{}", fmt::join(names, ", ")));
}

std::string culprits(const Session& session, const Json& verdict) {
  return words::culprits_in_words(
      verdict, [&](const Json& names) { return listed(session, names); }, session.voice());
}

class VerdictView : public Page {
 public:
  VerdictView(Session& session, const Json& verdict)
      : Page(session.terminal), session_(&session), out_(&session.terminal), verdict_(&verdict) {}

  void print() {
    const Json& verdict = *verdict_;
    const Json& root = verdict["root"];
    std::string title =
        session_->say("Job: {}", "任务：{}", word(*session_, verdict["terminal_state"]));
    if (!root.is_null()) {
      title += session_->say(". Cause: {}", "。原因：{}", word(*session_, verdict["sub_domain"]));
    }
    Json candidates = verdict["candidates"];
    for (Json& candidate : candidates) candidate = word(*session_, candidate);
    if (!candidates.empty()) title += " (" + listed(*session_, candidates) + ")";
    paragraph("", title, root.is_null() ? Style::bold : Style::red);
    if (!root.is_null()) {
      const std::string named = culprits(*session_, verdict);
      paragraph(session_->say("Culprit: ", "肇事者："),
                named.empty() ? session_->say("none named", "未指认") : named, Style::bold);
      paragraph(session_->say("Recovery: ", "恢复方式："), word(*session_, verdict["recovery"]));
    }
    paragraph("", text_at(verdict, "summary"));
    evidence();
    if (!root.is_null() && !root["id"].is_null()) print_root_advice(*session_, root);
    groups(session_->say("Symptoms", "连带症状"), verdict["symptoms"]);
    groups(session_->say("Other errors", "其他错误"), verdict["other_errors"]);
    groups(session_->say("Set aside", "已排除"), verdict["set_aside"]);
    next_steps();
    if (left_out_ > 0) {
      paragraph("", session_->say("{} more with --all.", "另有 {} 条，加 --all 查看。", left_out_),
                Style::faint);
    }
  }

 private:
  std::size_t shown_of(const Json& list, std::size_t most) {
    const std::size_t shown = session_->options.all ? list.size() : std::min(list.size(), most);
    left_out_ += list.size() - shown;
    return shown;
  }

  [[nodiscard]] std::string place_of(const Json& item) const {
    std::string place = printable(text_at(item, "file"));
    if (!item["line"].is_null()) place += ":" + item["line"].dump();
    return session_->options.all ? place
                                 : clip_start(place, std::max(widest_place, out_->columns() / 2));
  }

  void evidence() {
    const Json& list = (*verdict_)["evidence"];
    if (!list.empty()) heading(session_->say("Evidence", "证据"));
    for (std::size_t index = 0, shown = shown_of(list, items_shown); index < shown; ++index) {
      paragraph("  ", place_of(list[index]) + "  " + text_at(list[index], "why"));
      row("    ", text_at(list[index], "text"), Style::faint);
    }
    const Json& codes = (*verdict_)["decoded"];
    for (std::size_t index = 0, shown = shown_of(codes, items_shown); index < shown; ++index) {
      paragraph("  ", words::decoded_in_words(codes[index], session_->voice()), Style::cyan);
    }
  }

  void groups(const std::string& name, const Json& list) {
    if (!list.empty()) heading(name);
    for (std::size_t index = 0, shown = shown_of(list, items_shown); index < shown; ++index) {
      const Json& group = list[index];
      std::string text = group["id"].is_null() ? text_at(group, "text") : text_at(group, "id");
      if (group["ranks"].size() > 1) {
        text += session_->say(" on {} ranks", "，共 {} 个 rank", group["ranks"].size());
      }
      text += words::after_colon(text_at(group, "why"), session_->voice());
      if (session_->options.all) text += "  " + place_of(group);
      row(fmt::format("  {:>4}x ", group["count"].get<std::uint64_t>()), text);
    }
  }

  void next_steps() {
    const Json& steps = (*verdict_)["next_steps"];
    const Json& runbook = (*verdict_)["runbook"];
    if (steps.empty() && runbook.is_null()) return;
    heading(session_->say("Next", "下一步"));
    for (std::size_t index = 0, shown = shown_of(steps, steps_shown); index < shown; ++index) {
      paragraph("  - ", text_at(steps[index], "action"));
      const std::string how = text_at(steps[index], "how");
      for (const std::string_view line : lines_of(how)) {
        out_->write("      " + out_->styled(Style::cyan, printable(line)) + "\n");
        if (!session_->options.all) break;
      }
    }
    if (runbook.is_null()) return;
    std::map<std::string, std::vector<std::size_t>> numbers;
    std::size_t number = 0;
    for (const Json& step : runbook["steps"]) numbers[step["status"]].push_back(++number);
    std::vector<std::string> marks;
    marks.reserve(numbers.size());
    for (const auto& [status, its] : numbers) {
      marks.push_back(fmt::format("{}: {}", word(*session_, status), fmt::join(its, ", ")));
    }
    paragraph("  - ",
              session_->say("errkb runbook {} (steps {})", "errkb runbook {}（各步骤 {}）",
                            text_at(runbook, "name"), fmt::format("{}", fmt::join(marks, "; "))));
  }

  Session* session_;
  Terminal* out_;
  const Json* verdict_;
  std::size_t left_out_ = 0;
};

}  // namespace

void print_verdict(Session& session, const Json& verdict) { VerdictView(session, verdict).print(); }

void print_jobs(Session& session, const Json& jobs, const Json& recurring) {
  Page page(session.terminal);
  for (const Json& job : jobs) {
    std::string text = word(session, job["terminal_state"]);
    if (const Json& root = job["root"]; !root.is_null()) {
      for (const std::string& part :
           {word(session, job["sub_domain"]), culprits(session, job), text_at(root, "id")}) {
        if (!part.empty()) text += "  " + part;
      }
    }
    page.row(printable(text_at(job, "path")) + "  ", text);
  }
  page.heading(session.say("Blamed in several jobs", "在多个任务中被指认"));
  bool is_empty = true;
  for (const Json& list : recurring) {
    for (const Json& item : list) {
      Json paths = Json::array();
      for (const Json& index : item["jobs"]) {
        paths.push_back(jobs[index.get<std::size_t>()]["path"]);
      }
      page.row(session.say("  {}  {} jobs  ", "  {}  {} 个任务  ", printable(text_at(item, "name")),
                           item["count"].dump()),
               listed(session, paths), Style::faint);
      is_empty = false;
    }
  }
  if (is_empty) {
    page.paragraph("  ", session.say("No node, GPU or port.", "没有这样的节点、GPU 或端口。"));
  }
}

void print_runbook(Session& session, const Json& runbook) {
  Page page(session.terminal);
  page.paragraph("", text_at(runbook, "title"), Style::bold);
  page.paragraph("", text_at(runbook, "summary"));
  std::size_t number = 0;
  for (const Json& step : runbook["steps"]) {
    page.heading(fmt::format("{}. {}", ++number, text_at(step, "title")));
    for (const Json& command : step["commands"]) {
      session.terminal.write(
          "     " + session.terminal.styled(Style::cyan, command.get<std::string>()) + "\n");
    }
    for (const Json& result : step["results"]) {
      page.paragraph("   - ", text_at(result, "if"));
      page.paragraph("     -> ", text_at(result, "then"), Style::faint);
    }
  }
}

}  // namespace errkb::cli
