#include "cli/session.hpp"

#include <fmt/format.h>

namespace errkb::cli {

std::string Session::joined_operands(const char* separator) const {
  return fmt::format("{}", fmt::join(options.operands, separator));
}

void Session::prompt_for_stdin() {
  if (input_is_terminal()) {
    terminal.warn(say("paste the text, then press Ctrl-D", "请粘贴文本，然后按 Ctrl-D"));
  }
}

void Session::read_stdin(const std::function<void(std::string_view)>& on_chunk) {
  prompt_for_stdin();
  read_standard_input(on_chunk);
}

void Session::read_text(const char* separator,
                        const std::function<void(std::string_view)>& on_chunk) {
  if (const std::string text = joined_operands(separator);
      !options.operands.empty() && text != "-") {
    on_chunk(text);
  } else {
    read_stdin(on_chunk);
  }
}

void Session::fail(errkb_status status, const errkb_error& error) const {
  throw Failure{status, errkb_error_message(&error, language()),
                errkb_error_json(&error, language())};
}

Owned<errkb_db> Session::open_db(unsigned lock_wait_ms, bool best_effort) const {
  errkb_db_options chosen = ERRKB_DB_OPTIONS_INIT;
  chosen.lock_wait_ms = lock_wait_ms;
  chosen.best_effort = best_effort ? 1 : 0;
  chosen.no_builtin = options.no_builtin ? 1 : 0;
  chosen.catalog_dir = options.catalog.c_str();
  chosen.rules_dir = options.rules.c_str();
  return make(errkb_db_close, errkb_db_open, options.db ? options.db->c_str() : nullptr, &chosen);
}

Owned<errkb_matcher> Session::new_matcher(bool best_effort) const {
  const Owned<errkb_db> db = open_db(best_effort ? lookups_lock_wait_ms : 0, best_effort);
  return make(errkb_matcher_free, errkb_matcher_new, db.get(), nullptr);
}

bool Session::print_if_json(std::string_view json) {
  if (options.json) {
    terminal.write(json);
    terminal.write("\n");
  }
  return options.json;
}

}  // namespace errkb::cli
