#pragma once

#include <errkb.h>

#include <string>
#include <vector>

namespace errkb::lsp {

constexpr unsigned default_diagnostic_limit = 200;

/// What the command line says. What the pointers refer to must outlive the server.
struct Settings {
  const char* store = nullptr;
  errkb_db_options db_options = ERRKB_DB_OPTIONS_INIT;
  std::vector<std::string> environment = {};
  std::string language = "en";
  bool is_language_fixed = false;  ///< Otherwise the client's locale comes first.
  unsigned diagnostic_limit = default_diagnostic_limit;
};

}  // namespace errkb::lsp
