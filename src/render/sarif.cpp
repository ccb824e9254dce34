#include "render/sarif.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "model/ascii.hpp"

namespace errkb::render {
namespace {

using model::Json;
using model::say;

const char* level_of(model::Severity severity) {
  return severity == model::Severity::info ? "note" : name_of(severity);
}

/// A file URI may have no "." or empty segments, nor "..", which only the file system can resolve.
std::string without_idle_segments(const std::filesystem::path& path) {
  std::filesystem::path plain;
  for (const std::filesystem::path& segment : path) {
    if (segment != "." && !segment.empty()) plain /= segment;
    if (segment != ".." || path.is_relative()) continue;
    std::error_code failure;
    const std::filesystem::path resolved = std::filesystem::canonical(plain, failure);
    plain = failure ? plain.lexically_normal() : resolved;
  }
  return plain.empty() ? path.string() : plain.string();
}

std::string uri_of(const std::string& file) {
  const std::string path = without_idle_segments(file);
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char byte : path.empty() ? "-" : path) {
    const bool is_plain =
        model::is_word(byte) || std::string_view("-./~!").find(byte) != std::string::npos;
    uri +=
        is_plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return uri;
}

/// A message's braces would be placeholders, and "[text](target)" a link.
Json message_of(std::string_view text) {
  std::string plain;
  for (const char byte : text) {
    if (byte == '(' && plain.ends_with(']')) plain += ' ';
    plain.append(byte == '{' || byte == '}' ? 2 : 1, byte);
  }
  return {{"text", plain}};
}

Json location_of(const std::string& file, Json region) {
  Json place = {{"artifactLocation", {{"uri", uri_of(file)}}}};
  if (!region.is_null()) place["region"] = std::move(region);
  return Json::array({{{"physicalLocation", std::move(place)}}});
}

/// Paragraphs alone: a plain text message may not have indentation or bullets.
std::string help_of(const model::Advice& advice, model::Language language) {
  std::string help = advice.root_cause.empty() ? advice.signature : advice.root_cause;
  const auto add = [&](const model::Text& heading, const std::vector<model::AdvisedFix>& fixes) {
    if (!fixes.empty()) help += "\n\n" + heading.in(language);
    for (const model::AdvisedFix& fix : fixes) {
      help += "\n\n" + fix.action;
      for (const std::string& more :
           {fix.condition.empty() ? "" : say("If: {}", "条件：{}", fix.condition).in(language),
            fix.detail,
            fix.risk.empty() ? "" : say("Risk: {}", "风险：{}", fix.risk).in(language)}) {
        if (!more.empty()) help += "\n" + more;
      }
    }
  };
  add({"Try:", "试试："}, advice.workarounds);
  add({"Don't:", "别试："}, advice.dead_ends);
  return help;
}

Json rule_of(const model::Advice& advice, model::Language language) {
  const model::Outline& record = advice.record->outline;
  Json rule = {{"id", record.id},
               {"shortDescription", message_of(advice.signature)},
               {"help", message_of(help_of(advice, language))},
               {"defaultConfiguration", {{"level", level_of(record.severity)}}}};
  if (!advice.root_cause.empty()) rule["fullDescription"] = message_of(advice.root_cause);
  return rule;
}

Json notifications_of(const model::Report& report) {
  Json list = Json::array();
  const auto add = [&](const char* level, const std::vector<model::Problem>& problems) {
    for (const model::Problem& problem : problems) {
      Json& item = list.emplace_back(
          Json{{"level", level}, {"message", message_of(describe(problem, report.language))}});
      if (!problem.file.empty()) item["locations"] = location_of(problem.file, {});
    }
  };
  add("error", report.problems);
  add("warning", report.warnings);
  if (report.partial) {
    add("error", {{say("interrupted: the results are partial", "已中断：结果不完整")}});
  }
  return list;
}

}  // namespace

std::string sarif_start() { return R"({"version":"2.1.0","runs":[{"results":[)"; }

std::string sarif_result(const model::Hit& hit, const model::Record& record,
                         model::Language language) {
  std::string_view message =
      std::string_view(hit.text).substr(hit.span.begin, hit.span.end - hit.span.begin);
  if (message.empty()) message = hit.text;  // A pattern may only look ahead, and match no bytes.
  return model::dump({{"ruleId", record.outline.id},
                      {"level", level_of(record.outline.severity)},
                      {"message", message_of(message)},
                      {"locations", location_of(hit.file, {{"startLine", hit.line},
                                                           {"snippet", {{"text", hit.text}}}})},
                      {"properties", {{"signature", record.signature.in(language)}}}});
}

std::string sarif_end(const model::Report& report) {
  Json rules = Json::array();
  for (const model::Match& match : report.matches) {
    rules.push_back(rule_of(match.advice, report.language));
  }
  const Json invocation = {{"executionSuccessful", report.problems.empty() && !report.partial},
                           {"toolExecutionNotifications", notifications_of(report)}};
  const Json rest = {
      {"tool",
       {{"driver", {{"name", "errkb"}, {"version", ERRKB_PROJECT_VERSION}, {"rules", rules}}}}},
      {"columnKind", "unicodeCodePoints"},  // Required, even where no region has columns.
      {"invocations", Json::array({invocation})},
      {"properties", {{"partial", report.partial}}}};
  return "\n]," + model::dump(rest).substr(1) + "]}\n";
}

}  // namespace errkb::render
