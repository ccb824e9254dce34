// The commands that keep records.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/layout.hpp"

namespace errkb::cli {
namespace {

/// The operands as sources. They refer to `standard_input`, which is read for "-".
std::vector<errkb_source> sources_of(const Session& session, std::string& standard_input) {
  const std::vector<std::string>& paths = session.options.operands;
  if (std::ranges::find(paths, "-") != paths.end()) {
    read_standard_input([&](std::string_view bytes) {
      constexpr std::size_t largest_bytes = std::size_t{1} << 30U;
      if (standard_input.size() + bytes.size() > largest_bytes) {
        throw std::runtime_error(session.say("-: over {} GiB, too large to read whole",
                                             "-：超过 {} GiB，无法整个读入", largest_bytes >> 30U));
      }
      standard_input += bytes;
    });
  }
  std::vector<errkb_source> sources;
  sources.reserve(paths.size());
  for (const std::string& path : paths) {
    sources.push_back(path == "-" ? errkb_source{"-", standard_input.data(), standard_input.size()}
                                  : errkb_source{path.c_str(), nullptr, 0});
  }
  return sources;
}

std::string exported(const Session& session, const errkb_db* db) {
  const std::vector<const char*> ids = pointers_to(session.options.operands);
  if (session.options.all) {
    if (ids.empty()) return session.text(errkb_db_export_all, db);
    throw std::invalid_argument(session.say("export --all takes no ID", "export --all 不接受 ID"));
  }
  if (!session.options.outcomes) {
    return session.text(errkb_db_export, db, ids.data(), ids.size());
  }
  std::string lines;
  for (const char* id : ids.empty() ? std::vector<const char*>{nullptr} : ids) {
    lines += session.text(errkb_db_export_outcomes, db, id);
  }
  return lines;
}

std::string import_in_words(const Session& session, const Json& result) {
  const auto count = [&](const char* key) { return result[key].get<std::size_t>(); };
  const bool has_outcomes = count("outcomes_added") + count("outcomes_known") > 0;
  const bool has_logs = count("logs_added") + count("logs_known") > 0;
  std::string words = session.say("Imported into {}.", "已导入 {}。",
                                  printable(result["store"].get<std::string>()));
  if (count("added") + count("replaced") > 0 || (!has_outcomes && !has_logs)) {
    words += session.say(" Records: {} new, {} replaced.", "记录：新增 {} 条，替换 {} 条。",
                         count("added"), count("replaced"));
  }
  if (has_outcomes) {
    words += session.say(" Outcomes: {} new, {} known already.", "结果：新增 {} 条，已有 {} 条。",
                         count("outcomes_added"), count("outcomes_known"));
  }
  if (has_logs) {
    words += session.say(" Learned logs: {} new, {} known already.",
                         "已学习的日志：新增 {} 份，已有 {} 份。", count("logs_added"),
                         count("logs_known"));
  }
  return words + "\n";
}

}  // namespace

int run_import(Session& session) {
  std::string standard_input;
  const std::vector<errkb_source> sources = sources_of(session, standard_input);
  const Owned<errkb_db> db = session.open_db();
  const std::string json = session.text(errkb_db_import, db.get(), sources.data(), sources.size());
  if (!session.print_if_json(json)) {
    session.terminal.write(import_in_words(session, Json::parse(json)));
  }
  session.terminal.flush();
  // Compiles the records now, so that the next lookup is quick. The import stands if this fails.
  errkb_matcher* matcher = nullptr;
  errkb_matcher_new(db.get(), nullptr, &matcher, nullptr);
  errkb_matcher_free(matcher);
  return found;
}

int run_export(Session& session) {
  const Options& options = session.options;
  const Owned<errkb_db> db = session.open_db();
  const std::string lines = exported(session, db.get());
  const bool leaves_out = !options.all && !options.outcomes && options.operands.empty() &&
                          session.text(errkb_db_export_all, db.get()).size() > lines.size();
  if (options.json) {
    session.print_if_json(fmt::format("[{}]", fmt::join(lines_of(lines), ",\n")));
  } else {
    session.terminal.write(lines);
  }
  if (leaves_out) {
    session.terminal.warn(session.say(
        "these are the records alone; for outcomes and learned edges too, use: errkb export --all",
        "这里只有记录；要连同结果和学到的关系一起导出，请用：errkb export --all"));
  } else if (lines.empty() && !options.outcomes) {
    const std::string store = options.db ? printable(*options.db) + ": " : "";
    session.terminal.warn(
        session.say("{}there is nothing to back up: the store is empty or does not exist",
                    "{}没有可备份的内容：存储文件为空或不存在", store));
  }
  return found;
}

int run_remove(Session& session) {
  const std::string& id = session.options.operands.front();
  session.call(errkb_db_remove, session.open_db().get(), id.c_str());
  if (!session.print_if_json(Json{{"removed", printable(id)}}.dump())) {
    session.terminal.write(session.say("Removed {}.\n", "已删除 {}。\n", printable(id)));
  }
  return found;
}

int run_check(Session& session) {
  std::string standard_input;
  const std::vector<errkb_source> sources = sources_of(session, standard_input);
  const std::string json = session.text(errkb_db_check, session.open_db().get(), sources.data(),
                                        sources.size(), session.language());
  const Json result = Json::parse(json);
  for (const Json& warning : result["warnings"]) {
    session.terminal.warn(
        session.say("warning: {}", "警告：{}", printable(warning["message"].get<std::string>())));
  }
  for (const Json& problem : result["problems"]) {
    session.terminal.warn(printable(problem["message"].get<std::string>()));
  }
  if (!session.print_if_json(json)) {
    if (result["rule_tests"] > 0) {
      session.terminal.write(
          session.say("Rule tests: {}. ", "规则测试 {} 个，", result["rule_tests"].dump()));
    }
    session.terminal.write(session.say("Records: {}. Examples: {}. Problems: {}. Warnings: {}.\n",
                                       "记录 {} 条，示例 {} 个，问题 {} 个，警告 {} 个。\n",
                                       result["records"].dump(), result["examples"].dump(),
                                       result["problems"].size(), result["warnings"].size()));
  }
  const bool is_refused = session.options.strict && !result["warnings"].empty();
  return result["problems"].empty() && !is_refused ? found : failed;
}

int run_new(Session& session) {
  std::string samples;
  session.read_text("\n", [&](std::string_view bytes) { samples += bytes; });
  const std::string json =
      session.text(errkb_record_draft, samples.data(), samples.size(), session.options.id.c_str());
  // Indenting would undo the library's escapes for control characters.
  const bool has_escapes = json.find("\\u00") != std::string::npos;
  if (!session.print_if_json(json)) {
    session.terminal.write(Json::parse(json).dump(2, ' ', has_escapes) + "\n");
  }
  return found;
}

}  // namespace errkb::cli
