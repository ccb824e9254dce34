#include "cli/terminal.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "cli/layout.hpp"

namespace errkb::cli {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{64} * 1024;
constexpr std::size_t unlimited_columns = 1'000'000;
constexpr std::size_t default_columns = 80;
constexpr std::size_t fewest_columns = 40;

volatile std::sig_atomic_t interrupt_seen = 0;  // NOLINT(*-non-const-global-variables)

extern "C" void note_interrupt(int /*signal*/) { interrupt_seen = 1; }

std::size_t terminal_columns(int descriptor) {
  winsize size{};
  if (::ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return default_columns;
  return std::max<std::size_t>(size.ws_col, fewest_columns);
}

/// A parent process may have left the descriptor non-blocking.
bool may_retry(int descriptor, short event) {
  pollfd waited{descriptor, event, 0};
  return errno == EINTR || (errno == EAGAIN && ::poll(&waited, 1, -1) != 0);
}

}  // namespace

int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (!may_retry(descriptor, POLLOUT)) {
      return errno;
    }
  }
  return 0;
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::optional<std::size_t> read_standard_input(std::span<char> into) {
  constexpr int patience_ms = 100;  // A signal may come just before the wait begins.
  while (!is_interrupted()) {
    pollfd waited{STDIN_FILENO, POLLIN, 0};
    if (::poll(&waited, 1, patience_ms) <= 0) continue;
    const ssize_t count = ::read(STDIN_FILENO, into.data(), into.size());
    // Ctrl-C ends the program at the other end too, and that is not the end of its log.
    if (count == 0 && is_interrupted()) break;
    if (count >= 0) return count;
    if (errno != EINTR && errno != EAGAIN) {
      throw std::system_error(errno, std::generic_category(), "stdin");
    }
  }
  return std::nullopt;
}

void read_standard_input(const std::function<void(std::string_view)>& on_chunk) {
  static std::array<char, buffer_bytes> buffer;
  while (const std::size_t count = read_standard_input(buffer).value_or(0)) {
    on_chunk({buffer.data(), count});
  }
}

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = note_interrupt;
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

bool is_interrupted() { return interrupt_seen != 0; }

bool input_is_terminal() { return ::isatty(STDIN_FILENO) != 0; }

Terminal::Terminal()
    : interactive_(::isatty(STDOUT_FILENO) != 0),
      colour_(interactive_ && environment("NO_COLOR").empty() && environment("TERM") != "dumb"),
      columns_(interactive_ ? terminal_columns(STDOUT_FILENO) : unlimited_columns) {}

std::string Terminal::styled(Style style, std::string_view text) const {
  constexpr std::array codes{"",           "\x1b[1m",    "\x1b[2m", "\x1b[1;31m",
                             "\x1b[1;32m", "\x1b[1;33m", "\x1b[36m"};
  if (!colour_ || style == Style::plain || text.empty()) return std::string(text);
  return codes.at(static_cast<std::size_t>(style)) + std::string(text) + "\x1b[0m";
}

void Terminal::write(std::string_view text) {
  buffer_ += text;
  if (interactive_ || buffer_.size() >= buffer_bytes) flush();
}

std::size_t Terminal::status_columns() {
  const bool can_show = ::isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb";
  return can_show ? terminal_columns(STDERR_FILENO) : 0;
}

void Terminal::show_status(std::string_view line) {
  if (!std::exchange(has_status_, !line.empty()) && line.empty()) return;
  write_all(STDERR_FILENO, "\r" + std::string(line) + "\x1b[K");
}

void Terminal::flush() {
  if (interactive_ && !buffer_.empty()) show_status({});
  const int error =
      write_error_ != 0 ? std::exchange(write_error_, 0) : write_all(STDOUT_FILENO, buffer_);
  buffer_.clear();
  if (error != 0 && (error != EPIPE || !outlives_reader_)) throw OutputFailure{error};
}

void Terminal::warn(std::string_view message) {
  show_status({});
  if (write_error_ == 0) write_error_ = write_all(STDOUT_FILENO, buffer_);
  buffer_.clear();
  std::string text = "errkb: ";
  for (const std::string_view line : lines_of(message)) text += printable(line) + '\n';
  write_all(STDERR_FILENO, text);
}

}  // namespace errkb::cli
