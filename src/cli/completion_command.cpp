// Fills the scripts in completion/ with the commands and their options.
#include <fmt/format.h>

#include <algorithm>
#include <generated/completion_files.hpp>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/program_spec.hpp"

namespace errkb::cli {
namespace {

/// What a script offers for a value: "files", "folders", "command", "fixes", "nothing",
/// "one-of WORD...", or "listed COMMAND" for the first column that `errkb COMMAND` prints.
std::string offer_for(std::string_view command, const OptionSpec& option) {
  if (!option.choices.empty()) return fmt::format("one-of {}", fmt::join(option.choices, " "));
  const std::string_view placeholder = is_operand(option) ? option.name : option.type.c_str();
  if (placeholder == "PATH" || placeholder == "FILE") return "files";
  if (placeholder == "DIR") return "folders";
  if (!is_operand(option)) return "nothing";
  if (command == "runbook") return "listed runbook";
  const std::map<std::string_view, const char*> offers{{"COMMAND", "command"},
                                                       {"COMPONENT", "listed about"},
                                                       {"FIX", "fixes"},
                                                       {"ID", "listed list"},
                                                       {"OUTCOME", "listed outcomes"}};
  return offers.contains(placeholder) ? offers.at(placeholder) : "nothing";
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char character : text) {
    if (special.find(character) != std::string_view::npos) escaped += '\\';
    escaped += character;
  }
  return escaped;
}

std::string in_double_quotes(std::string_view text, std::string_view special) {
  return '"' + with_backslashes(text, special) + '"';
}

/// The commands with all that each takes, after a nameless one for errkb itself.
std::vector<CommandSpec> completed_commands(const ProgramSpec& program) {
  std::vector<CommandSpec> commands{{"", nullptr, "", "", {program.version_flag}}};
  commands.insert(commands.end(), program.commands.begin(), program.commands.end());
  for (CommandSpec& command : commands) {
    for (const OptionSpec& option : program.common_options) command.options.push_back(option);
    command.options.push_back(program.help_flag);
  }
  return commands;
}

std::string bash_table(const std::vector<CommandSpec>& commands) {
  std::string names;
  for (const CommandSpec& command : commands) names += fmt::format(" {}", command.name);
  std::string table;
  for (const CommandSpec& command : commands) {
    std::string options;
    std::string operands = *command.name == '\0' ? fmt::format("'one-of{}'", names) : "";
    std::string rest = "nothing";
    for (const OptionSpec& option : command.options) {
      const std::string offer = is_flag(option) ? "" : offer_for(command.name, option);
      if (!is_operand(option)) {
        for (const std::string& spelling : spellings_of(option)) {
          options += fmt::format("[{}]='{}' ", spelling, offer);
        }
      } else if (is_repeatable(option)) {
        rest = offer;
      } else {
        operands += fmt::format("'{}' ", offer);
      }
    }
    table += fmt::format("    '{}') options=({}) operands=({}) rest='{}' ;;\n", command.name,
                         options, operands, rest);
  }
  return table;
}

std::vector<std::string> zsh_specs(std::string_view command, const OptionSpec& option) {
  const std::string action = "{_errkb_offer " + offer_for(command, option) + "}";
  const char* times = is_repeatable(option) ? "*" : "";
  if (is_operand(option)) {
    // With two colons, the action sees the words from this operand on.
    const char* colons = offer_for(command, option) == "command" ? "::" : ":";
    return {fmt::format("{}{}{}:{}", times, colons, option.name, action)};
  }
  const std::string value = is_flag(option) ? "" : fmt::format(":{}:{}", option.type, action);
  std::vector<std::string> specs;
  for (const std::string& spelling : spellings_of(option)) {
    const char* joint = spelling.starts_with("--") ? "=" : "+";
    specs.push_back(fmt::format("{}{}{}[{}]{}", times, spelling, is_flag(option) ? "" : joint,
                                with_backslashes(option.help, R"(\[])"), value));
  }
  return specs;
}

std::string zsh_table(const std::vector<CommandSpec>& commands) {
  constexpr std::string_view special = R"(\"$`)";
  std::string table;
  for (const CommandSpec& command : commands) {
    table += fmt::format("    '{}') specs=(\n", command.name);
    for (const OptionSpec& option : command.options) {
      for (const std::string& spec : zsh_specs(command.name, option)) {
        table += fmt::format("      {}\n", in_double_quotes(spec, special));
      }
    }
    if (*command.name == '\0') {
      table += "    ) names=(\n";
      for (const CommandSpec& named : std::span(commands).subspan(1)) {
        table += fmt::format("      {}:{}\n", named.name, in_double_quotes(named.help, special));
      }
    }
    table += "    ) ;;\n";
  }
  return table;
}

std::string fish_rows(const CommandSpec& command) {
  constexpr std::string_view special = R"(\"$)";
  std::string rows;
  if (*command.name != '\0') {
    rows += fmt::format("complete -c errkb -n __errkb_at -a {} -d {}\n", command.name,
                        in_double_quotes(command.help, special));
  }
  int position = 0;
  for (const OptionSpec& option : command.options) {
    const std::string offer = offer_for(command.name, option);
    std::string condition = fmt::format("__errkb_at {}", command.name);
    std::string words;
    if (!is_operand(option)) {
      for (const std::string& spelling : spellings_of(option)) {
        words +=
            spelling.starts_with("--") ? " -l " + spelling.substr(2) : " -s " + spelling.substr(1);
        if (!is_flag(option)) {
          rows += fmt::format("set -a __errkb_takes_value '{} {}'\n", command.name, spelling);
        }
      }
      if (!is_flag(option)) words += offer == "files" ? " -r" : " -x";
      words += " -d " + in_double_quotes(option.help, special);
    } else if (!is_repeatable(option)) {
      condition += fmt::format(" {}", ++position);
    }
    if (offer == "files") {
      words += " -F";
    } else if (offer != "nothing") {
      words += fmt::format(" -a '(__errkb_offer {})'", offer);
    }
    if (!words.empty()) rows += fmt::format("complete -c errkb -n '{}'{}\n", condition, words);
  }
  return rows;
}

std::string fish_table(const std::vector<CommandSpec>& commands) {
  std::string table;
  for (const CommandSpec& command : commands) table += fish_rows(command);
  return table;
}

}  // namespace

int run_completion(Session& session) {
  const std::string shell = session.options.operands.front();
  const std::map<std::string, decltype(&bash_table)> tables{
      {"bash", bash_table}, {"zsh", zsh_table}, {"fish", fish_table}};
  const std::string table = tables.at(shell)(completed_commands(program_spec(session)));
  std::string script(std::ranges::find(generated::completion_files, "errkb." + shell,
                                       &generated::completion_files_entry::name)
                         ->text);
  constexpr std::string_view marker = "# The command table goes here.\n";
  script.replace(script.find(marker), marker.size(), table);
  if (!session.print_if_json(Json{{"shell", shell}, {"script", script}}.dump())) {
    session.terminal.write(script);
  }
  return found;
}

}  // namespace errkb::cli
