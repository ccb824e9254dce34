// A pseudo-terminal that a command takes for the real one, so that its output can be read.
// The real one stays its controlling terminal and its input: Ctrl-C, Ctrl-Z, password prompts and
// typing ahead need no imitation.
#pragma once

#include <termios.h>

#include <string>
#include <string_view>

#include "cli/descriptor.hpp"

namespace errkb::cli {

class StandInTerminal {
 public:
  /// Gives the two ends to the caller. The command sees a hang-up once ours and this are gone.
  StandInTerminal(int real, Descriptor& our_end, Descriptor& commands_end);

  /// Returns whether the size changed. Any thread may call it.
  [[nodiscard]] bool follow_size() const;
  /// Full-screen programs set their modes through their output. These pass to the real terminal.
  void pass_modes();
  /// Returns 0, or the errno.
  [[nodiscard]] int show(std::string_view bytes) const;
  /// Pagers and editors read their keys from their output's terminal. Keys cannot be put back, so
  /// those in the real one pass only while somebody waits here. Returns whether they did.
  [[nodiscard]] bool offer_keys() const;

 private:
  [[nodiscard]] bool is_being_read() const;
  [[nodiscard]] bool is_being_polled() const;

  int real_;
  Descriptor control_;
  std::string path_;
  termios modes_{};
  tcflag_t real_processing_ = 0;
  bool is_input_a_terminal_;
};

}  // namespace errkb::cli
