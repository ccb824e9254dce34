// The command that `run` starts, and the signals that pass between it and errkb.
// It stays in errkb's process group, so a shell's job control takes the two as one.
#pragma once

#include <array>
#include <csignal>
#include <functional>
#include <optional>

#include "cli/process.hpp"
#include "cli/session.hpp"

namespace errkb::cli {

struct Ending {
  int status = 0;  ///< As a shell gives it: 128 more than the signal, if one killed the command.
  int signal = 0;
  bool dumped_core = false;
  bool was_interrupted = false;  ///< It died of a SIGINT, or exited in answer to one.
  bool was_passed_on = false;    ///< The signal that killed it was sent to errkb too.
};

/// Such as "SIGSEGV".
std::string signal_name(int signal);

/// Exits with the status, or dies of the signal.
[[noreturn]] void end_as(const Ending& ending);

class Child {
 public:
  /// From here on, signals wait for wait(). The command is the session's operands.
  explicit Child(const Session& session);

  /// Call it before there are threads. Without it, what is sent to the whole process group by
  /// others than the terminal reaches the command twice.
  void watch_group();
  void stop_watching_group() { witness_.reset(); }

  /// `outputs` become its stdout and stderr, unless they are negative.
  void start(std::array<int, 2> outputs);
  /// Becomes the command, or exits with 126 or 127.
  [[noreturn]] void replace_this_process() const;

  struct Hooks {
    std::function<bool()> follow_size;  ///< Returns whether it changed.
    std::function<void()> before_stop;
  };
  /// Passes signals on, and stops whenever job control stops the command.
  Ending wait(const Hooks& hooks);

  /// After wait(): whether errkb has been asked to end since it was last asked this.
  [[nodiscard]] static bool is_asked_to_end();

 private:
  [[nodiscard]] bool has_reached_command(const siginfo_t& signal);

  const Session* session_;
  sigset_t original_mask_{};
  sigset_t before_start_{};
  bool ignored_children_;
  std::optional<Helper> witness_;
  pid_t pid_ = 0;
};

}  // namespace errkb::cli
