// What `run` says of a command that failed.
#pragma once

#include "cli/child.hpp"

namespace errkb::cli {

/// Whether the command was stopped on purpose, or its reader had seen enough.
bool needs_no_cause(const Ending& ending);

/// `findings` are from Explainer::conclude(), or null.
void print_failure(Session& session, const Ending& ending, const Json& findings);

}  // namespace errkb::cli
