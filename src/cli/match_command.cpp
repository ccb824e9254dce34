#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/advice_view.hpp"
#include "cli/commands.hpp"
#include "cli/page.hpp"
#include "cli/scanning.hpp"

namespace errkb::cli {

int run_match(Session& session) {
  Scan scan(session, {.mode = ERRKB_MODE_MATCH});
  const std::string text = session.joined_operands(" ");
  if (session.options.operands.empty() || text == "-") {
    scan.feed_stdin(nullptr);
  } else {
    session.call(errkb_scanner_feed, scan.scanner(), text.data(), text.size());
  }
  const std::string json = json_text_of(*scan.finish());
  const Json report = Json::parse(json);
  if (!session.print_if_json(json)) {
    print_matches(session, report["matches"], 1);
    if (report["matches"].empty() && report["problems"].empty()) {
      session.terminal.write(session.say("Not known: no record matches this text.\n",
                                         "未知错误：没有记录匹配这段文本。\n"));
    }
    if (!report["similar"].empty()) {
      Page page(session.terminal);
      page.heading(session.say("Merely similar, and maybe unrelated", "仅仅相似，未必相关"));
      page.record_table("  ", report["similar"]);
    }
  }
  if (std::error_code ignored;
      report["matches"].empty() && std::filesystem::exists(text, ignored)) {
    session.terminal.warn(session.say("match takes text; to read the file {0}, use: errkb scan {0}",
                                      "match 的参数是文本；要读取文件 {0}，请用：errkb scan {0}",
                                      text));
  }
  if (print_problems(session, report)) return failed;
  return report["matches"].empty() ? nothing_found : found;
}

}  // namespace errkb::cli
