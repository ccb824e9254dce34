#include "lsp/stdio.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <climits>
#include <utility>

#include "lsp/server.hpp"

namespace errkb::lsp {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds store_interval{500};
/// Input goes before work, but a client that never pauses still gets diagnostics.
constexpr std::chrono::milliseconds longest_delay{500};
constexpr std::size_t read_bytes = 65536;

bool is_passing_error() { return errno == EINTR || errno == EAGAIN; }

/// Never blocks on one stream, as the client may be blocked on the other.
class Loop {
 public:
  explicit Loop(Settings settings) : server_(std::move(settings)) {}

  int run() {
    while (is_reading() || has_work() || has_output()) {
      // Work waits until the client has taken what was sent, so a slow one skips stale versions.
      const bool can_work = has_work() && !has_output();
      std::array<pollfd, 2> streams{{{is_reading() ? STDIN_FILENO : -1, POLLIN, 0},
                                     {has_output() ? STDOUT_FILENO : -1, POLLOUT, 0}}};
      poll(streams.data(), streams.size(), can_work ? 0 : static_cast<int>(store_interval.count()));
      if (streams[1].revents != 0 && !write_some()) break;
      const bool has_input = streams[0].revents != 0;
      const Clock::time_point now = Clock::now();
      if (!can_work || !has_input) delayed_since_ = now;
      if (can_work && (!has_input || now - delayed_since_ > longest_delay)) {
        server_.work();
      } else if (has_input) {
        read_some();
      }
      if (now - store_checked_ >= store_interval) {
        store_checked_ = now;
        server_.watch_store();
      }
    }
    return server_.exit_status();
  }

 private:
  [[nodiscard]] bool is_reading() const { return !has_input_ended_ && !server_.has_exited(); }
  [[nodiscard]] bool has_work() const { return !server_.has_exited() && server_.has_work(); }
  [[nodiscard]] bool has_output() { return !server_.output().empty(); }

  void read_some() {
    const ssize_t count = read(STDIN_FILENO, buffer_.data(), buffer_.size());
    if (count <= 0) {
      has_input_ended_ = count == 0 || !is_passing_error();
      return;
    }
    for (Frame& frame : frames_.feed({buffer_.data(), static_cast<std::size_t>(count)})) {
      server_.receive(std::move(frame));
    }
  }

  /// Returns whether the client is still there.
  bool write_some() {
    std::string& output = server_.output();
    // No more than this is sure to fit in a pipe that is ready.
    const std::size_t length = std::min<std::size_t>(output.size() - written_, PIPE_BUF);
    const ssize_t count = write(STDOUT_FILENO, &output[written_], length);
    if (count < 0) return is_passing_error();
    written_ += static_cast<std::size_t>(count);
    if (written_ > output.size() / 2) output.erase(0, std::exchange(written_, 0));
    return true;
  }

  Server server_;
  FrameReader frames_;
  std::string buffer_ = std::string(read_bytes, '\0');
  std::size_t written_ = 0;
  bool has_input_ended_ = false;
  Clock::time_point delayed_since_;
  Clock::time_point store_checked_;
};

}  // namespace

int serve_stdio(Settings settings) { return Loop(std::move(settings)).run(); }

}  // namespace errkb::lsp
