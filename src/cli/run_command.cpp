// `errkb run`: a command runs as if errkb were not there, and its failure is explained.

#include <fcntl.h>
#include <sys/stat.h>

#include <atomic>
#include <cstring>
#include <future>
#include <list>
#include <nlohmann/json.hpp>

#include "cli/child.hpp"
#include "cli/commands.hpp"
#include "cli/explainer.hpp"
#include "cli/failure_view.hpp"
#include "cli/relay.hpp"

namespace errkb::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// A signal that ended the command often reaches errkb just afterwards, and is no call to hurry.
constexpr std::chrono::seconds last_patience{2};

/// No pipe may take the number of a closed stream. For the command it is closed again.
void hold_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY | O_CLOEXEC);
  }
}

bool is_inherited(int stream) { return ::fcntl(stream, F_GETFD) == 0; }

bool do_outputs_share_a_place() {
  struct stat output{};
  struct stat errors{};
  return is_inherited(STDOUT_FILENO) && is_inherited(STDERR_FILENO) &&
         ::fstat(STDOUT_FILENO, &output) == 0 && ::fstat(STDERR_FILENO, &errors) == 0 &&
         output.st_dev == errors.st_dev && output.st_ino == errors.st_ino;
}

class Wrapper {
 public:
  /// Starts the command. If this throws, it has not started.
  Wrapper(Session& session, Child& child)
      : session_(&session), child_(&child), explainer_(session) {
    // One relay for both keeps their order.
    const bool is_shared = do_outputs_share_a_place();
    const int output = is_shared ? -1 : add_relay(STDOUT_FILENO, Explainer::Source::output);
    const int errors = add_relay(STDERR_FILENO, Explainer::Source::errors);
    child.start({is_shared ? errors : output, errors});
    // What the command closes must be closed for those at the other end. Only stderr is kept.
    for (Relay& relay : relays_) relay.note_start();
    release_stream(STDIN_FILENO);
    if (is_shared) release_stream(STDOUT_FILENO);
    close_descriptors_if([](int number) { return number > STDERR_FILENO && is_inherited(number); });
  }

  Ending run() {
    const auto follow_size = [this] {
      bool changed = false;
      for (Relay& relay : relays_) changed = relay.follow_size() || changed;
      return changed;
    };
    // A full-screen program leaves its screen before it stops.
    const auto before_stop = [] { std::this_thread::sleep_for(3 * Relay::tick); };
    const Ending ending = child_->wait({follow_size, before_stop});

    // What remains can wait for a reader or a store, and must not make errkb deaf to signals.
    std::future<Ending> rest = std::async([&] { return wind_up(ending); });
    Clock::time_point deadline = Clock::time_point::max();
    bool must_end = false;
    while (rest.wait_for(Relay::tick) == std::future_status::timeout) {
      must_end = must_end || Child::is_asked_to_end();
      const bool is_pressed = must_end || (ending.was_passed_on && !is_drained_);
      deadline =
          is_pressed ? std::min(deadline, Clock::now() + last_patience) : Clock::time_point::max();
      // Where output is lost, there is no success.
      if (Clock::now() > deadline) end_as(ending.status == 0 ? Ending{failed} : ending);
    }
    return rest.get();
  }

 private:
  int add_relay(int stream, Explainer::Source source) {
    if (!is_inherited(stream)) return -1;
    const auto listen = [this, source](std::string_view bytes) { explainer_.take(source, bytes); };
    return relays_.emplace_back(stream, listen).commands_end();
  }

  Ending wind_up(Ending ending) {
    for (Relay& relay : relays_) relay.finish();
    is_drained_ = true;
    std::vector<std::string> losses;
    for (const Relay& relay : relays_) {
      if (relay.write_error() == 0) continue;
      losses.push_back((relay.destination() == STDOUT_FILENO ? "stdout: " : "stderr: ") +
                       std::generic_category().message(relay.write_error()));
    }
    // As a shell, say nothing of a command whose reader had seen enough.
    const bool is_due = ending.status != 0 && (ending.signal != SIGPIPE || session_->options.json);
    try {
      if (is_due || !losses.empty()) start_on_stderr();
      for (const std::string& loss : losses) session_->terminal.warn(loss);
      if (is_due) explain(ending);
    } catch (const std::exception& failure) {
      session_->terminal.warn(failure.what());
    } catch (const OutputFailure&) {  // NOLINT(bugprone-empty-catch): there is nobody to tell.
    }
    const bool hides_loss = !losses.empty() && (ending.status == 0 || ending.signal == SIGPIPE);
    return hides_loss ? Ending{failed} : ending;
  }

  /// The views write to stdout, and take their width and colours from it.
  void start_on_stderr() {
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    session_->terminal = Terminal();
    if (!relays_.empty() && relays_.back().is_mid_line()) session_->terminal.write("\n");
  }

  void explain(const Ending& ending) {
    Json findings;
    if (!needs_no_cause(ending)) {
      std::string last_words = ending.signal == 0 ? "" : ::strsignal(ending.signal);
      if (ending.dumped_core) last_words += " (core dumped)";
      findings = explainer_.conclude(last_words);
      if (findings.is_null()) {
        findings["warnings"].push_back(
            session_->say("no explanation: the process that read the output died or stalled",
                          "无法解释：读取输出的进程已退出或卡住"));
      }
    }
    print_failure(*session_, ending, findings);
    session_->terminal.flush();
  }

  Session* session_;
  Child* child_;
  Explainer explainer_;
  std::list<Relay> relays_;
  std::atomic<bool> is_drained_ = false;
};

}  // namespace

int run_wrapped(Session& session) {
  hold_closed_streams();
  try {
    check_scan_options(session);
  } catch (const Failure& failure) {
    session.terminal.warn(failure.message);  // Even with --json, stdout is not ours.
    return failed;
  }
  Child child(session);
  std::optional<Wrapper> wrapper;
  try {
    child.watch_group();
    wrapper.emplace(session, child);
  } catch (const std::exception& failure) {
    session.terminal.warn(session.say("{}; running the command unwatched",
                                      "{}；直接运行命令，不作解释", failure.what()));
    child.stop_watching_group();
    child.replace_this_process();
  }
  const Ending ending = wrapper->run();
  wrapper.reset();
  if (ending.signal != 0) end_as(ending);
  return ending.status;
}

}  // namespace errkb::cli
