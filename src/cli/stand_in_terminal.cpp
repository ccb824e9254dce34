#include "cli/stand_in_terminal.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "cli/input_waits.hpp"
#include "cli/terminal.hpp"

namespace errkb::cli {
namespace {

bool are_same(const termios& one, const termios& other) {
  return one.c_iflag == other.c_iflag && one.c_oflag == other.c_oflag &&
         one.c_lflag == other.c_lflag && std::ranges::equal(one.c_cc, other.c_cc);
}

bool is_in_background_of(int terminal) {
  const pid_t foreground = ::tcgetpgrp(terminal);
  return foreground > 0 && foreground != ::getpgrp();
}

/// While it lives, using the terminal from the background stops the job. Blocked signals would not.
class JobControl {
 public:
  explicit JobControl(int terminal) {
    sigset_t stops;
    sigemptyset(&stops);
    if (is_in_background_of(terminal)) {
      for (const int signal : {SIGTTIN, SIGTTOU}) sigaddset(&stops, signal);
    }
    ::pthread_sigmask(SIG_UNBLOCK, &stops, &before_);
  }
  JobControl(const JobControl&) = delete;
  JobControl& operator=(const JobControl&) = delete;
  ~JobControl() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

StandInTerminal::StandInTerminal(int real, Descriptor& our_end, Descriptor& commands_end)
    : real_(real),
      control_(checked(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC), "posix_openpt")),
      is_input_a_terminal_(input_is_terminal()) {
  checked(::unlockpt(control_.number()), "unlockpt");
  std::array<char, 64> path{};
  ::ptsname_r(control_.number(), path.data(), path.size());
  path_ = path.data();
  commands_end = Descriptor(checked(::open(path.data(), O_RDWR | O_NOCTTY | O_CLOEXEC), "open"));
  our_end = Descriptor(checked(::fcntl(control_.number(), F_DUPFD_CLOEXEC, 0), "fcntl"));

  checked(::tcgetattr(real_, &modes_), "tcgetattr");
  // The real terminal turns LF into CRLF, and that must not happen twice.
  real_processing_ = modes_.c_oflag & OPOST;
  modes_.c_oflag &= ~static_cast<tcflag_t>(OPOST);
  checked(::tcsetattr(commands_end.number(), TCSANOW, &modes_), "tcsetattr");
  ::tcgetattr(control_.number(), &modes_);
  static_cast<void>(follow_size());
}

bool StandInTerminal::follow_size() const {
  winsize wanted{};
  winsize present{};
  return ::ioctl(real_, TIOCGWINSZ, &wanted) == 0 &&
         ::ioctl(control_.number(), TIOCGWINSZ, &present) == 0 &&
         std::memcmp(&wanted, &present, sizeof wanted) != 0 &&
         ::ioctl(control_.number(), TIOCSWINSZ, &wanted) == 0;
}

void StandInTerminal::pass_modes() {
  termios wanted{};
  termios real{};
  if (::tcgetattr(control_.number(), &wanted) != 0 || are_same(wanted, modes_) ||
      ::tcgetattr(real_, &real) != 0) {
    return;
  }
  modes_ = wanted;
  real.c_iflag = wanted.c_iflag;
  real.c_oflag = wanted.c_oflag | real_processing_;
  real.c_lflag = wanted.c_lflag;
  std::ranges::copy(wanted.c_cc, real.c_cc);
  const JobControl job_control(real_);
  ::tcsetattr(real_, TCSANOW, &real);
}

int StandInTerminal::show(std::string_view bytes) const {
  // A command can turn the stand-in's LF into CRLF on again. The real terminal adds that CR itself.
  constexpr tcflag_t adds_returns = OPOST | ONLCR;
  std::string plain;
  if ((modes_.c_oflag & adds_returns) == adds_returns) {
    for (const char byte : bytes) {
      if (byte == '\n' && plain.ends_with('\r')) plain.pop_back();
      plain += byte;
    }
    bytes = plain;
  }
  const JobControl job_control(real_);
  return write_all(real_, bytes);
}

bool StandInTerminal::is_being_read() const {
  // A terminal has one reader at a time, so reading nothing fails just while another one waits.
  const Descriptor probe(::open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  char unused = 0;
  return probe.is_open() && ::read(probe.number(), &unused, 0) < 0 && errno == EAGAIN;
}

bool StandInTerminal::is_being_polled() const {
  const InputWait wait = wait_for_input_from(path_);
  // Who asks for single keys here, and was given no terminal as input, will read them here.
  const bool is_likely = !is_input_a_terminal_ && (modes_.c_lflag & ICANON) == 0;
  return wait == InputWait::seen || (wait == InputWait::hidden && is_likely);
}

bool StandInTerminal::offer_keys() const {
  if (!is_being_read() && (is_in_background_of(real_) || !is_being_polled())) return false;
  // Another reader may have taken them meanwhile.
  pollfd typed{real_, POLLIN, 0};
  if (::poll(&typed, 1, 0) <= 0 || typed.revents != POLLIN) return false;
  const JobControl job_control(real_);
  std::array<char, 256> keys{};
  ssize_t count = ::read(real_, keys.data(), keys.size());
  if (count == 0 && (modes_.c_lflag & ICANON) != 0) {
    keys[0] = static_cast<char>(modes_.c_cc[VEOF]);
    count = 1;
  }
  return count > 0 &&
         write_all(control_.number(), {keys.data(), static_cast<std::size_t>(count)}) == 0;
}

}  // namespace errkb::cli
