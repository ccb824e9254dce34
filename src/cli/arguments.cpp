#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "cli/layout.hpp"
#include "cli/program_spec.hpp"

namespace errkb::cli {
namespace {

/// Known before parsing, because the help is in this language too.
std::string chosen_language(const std::vector<std::string>& arguments) {
  std::string name;
  for (const char* variable : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
    if (name.empty()) name = environment(variable);
  }
  for (std::size_t index = 0; index < arguments.size() && arguments[index] != "--"; ++index) {
    if (arguments[index].starts_with("--lang=")) {
      name = arguments[index].substr(arguments[index].find('=') + 1);
    }
    if (arguments[index] == "--lang" && index + 1 < arguments.size()) name = arguments[index + 1];
  }
  return name.starts_with("zh") ? "zh" : "en";
}

/// CLI11 would take "-bash: x: command not found" for options and split "[a, b]" at its comma.
/// A leading NUL, which no real argument has, hides such text from it.
void shield_text(std::vector<std::string>& arguments) {
  bool after_dashes = false;
  for (std::string& argument : arguments) {
    const std::size_t space = argument.find_first_of(" \t\n");
    const bool is_option_with_value = argument.starts_with("--") && argument.find('=') < space;
    const bool is_sentence = space != std::string::npos && !is_option_with_value;
    if (after_dashes || argument.starts_with('[') || is_sentence) {
      argument.insert(0, 1, '\0');
    } else {
      after_dashes = argument == "--";
    }
  }
  std::erase(arguments, "--");
}

std::string unshielded(const std::string& value) {
  return value.substr(value.starts_with('\0') ? 1 : 0);
}

CLI::Validator one_of(const std::vector<std::string>& choices) {
  return CLI::IsMember(choices).description("");
}

class CommandLine {
 public:
  explicit CommandLine(Session& session) : session_(&session), options_(&session.options) {
    const ProgramSpec program = program_spec(session);
    app_.name("errkb");
    app_.description(program.help);
    app_.footer(footer(program.example) + say("\n\nExit status: ", "\n\n退出码：") +
                program.exit_statuses);
    app_.set_help_flag(program.help_flag.name, program.help_flag.help);
    app_.set_version_flag(program.version_flag.name, std::string("errkb ") + errkb_version(),
                          program.version_flag.help);
    app_.require_subcommand(0, 1);
    app_.group(say("Commands", "命令"));
    app_.option_defaults()
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
        ->group(say("Options", "选项"));
    app_.get_help_ptr()->group(say("Options", "选项"));
    app_.get_version_ptr()->group(say("Options", "选项"));
    app_.get_formatter()->label("Usage", say("Usage", "用法"));
    app_.get_formatter()->label("Positionals", say("Arguments", "参数"));
    app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app_.get_formatter()->label("REQUIRED", "");
    for (const OptionSpec& option : program.common_options) add_option(app_, option);
    for (const CommandSpec& command : program.commands) {
      add_command(command, program.common_options);
    }
  }

  Command parse(std::vector<std::string> arguments) {
    const std::vector<std::string> wrapped = cut_wrapped_command(arguments);
    options_->language = chosen_language(arguments);
    shield_text(arguments);
    std::ranges::reverse(arguments);
    try {
      app_.parse(arguments);
    } catch (const CLI::Success& request) {
      // Scripts ask for a command's help to learn whether it exists.
      if (app_.get_subcommands().empty() && app_.remaining_size() > 0) {
        return complaint(
            session_->say("there is no command {}", "没有 {} 这个命令", app_.remaining().front()));
      }
      return printer(request.get_name() == "CallForVersion" ? request.what() + std::string("\n")
                                                            : app_.help());
    } catch (const CLI::ParseError& error) {
      return complaint(error.what() + hint_on_dashes());
    }
    if (!wrapped.empty()) options_->operands = wrapped;
    options_->is_language_given = app_.count("--lang") > 0 ||
                                  (chosen_ && app_.get_subcommands().front()->count("--lang") > 0);
    return chosen_ ? chosen_
                   : complaint(say("a command is needed, such as match or scan",
                                   "需要一个命令，例如 match 或 scan"));
  }

 private:
  [[nodiscard]] std::string say(const char* english, const char* chinese) const {
    return session_->say(english, chinese);
  }
  [[nodiscard]] std::string footer(const char* example) const {
    return say("Example:\n  ", "示例：\n  ") + example;
  }

  /// All from the first operand of `run` on is another program's, whatever it looks like.
  std::vector<std::string> cut_wrapped_command(std::vector<std::string>& arguments) const {
    const CLI::App* app = &app_;
    for (auto word = arguments.begin(); word != arguments.end(); ++word) {
      if (word->starts_with('-') && *word != "--") {
        const CLI::Option* option = app->get_option_no_throw(*word);
        const bool takes_value = option != nullptr && option->get_items_expected_min() > 0;
        if (takes_value && word + 1 != arguments.end()) ++word;
      } else if (app != &app_) {
        std::vector<std::string> command(word + (*word == "--" ? 1 : 0), arguments.end());
        arguments.erase(word, arguments.end());
        if (!command.empty()) arguments.emplace_back("COMMAND");
        return command;
      } else if (*word == "run") {
        app = app_.get_subcommand("run");
      } else {
        break;
      }
    }
    return {};
  }

  /// Text such as "-lssl" is taken for an option, as a mistyped option must be.
  [[nodiscard]] std::string hint_on_dashes() const {
    const auto is_positional = [](const CLI::Option* option) { return option->get_positional(); };
    for (const CLI::App* command : app_.get_subcommands()) {
      if (command->get_options(is_positional).empty()) continue;
      for (const std::string& word : app_.remaining(true)) {
        if (!word.starts_with('-')) continue;
        return session_->say("\n{0} is not an option; if it is an argument, write: -- {0}",
                             "\n{0} 不是选项；如果它是参数，请写成：-- {0}", printable(word));
      }
    }
    return {};
  }

  static Command printer(std::string text) {
    return [text = std::move(text)](Session& session) {
      session.terminal.write(text);
      return found;
    };
  }

  [[nodiscard]] Command complaint(const std::string& cause) const {
    const std::vector<CLI::App*> used = app_.get_subcommands();
    const std::string command = used.empty() ? "errkb" : "errkb " + used.front()->get_name();
    return [message = session_->say("{}\nSee: {} --help", "{}\n用法见：{} --help", cause, command)](
               Session& session) {
      session.terminal.warn(message);
      return failed;
    };
  }

  template <class Value>
  static CLI::Option* add_value(CLI::App& app, const char* name, Value& value,
                                const std::string& type, const std::string& help) {
    return app.add_option(name, value, help)->type_name(type)->transform(unshielded);
  }

  void add_command(const CommandSpec& spec, const std::vector<OptionSpec>& common_options) {
    CLI::App& command = *app_.add_subcommand(spec.name, spec.help);
    command.footer(footer(spec.example));
    command.get_help_ptr()->group(say("Options", "选项"));
    command.callback([this, run = spec.run] { chosen_ = run; });
    for (const OptionSpec& option : common_options) add_option(command, option);
    std::map<std::string, CLI::App*> groups;
    for (const OptionSpec& option : spec.options) {
      if (!option.group.empty() && !groups.contains(option.group)) {
        groups[option.group] = command.add_option_group(option.group)->require_option(1);
      }
      add_option(option.group.empty() ? command : *groups[option.group], option);
    }
  }

  static void add_option(CLI::App& command, const OptionSpec& spec) {
    CLI::Option* option =
        std::visit([&](auto* target) { return add_target(command, spec, *target); }, spec.target);
    if (!spec.choices.empty()) option->check(one_of(spec.choices));
    if (spec.range) {
      option->check(CLI::Range(spec.range->first, spec.range->second).description(""));
    }
    if (spec.excludes != nullptr) option->excludes(spec.excludes);
    option->required(spec.is_required);
  }

  static CLI::Option* add_target(CLI::App& command, const OptionSpec& spec, bool& flag) {
    return command.add_flag(spec.name, flag, spec.help);
  }

  static CLI::Option* add_target(CLI::App& command, const OptionSpec& spec,
                                 std::optional<std::string>& target) {
    const auto keep = [&target](const std::string& value) { target = unshielded(value); };
    return command.add_option_function<std::string>(spec.name, keep, spec.help)
        ->type_name(spec.type);
  }

  static CLI::Option* add_target(CLI::App& command, const OptionSpec& spec,
                                 std::vector<std::string>& values) {
    if (spec.is_single) {
      const auto keep = [&values](const std::string& value) { values = {unshielded(value)}; };
      return command.add_option_function<std::string>(spec.name, keep, spec.help)->type_name("");
    }
    return add_value(command, spec.name, values, spec.type, spec.help)
        ->allow_extra_args(is_operand(spec))
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }

  template <class Value>
  static CLI::Option* add_target(CLI::App& command, const OptionSpec& spec, Value& value) {
    return add_value(command, spec.name, value, spec.type, spec.help);
  }

  Session* session_;
  Options* options_;
  CLI::App app_;
  Command chosen_;
};

}  // namespace

Command parse_arguments(Session& session, std::vector<std::string> arguments) {
  session.options.language = chosen_language(arguments);
  return CommandLine(session).parse(std::move(arguments));
}

}  // namespace errkb::cli
