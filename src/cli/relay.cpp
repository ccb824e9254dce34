#include "cli/relay.hpp"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "cli/terminal.hpp"

namespace errkb::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t chunk_bytes = std::size_t{64} * 1024;
constexpr int terminal_capacity_bytes = 256 * 1024;
constexpr int pause_per_search = 10;
/// For the last words of a filter that ends just after the command, as in `> >(tee log)`.
constexpr std::chrono::milliseconds straggler_patience{200};

void set_and_wake(std::atomic<bool>& flag) {
  flag = true;
  flag.notify_all();
}

}  // namespace

Relay::Relay(int destination, Listener listener)
    : destination_(destination), listener_(std::move(listener)), buffer_(chunk_bytes) {
  if (::isatty(destination) != 0) {
    terminal_.emplace(destination, our_end_, commands_end_);
  } else {
    Pipe pipe;
    our_end_ = std::move(pipe.reading_end);
    commands_end_ = std::move(pipe.writing_end);
  }
  thread_ = std::thread([this] {
    set_and_wake(is_waiting_);
    may_copy_.wait(false);
    if (copy_while_running() && copy_the_rest()) leave_behind();
    // A command that still writes now learns that its reader is gone.
    const std::scoped_lock lock(terminal_mutex_);
    if (terminal_) terminal_->pass_modes();
    terminal_.reset();
    our_end_.close();
    if (has_started_ && destination_ == STDOUT_FILENO) release_stream(destination_);
  });
  // The command is forked next, and must not inherit a lock that the thread holds.
  is_waiting_.wait(false);
}

void Relay::note_start() {
  has_started_ = true;
  commands_end_.close();
  set_and_wake(may_copy_);
}

bool Relay::follow_size() {
  const std::scoped_lock lock(terminal_mutex_);
  return terminal_ && terminal_->follow_size();
}

void Relay::finish() {
  commands_end_.close();
  ending_.writing_end.close();
  set_and_wake(may_copy_);
  if (thread_.joinable()) thread_.join();
}

std::size_t Relay::copy_chunk() {
  ssize_t count = 0;
  do {
    count = ::read(our_end_.number(), buffer_.data(), buffer_.size());
  } while (count < 0 && errno == EINTR);
  if (count <= 0) return 0;
  const std::string_view chunk(buffer_.data(), static_cast<std::size_t>(count));
  // First, since the order in which the listener hears of two streams is all that it knows of it.
  if (listener_) listener_(chunk);
  if (terminal_) terminal_->pass_modes();
  const int error = terminal_ ? terminal_->show(chunk) : write_all(destination_, chunk);
  if (error != EPIPE && error != ECONNRESET) write_error_ = error;
  is_mid_line_ = !chunk.ends_with('\n');
  return error == 0 ? chunk.size() : 0;
}

bool Relay::copy_while_running() {
  bool is_quiet = true;
  Clock::time_point next_offer;  // Keys that were not wanted stay where they are.
  while (true) {
    const bool wants_keys = terminal_ && Clock::now() >= next_offer;
    std::array<pollfd, 3> waited{{{our_end_.number(), POLLIN, 0},
                                  {destination_, static_cast<short>(wants_keys ? POLLIN : 0), 0},
                                  {ending_.reading_end.number(), POLLIN, 0}}};
    const auto& [source, destination, ending] = waited;
    const int patience_ms = is_quiet ? static_cast<int>(tick.count()) : 1;
    ::poll(waited.data(), waited.size(), terminal_ ? patience_ms : -1);
    is_quiet = source.revents == 0 && destination.revents == 0;
    if (source.revents != 0 && copy_chunk() == 0) return false;
    if ((destination.revents & (POLLERR | POLLHUP)) != 0) return false;
    if (ending.revents != 0) return true;
    const Clock::time_point offered = Clock::now();
    if (terminal_ && destination.revents != 0 && !terminal_->offer_keys()) {
      // Among thousands of threads, the search for a taker is slow.
      next_offer =
          offered + std::max<Clock::duration>(tick, pause_per_search * (Clock::now() - offered));
    }
    if (terminal_ && is_quiet) terminal_->pass_modes();
  }
}

bool Relay::copy_the_rest() {
  // What the command wrote is among the next so many bytes, however much others add.
  std::int64_t owed_bytes =
      std::max(::fcntl(our_end_.number(), F_GETPIPE_SZ), terminal_capacity_bytes);
  const Clock::time_point deadline = Clock::now() + straggler_patience;
  while (owed_bytes > 0 || Clock::now() < deadline) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    pollfd source{our_end_.number(), POLLIN, 0};
    const int ready = ::poll(&source, 1, std::max(static_cast<int>(left.count()), 0));
    if (ready == 0) break;
    if (ready < 0) continue;
    const std::size_t count = copy_chunk();
    if (count == 0) return false;
    owed_bytes -= static_cast<std::int64_t>(count);
  }
  return true;
}

void Relay::leave_behind() {
  if (::fork() != 0) return;
  ::setsid();
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  // It must keep nobody waiting whom the daemon itself would not.
  close_descriptors_if(
      [this](int number) { return number != our_end_.number() && number != destination_; });
  listener_ = nullptr;
  terminal_.reset();
  while (copy_chunk() != 0) {
  }
  ::_exit(0);
}

}  // namespace errkb::cli
