// Copies what a command writes to one of errkb's own streams, and shows it to a listener.
// Each has a thread, so that a slow reader holds up neither the other stream nor any signal.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <string_view>
#include <thread>
#include <vector>

#include "cli/process.hpp"
#include "cli/stand_in_terminal.hpp"

namespace errkb::cli {

class Relay {
 public:
  using Listener = std::function<void(std::string_view)>;

  /// Something that the command does to a terminal reaches the real one within this time.
  static constexpr std::chrono::milliseconds tick{50};

  Relay(int destination, Listener listener);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay() { finish(); }

  [[nodiscard]] int destination() const { return destination_; }
  /// A terminal where the destination is one, else a pipe.
  [[nodiscard]] int commands_end() const { return commands_end_.number(); }
  /// The command has its end. From now on, a stdout that it closes is closed here too.
  void note_start();
  /// Returns whether a terminal's size changed.
  bool follow_size();

  /// Once the command has ended: waits until all that it wrote is passed on. If others can still
  /// write, such as a daemon that it started, a process stays behind to copy that.
  void finish();
  /// After finish(): the errno of a write that failed, other than to a reader that has left.
  [[nodiscard]] int write_error() const { return write_error_; }
  [[nodiscard]] bool is_mid_line() const { return is_mid_line_; }

 private:
  /// These return false, or 0, once there is nothing more to do.
  bool copy_while_running();
  bool copy_the_rest();
  std::size_t copy_chunk();
  void leave_behind();

  int destination_;
  Listener listener_;
  std::vector<char> buffer_;
  Descriptor our_end_;
  Descriptor commands_end_;
  std::mutex terminal_mutex_;
  std::optional<StandInTerminal> terminal_;
  Pipe ending_;
  std::atomic<bool> has_started_ = false;
  int write_error_ = 0;
  bool is_mid_line_ = false;
  std::atomic<bool> is_waiting_ = false;
  std::atomic<bool> may_copy_ = false;
  std::thread thread_;
};

}  // namespace errkb::cli
