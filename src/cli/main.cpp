#include <cerrno>
#include <csignal>
#include <nlohmann/json.hpp>
#include <system_error>

#include "cli/arguments.hpp"

namespace {

using namespace errkb::cli;

/// For a failure of the command's own, in the form of the library's.
void print_own_failure(Session& session, const char* code, const std::string& message) {
  session.terminal.warn(message);
  const Json json{{"error", message}, {"code", code}, {"problems", Json::array()}};
  session.print_if_json(json.dump(-1, ' ', true, Json::error_handler_t::replace));
}

extern "C" void let_write_fail(int /*signal*/) {}

/// A write past `ulimit -f` then fails as on a full disk. A handler, unlike SIG_IGN, does not pass
/// to the commands that errkb runs.
void outlive_file_size_limit() {
  if (std::signal(SIGXFSZ, let_write_fail) == SIG_IGN) {
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  }
}

int run(Session& session, std::vector<std::string> arguments) {
  try {
    return parse_arguments(session, std::move(arguments))(session);
  } catch (const Failure& failure) {
    session.terminal.warn(failure.message);
    session.print_if_json(failure.json);
    // A report that went nowhere is an error, not an empty search.
    const bool is_lookup = session.options.fix.empty();
    return failure.status == ERRKB_ERROR_NOT_FOUND && is_lookup ? nothing_found : failed;
  } catch (const std::bad_alloc&) {
    print_own_failure(session, "memory", session.say("out of memory", "内存不足"));
  } catch (const std::invalid_argument& failure) {
    print_own_failure(session, "argument", failure.what());
  } catch (const std::exception& failure) {
    print_own_failure(session, "io", failure.what());
  }
  return failed;
}

}  // namespace

int main(int argc, char** argv) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  outlive_file_size_limit();
  Session session;
  int status = found;
  try {
    status = run(session, {argv + 1, argv + argc});
    session.terminal.flush();
  } catch (const OutputFailure& failure) {
    if (failure.error == EPIPE) return status;  // The reader has seen enough.
    session.terminal.warn("stdout: " + std::generic_category().message(failure.error));
    return failed;
  }
  return status;
}
