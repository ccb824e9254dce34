// Reads a command's output in a process of its own, so that nothing that goes wrong with the store
// or the library can cost the command anything.
#pragma once

#include <mutex>

#include "cli/process.hpp"
#include "cli/session.hpp"

namespace errkb::cli {

/// Throws Failure for an --env, --encoding, --catalog or --rules that the library refuses.
void check_scan_options(const Session& session);

class Explainer {
 public:
  /// Where both streams go to one place, all is `errors`.
  enum class Source : std::uint8_t { output, errors, end };

  /// Make it before any thread.
  explicit Explainer(const Session& session);

  /// From any thread.
  void take(Source source, std::string_view bytes);

  /// `last_words` are what a shell would print of the command's end. Gives "verdict", "matches",
  /// "signal_match" and "warnings", or null if the process is lost.
  Json conclude(std::string_view last_words);

 private:
  void send(Source source, std::string_view bytes);

  Helper process_;
  std::mutex mutex_;
  bool is_lost_ = false;
  std::optional<bool> is_output_binary_;
};

}  // namespace errkb::cli
