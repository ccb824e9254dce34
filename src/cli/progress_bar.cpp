#include "cli/progress_bar.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "cli/layout.hpp"

namespace errkb::cli {

std::string size_in_words(std::uint64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  auto amount = static_cast<double>(bytes);
  for (const char* unit : {"kB", "MB", "GB"}) {
    amount /= 1000;
    if (amount < 1000) return fmt::format("{:.1f} {}", amount, unit);
  }
  return fmt::format("{:.1f} TB", amount / 1000);
}

void ProgressBar::show(const errkb_progress& progress) {
  constexpr double quiet_s = 0.3;
  constexpr std::size_t bar_columns = 24;
  if (progress.bytes_read < std::exchange(last_bytes_, progress.bytes_read)) start_ = Clock::now();
  const double elapsed_s = std::chrono::duration<double>(Clock::now() - start_).count();
  const std::size_t columns = Terminal::status_columns();
  // A pipe that trickles or a paste is not worth a rate.
  constexpr std::uint64_t least_piped_bytes = 10'000'000;
  if (elapsed_s < quiet_s || columns == 0 || progress.bytes_read == 0 ||
      (progress.bytes_total == 0 && progress.bytes_read < least_piped_bytes)) {
    return;
  }
  const double rate = static_cast<double>(progress.bytes_read) / elapsed_s;
  std::string line = fmt::format("{}  {}/s", size_in_words(progress.bytes_read),
                                 size_in_words(static_cast<std::uint64_t>(rate)));
  if (progress.bytes_total > 0) {
    const double share = std::min(
        1.0, static_cast<double>(progress.bytes_read) / static_cast<double>(progress.bytes_total));
    const long left_s = std::lround(std::ceil(elapsed_s * (1 - share) / share));
    line = session_->say("{:3}% {}  {}:{:02} left", "{:3}% {}  剩余 {}:{:02}",
                         static_cast<int>(100 * share), line, left_s / 60, left_s % 60);
    if (width_of(line) + bar_columns + 4 < columns) {
      line = fmt::format("[{:<{}}] {}",
                         std::string(static_cast<std::size_t>(share * bar_columns), '#'),
                         bar_columns, line);
    }
  }
  session_->terminal.show_status(clip_end(line, columns - 1));
}

}  // namespace errkb::cli
