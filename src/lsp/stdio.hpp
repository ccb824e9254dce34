// The language server: adapts errkb.h for editors. What an error is and which one is the root is
// left to the library.
#pragma once

#include "lsp/settings.hpp"

namespace errkb::lsp {

/// Serves one client on standard input and output, until `exit` or the end of either. Returns the
/// exit status.
int serve_stdio(Settings settings);

}  // namespace errkb::lsp
