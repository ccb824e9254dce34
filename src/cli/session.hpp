// What every command works with: the options, the terminal and the library's handles.
// The CLI adapts errkb.h for people and scripts, and holds no logic of its own.
#pragma once

#include <errkb.h>
#include <fmt/core.h>

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "cli/terminal.hpp"
#include "client/calls.hpp"

namespace errkb::cli {

using client::json_text_of;
using client::Owned;
using client::pointers_to;
using Json = nlohmann::ordered_json;

// Exit statuses, as grep's.
constexpr int found = 0;
constexpr int nothing_found = 1;
constexpr int failed = 2;
constexpr int interrupted = 130;

/// A server goes on with the records that it has, sooner than wait for a locked store.
constexpr unsigned servers_lock_wait_ms = 1000;
/// After so long, a lookup goes on without the store. A writer shuts it out only while committing.
constexpr unsigned lookups_lock_wait_ms = 5000;

struct Options {
  std::optional<std::string> db;
  std::string catalog;
  std::string rules;
  std::string language = "en";

  std::vector<std::string> operands;
  std::string encoding;
  std::string severity = "warning";
  std::string format = "text";
  std::vector<std::string> environment;
  std::vector<std::string> tried;
  std::vector<std::string> include;
  std::vector<std::string> exclude;
  std::string baseline;
  std::string fail_on;
  std::string since;
  std::string until;
  std::string nodes;
  std::string job;
  std::string id;
  std::string fix;
  std::string host = "127.0.0.1";
  std::string token_file;
  unsigned limit = 0;
  unsigned threads = 0;
  unsigned depth = 0;
  unsigned interval_s = 10;
  unsigned port = 8377;
  unsigned max_body_mib = 64;
  unsigned max_requests = 128;
  unsigned timeout_s = 30;

  bool no_builtin = false;
  bool json = false;
  bool all = false;
  bool each = false;
  bool exit_code = false;
  bool summary = false;
  bool no_unknown = false;
  bool redact = false;
  bool no_redact = false;
  bool follow = false;
  bool forget = false;
  bool worked = false;
  bool did_not_work = false;
  bool outcomes = false;
  bool strict = false;
  bool stdio = false;
  bool is_language_given = false;  ///< By --lang, rather than by the locale.
};

/// A call into the library failed.
struct Failure {
  errkb_status status;
  std::string message;
  std::string json;
};

/// Its calls into the library throw Failure.
class Session : public client::Calls<Session> {
 public:
  Options options;
  Terminal terminal;

  [[nodiscard]] const char* language() const { return options.language.c_str(); }

  /// The CLI's own words, in the chosen language.
  template <class... Args>
  [[nodiscard]] std::string say(const char* english, const char* chinese,
                                const Args&... args) const {
    return fmt::format(fmt::runtime(options.language == "zh" ? chinese : english), args...);
  }

  /// say(), for words/phrases.hpp.
  [[nodiscard]] auto voice() const {
    return [this](const auto&... parts) { return say(parts...); };
  }

  [[nodiscard]] Owned<errkb_db> open_db(unsigned lock_wait_ms = 0, bool best_effort = false) const;
  [[nodiscard]] Owned<errkb_matcher> new_matcher(bool best_effort) const;

  [[nodiscard]] std::string joined_operands(const char* separator) const;
  /// Passes on the operands, joined; or stdin where there are none, or just "-".
  void read_text(const char* separator, const std::function<void(std::string_view)>& on_chunk);
  /// As read_standard_input(), with a prompt on a terminal.
  void read_stdin(const std::function<void(std::string_view)>& on_chunk);
  void prompt_for_stdin();

  /// Prints the JSON if --json was given, and says whether it did.
  bool print_if_json(std::string_view json);

 private:
  friend Calls;
  [[noreturn]] void fail(errkb_status status, const errkb_error& error) const;
};

}  // namespace errkb::cli
