// The whole command line as data. The parser, the man page and completion are made from it.
#pragma once

#include "cli/command_table.hpp"

namespace errkb::cli {

struct ProgramSpec {
  std::string help;
  const char* example;
  std::string exit_statuses;
  OptionSpec help_flag;
  OptionSpec version_flag;
  std::vector<OptionSpec> common_options;  ///< Taken before a command's name, and after it.
  std::vector<CommandSpec> commands;
};

/// In the session's language, and pointing into its options.
ProgramSpec program_spec(Session& session);

inline bool is_operand(const OptionSpec& option) { return option.name[0] != '-'; }
inline bool is_flag(const OptionSpec& option) {
  return std::holds_alternative<bool*>(option.target);
}
inline bool is_repeatable(const OptionSpec& option) {
  return std::holds_alternative<std::vector<std::string>*>(option.target) && !option.is_single;
}

/// Such as "-j" and "--threads".
std::vector<std::string> spellings_of(const OptionSpec& option);

}  // namespace errkb::cli
