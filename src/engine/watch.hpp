// Tells the caller how far a scan has got, and carries the wish to stop to all its threads.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <thread>

namespace errkb::engine {

/// Thrown to leave every reader at once.
struct Stop {};

struct Advance {
  std::uint64_t bytes_read;   ///< As they are on disk.
  std::uint64_t bytes_total;  ///< 0 where it is not known.
};

/// For one call into a scanner, made on the calling thread.
class Watch {
 public:
  /// Returns whether to go on.
  using Listener = std::function<bool(const Advance&)>;
  static constexpr std::chrono::milliseconds interval{50};

  explicit Watch(Listener listener) : listener_(std::move(listener)) {}

  [[nodiscard]] bool has_listener() const { return static_cast<bool>(listener_); }
  void add_to_total(std::uint64_t bytes) { bytes_total_ += bytes; }
  /// From any thread.
  void add_read(std::uint64_t bytes) { bytes_read_ += bytes; }
  void stop() { is_stopping_ = true; }

  /// Throws Stop if it is time to. On the calling thread, asks the listener now and then.
  void check() {
    if (listener_ && !is_stopping_ && std::this_thread::get_id() == caller_ &&
        Clock::now() >= due_) {
      due_ = Clock::now() + interval;
      if (!listener_({bytes_read_, bytes_total_})) stop();
    }
    if (is_stopping_) throw Stop();
  }

 private:
  using Clock = std::chrono::steady_clock;

  Listener listener_;
  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point due_;
  std::uint64_t bytes_total_ = 0;
  std::atomic<std::uint64_t> bytes_read_ = 0;
  std::atomic<bool> is_stopping_ = false;
};

}  // namespace errkb::engine
