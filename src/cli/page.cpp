#include "cli/page.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "cli/layout.hpp"

namespace errkb::cli {
namespace {

constexpr std::size_t widest_id_column = 44;
constexpr std::size_t longest_row_text = 160;
constexpr std::size_t shortest_row_text = 20;

}  // namespace

std::string text_at(const Json& object, const char* key) {
  const Json& value = object.at(key);
  return value.is_string() ? value.get<std::string>() : "";
}

std::string rate_in_words(const Session& session, const Json& fix) {
  const bool is_workaround = fix.contains("success_rate");
  const long percent = percent_of(fix[is_workaround ? "success_rate" : "fail_rate"]);
  const auto reports = fix["reports"].get<std::uint64_t>();
  if (reports == 0) {
    return is_workaround ? session.say("est. {}%", "估计成功率 {}%", percent)
                         : session.say("est. {}% in vain", "估计 {}% 无效", percent);
  }
  const std::string rate = is_workaround ? session.say("{}%", "成功率 {}%", percent)
                                         : session.say("{}% in vain", "{}% 无效", percent);
  return session.say(
      reports == 1 ? "{} after {} report, likely {}-{}%" : "{} after {} reports, likely {}-{}%",
      "{}，基于 {} 次反馈，区间 {}-{}%", rate, reports, percent_of(fix["interval"][0]),
      percent_of(fix["interval"][1]));
}

void Page::heading(const std::string& text, Style style) {
  out_->write("\n" + out_->styled(style, text) + "\n");
}

void Page::paragraph(const std::string& lead, std::string_view text, Style style) {
  const std::string indent(width_of(lead), ' ');
  bool first = true;
  for (const std::string_view line : lines_of(text)) {
    for (const std::string& part : wrap(printable(line), out_->columns() - indent.size())) {
      out_->write((std::exchange(first, false) ? lead : indent) + out_->styled(style, part) + "\n");
    }
  }
}

void Page::row(const std::string& lead, std::string_view text, Style style) {
  const std::size_t room = std::clamp(out_->columns() - std::min(out_->columns(), width_of(lead)),
                                      shortest_row_text, longest_row_text);
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  out_->write(lead + out_->styled(style, clip_end(printable(text), room)) + "\n");
}

void Page::record_table(const std::string& indent, const Json& records) {
  std::size_t columns = 0;
  for (const Json& record : records) columns = std::max(columns, width_of(text_at(record, "id")));
  columns = std::min(columns, widest_id_column);
  for (const Json& record : records) {
    const std::string id = printable(text_at(record, "id"));
    row(indent + id + std::string(columns + 2 - std::min(columns, width_of(id)), ' '),
        text_at(record, "signature"), Style::faint);
  }
}

}  // namespace errkb::cli
