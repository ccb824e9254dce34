// How far a scan has got, on standard error where that is a terminal.
#pragma once

#include <chrono>

#include "cli/session.hpp"

namespace errkb::cli {

class ProgressBar {
 public:
  explicit ProgressBar(Session& session) : session_(&session) {}

  /// A scan that ends quickly shows none.
  void show(const errkb_progress& progress);

 private:
  using Clock = std::chrono::steady_clock;

  Session* session_;
  Clock::time_point start_ = Clock::now();
  std::uint64_t last_bytes_ = 0;
};

/// "1.2 GB"
std::string size_in_words(std::uint64_t bytes);

}  // namespace errkb::cli
