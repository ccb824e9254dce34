#include "engine/record_warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "kb/files.hpp"
#include "rank/placeholders.hpp"
#include "rank/version_range.hpp"

namespace errkb::engine {
namespace {

using model::say;

constexpr std::size_t least_fixed_bytes = 4;

class Inspector {
 public:
  Inspector(const model::Record& record, const Knowledge& knowledge)
      : record_(&record), knowledge_(&knowledge) {}

  std::vector<model::Problem> inspect() {
    const std::vector<std::string>& patterns = record_->outline.patterns;
    for (std::size_t index = 0; index < patterns.size(); ++index) {
      inspect_pattern(patterns[index],
                      index == 0 ? "regex" : fmt::format("patterns[{}]", index - 1));
    }
    const auto finds_signature = [this](const std::string& source) {
      return pattern::Pattern(source).matches(record_->signature.en);
    };
    if (record_->examples.empty() && std::ranges::none_of(patterns, finds_signature)) {
      warn("signature", say("no pattern matches it, so scan will not find it",
                            "没有模式能匹配它，scan 将找不到它"));
    }
    for (const model::Edge& edge : record_->edges) {
      require_record(edge.target, fmt::format("transition_graph.{}", name_of(edge.relation)));
    }
    inspect_fixes(record_->workarounds, "workarounds");
    inspect_fixes(record_->dead_ends, "dead_ends");
    inspect_chinese(record_->signature, "signature_zh");
    inspect_chinese(record_->root_cause, "root_cause_zh");
    list_what_is_lacking();
    return std::move(warnings_);
  }

 private:
  void warn(std::string field, model::Text message) {
    warnings_.push_back({.message = std::move(message), .field = std::move(field)});
  }

  void require_record(const std::string& id, const std::string& field) {
    if (!knowledge_->record(id)) {
      warn(field, say("no record has the id \"{}\"", "没有 id 为“{}”的记录", id));
    }
  }

  void require_capture(const std::string& name, const std::string& field) {
    if (!rank::is_capture_of(record_->outline, name)) {
      warn(field, say("no pattern captures \"{}\"", "没有模式捕获“{}”", name));
    }
  }

  void inspect_chinese(const model::Text& text, const std::string& field) {
    // In UTF-8, the common Chinese characters start with these bytes.
    if (!text.zh.empty() &&
        text.zh.find_first_of("\xe4\xe5\xe6\xe7\xe8\xe9") == std::string::npos) {
      warn(field, say("has no Chinese in it", "其中没有中文"));
    }
  }

  void inspect_pattern(const std::string& source, const std::string& field) {
    const pattern::Syntax syntax = pattern::parse(source);
    if (pattern::least_fixed_bytes(syntax.root) < least_fixed_bytes) {
      warn(
          field,
          say("can match with under {} bytes of fixed text, which is slow and invites false alarms",
              "固定文字不足 {} 字节也能匹配，既慢又容易误报", least_fixed_bytes));
    }
    bool has_stray_control = false;
    for_each_node(syntax.root, [&](const pattern::Node& node) {
      has_stray_control =
          has_stray_control || node.text.find_first_of(U"\b\n\x1b") != std::u32string::npos;
    });
    if (has_stray_control) {
      warn(
          field,
          say(R"(has a backspace, line feed or escape, which lines do not; in JSON, \b is written \\b)",
              R"(含有退格、换行或 ESC 字符，而日志行里没有这些字符；JSON 中 \b 要写成 \\b)"));
    }
  }

  void inspect_condition(const model::Condition& part, const std::string& field) {
    for (const std::string& key : part.unknown_keys) {
      warn(field, say("the key \"{}\" is not understood, so it counts as unknown",
                      "无法理解键“{}”，将视为未知", key));
    }
    for (const auto* ids : {&part.seen, &part.since, &part.not_seen}) {
      for (const std::string& id : *ids) require_record(id, field);
    }
    for (const model::Condition::Capture& test : part.captures) require_capture(test.name, field);
    for (const std::string& written : part.os) {
      const std::string system = kb::system_name(written);
      if (system == "linux" || system == "macos" || system == "windows") continue;
      warn(field, say("the os \"{}\" is none of linux, macos and windows",
                      "os“{}”不是 linux、macos 或 windows", written));
    }
    for (const std::string& range : part.versions) {
      if (rank::parse_range(range).is_understood()) continue;
      warn(field, say("the range \"{}\" is not understood, so it counts as unknown",
                      "无法理解版本范围“{}”，将视为未知", range));
    }
  }

  void inspect_fixes(const std::vector<model::Fix>& fixes, const char* list) {
    for (std::size_t index = 0; index < fixes.size(); ++index) {
      const model::Fix& fix = fixes[index];
      const std::string field = fmt::format("{}[{}]", list, index);
      const auto names =
          rank::placeholders_in(fix.action.en + fix.action.zh + fix.detail.en + fix.detail.zh);
      for (const std::string& name : std::set(names.begin(), names.end())) {
        require_capture(name, field);
      }
      inspect_chinese(fix.action, field + ".action_zh");
      if (!fix.when) continue;
      for_each_part(*fix.when, [&](const model::Condition& part) {
        inspect_condition(part, field + ".when");
      });
      if (fix.condition.empty()) {
        warn(field,
             say("has when but no condition to show people", "有 when，但缺少给人看的 condition"));
      }
    }
  }

  void list_what_is_lacking() {
    std::vector<std::string> lacking;
    const auto need = [&](bool is_absent, const char* key) {
      if (is_absent) lacking.emplace_back(key);
    };
    const auto any_fix_lacks = [this](const auto& text_of) {
      return std::ranges::any_of(record_->workarounds,
                                 [&](const model::Fix& fix) { return text_of(fix).empty(); });
    };
    need(record_->root_cause.en.empty(), "root_cause");
    need(record_->workarounds.empty() && record_->outline.severity != model::Severity::info,
         "workarounds");
    need(any_fix_lacks([](const model::Fix& fix) { return fix.detail; }), "workarounds[].how");
    need(record_->examples.empty(), "examples");
    need(record_->counter_examples.empty(), "counter_examples");
    const std::string& tier = record_->verification_tier;
    need(record_->sources.empty() && tier != "ai_generated" && tier != "reproduced", "sources");
    need(record_->signature.zh.empty(), "signature_zh");
    need(record_->root_cause.zh.empty(), "root_cause_zh");
    need(any_fix_lacks([](const model::Fix& fix) { return fix.action.zh; }),
         "workarounds[].action_zh");
    if (!lacking.empty()) {
      warn("", say("still lacks {}", "还缺少 {}", fmt::format("{}", fmt::join(lacking, ", "))));
    }
  }

  const model::Record* record_;
  const Knowledge* knowledge_;
  std::vector<model::Problem> warnings_;
};

}  // namespace

std::vector<model::Problem> warnings_about(const model::Record& record,
                                           const Knowledge& knowledge) {
  return Inspector(record, knowledge).inspect();
}

}  // namespace errkb::engine
