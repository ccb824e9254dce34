// A summary as text.
#pragma once

#include "cli/session.hpp"

namespace errkb::cli {

void print_summary(Session& session, const Json& summary);

}  // namespace errkb::cli
