#include "lsp/outcomes.hpp"

#include <nlohmann/json.hpp>

namespace errkb::lsp {
namespace {

Json command(const std::string& title, const char* name, Json argument) {
  return {{"title", title}, {"command", name}, {"arguments", Json::array({std::move(argument)})}};
}

}  // namespace

std::string Outcomes::title_of(const Json& fix, bool worked) const {
  std::string action = text_at(fix, "action");
  if (fix.contains("why_fails")) {
    action = library_->say("{} (a dead end)", "{}（无效做法）", action);
  }
  return worked ? library_->say("This worked: {}", "有效：{}", action)
                : library_->say("This did not work: {}", "无效：{}", action);
}

std::vector<Json> Outcomes::commands_for(const std::string& uri, const Json& match) const {
  const std::string& id = text_at(match, "id");
  Json environment = Json::object();
  for (const auto& [name, setting] : member(match, "environment").items()) {
    environment[name] = text_at(setting, "value");
  }
  std::vector<Json> commands;
  for (const char* list : {"workarounds", "dead_ends"}) {
    for (const Json& fix : array_at(match, list)) {
      const std::string& fix_id = text_at(fix, "id");
      if (const auto earlier = reported_.find({uri, id, fix_id}); earlier != reported_.end()) {
        const auto& [outcome, worked] = earlier->second;
        commands.push_back(
            command(library_->say("Take back \"{}\"", "撤回“{}”", title_of(fix, worked)),
                    withdraw_command, {{"outcome", outcome}}));
        continue;
      }
      for (const bool worked : {true, false}) {
        commands.push_back(command(title_of(fix, worked), report_command,
                                   {{"uri", uri},
                                    {"id", id},
                                    {"fix", fix_id},
                                    {"worked", worked},
                                    {"environment", environment}}));
      }
    }
  }
  return commands;
}

Json Outcomes::report(const Json& argument) {
  const std::string& id = text_at(argument, "id");
  const std::string& fix = text_at(argument, "fix");
  const bool worked = flag_at(argument, "worked");
  const Json& settings = member(argument, "environment");
  std::vector<std::string> environment;
  for (const auto& [name, value] : settings.items()) {
    if (!settings.is_object() || !value.is_string()) throw BadMember{"environment"};
    environment.push_back(name + "=" + value.get<std::string>());
  }
  Json outcome = library_->report(id, fix, worked, environment);
  reported_[{text_or_empty(argument, "uri"), id, fix}] = {text_at(outcome, "outcome"), worked};
  return outcome;
}

void Outcomes::withdraw(const std::string& outcome) {
  library_->withdraw(outcome);
  std::erase_if(reported_, [&](const auto& entry) { return entry.second.outcome == outcome; });
}

}  // namespace errkb::lsp
