#include "cli/stand_in_terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "cli/terminal.hpp"

namespace errkb::cli {
namespace {

bool are_same(const termios& one, const termios& other) {
  return one.c_iflag == other.c_iflag && one.c_oflag == other.c_oflag &&
         one.c_lflag == other.c_lflag && std::ranges::equal(one.c_cc, other.c_cc);
}

}  // namespace

StandInTerminal::StandInTerminal(int real, Descriptor& our_end, Descriptor& commands_end)
    : real_(real),
      control_(checked(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC), "posix_openpt")) {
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
  ::tcsetattr(real_, TCSANOW, &real);
}

bool StandInTerminal::is_being_read() const {
  // A terminal has one reader at a time, so reading nothing fails just while another one waits.
  const Descriptor probe(::open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  char unused = 0;
  return probe.is_open() && ::read(probe.number(), &unused, 0) < 0 && errno == EAGAIN;
}

void StandInTerminal::pass_keys() const {
  std::array<char, 256> keys{};
  const ssize_t count = ::read(real_, keys.data(), keys.size());
  if (count > 0) write_all(control_.number(), {keys.data(), static_cast<std::size_t>(count)});
}

}  // namespace errkb::cli
