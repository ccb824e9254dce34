// The commands and their options, as data for the parser.
#pragma once

#include <variant>

#include "cli/session.hpp"

namespace errkb::cli {

struct OptionSpec {
  const char* name;  ///< Without dashes for an operand.
  std::variant<bool*, unsigned*, std::string*, std::optional<std::string>*,
               std::vector<std::string>*>
      target;
  std::string help;
  std::string type = {};
  std::vector<std::string> choices = {};
  std::optional<std::pair<unsigned, unsigned>> range = {};
  const char* excludes = nullptr;  ///< An earlier option.
  std::string group = {};          ///< Exactly one option of a group must be given.
  bool is_single = false;          ///< A list takes just one value.
  bool is_required = false;
};

struct CommandSpec {
  const char* name;
  int (*run)(Session&);
  std::string help;
  const char* example;
  std::vector<OptionSpec> options = {};
};

/// In the session's language, and pointing into its options.
std::vector<CommandSpec> command_table(Session& session);

}  // namespace errkb::cli
