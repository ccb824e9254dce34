#include "cli/commands.hpp"
#include "lsp/stdio.hpp"

namespace errkb::cli {

int run_lsp(Session& session) {
  const Options& options = session.options;
  lsp::Settings settings{.store = options.db ? options.db->c_str() : nullptr,
                         .environment = options.environment,
                         .language = options.language,
                         .is_language_fixed = options.is_language_given};
  settings.db_options.no_builtin = options.no_builtin ? 1 : 0;
  settings.db_options.catalog_dir = options.catalog.c_str();
  settings.db_options.rules_dir = options.rules.c_str();
  settings.db_options.lock_wait_ms = servers_lock_wait_ms;
  if (options.limit != 0) settings.diagnostic_limit = options.limit;
  if (input_is_terminal()) {
    session.terminal.warn(session.say("this is a language server, for an editor to start",
                                      "这是语言服务器，应由编辑器启动"));
  }
  return lsp::serve_stdio(std::move(settings));
}

}  // namespace errkb::cli
