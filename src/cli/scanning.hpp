// What the commands that read logs do alike.
#pragma once

#include <array>
#include <exception>
#include <functional>

#include "cli/progress_bar.hpp"
#include "cli/session.hpp"

namespace errkb::cli {

/// A scanner with the session's options. What its callbacks throw comes out of its own functions.
class Scan {
 public:
  struct Plan {
    errkb_mode mode;
    std::function<void(const errkb_hit&)> on_hit = {};
    std::optional<errkb_format> output = {};  ///< Written to the terminal as it comes.
    bool needs_store = false;  ///< Fail sooner than go on without a store that cannot be read.
  };

  Scan(Session& session, Plan plan);
  Scan(const Scan&) = delete;
  Scan& operator=(const Scan&) = delete;
  ~Scan() { session_->terminal.show_status({}); }

  [[nodiscard]] const errkb_scanner_options& options() const { return options_; }
  /// Made on first use.
  errkb_scanner* scanner();

  /// "-" is standard input.
  void feed(const std::vector<std::string>& paths);
  void feed_stdin(const char* name);
  void follow(const std::vector<std::string>& paths);
  Owned<errkb_report> finish();

 private:
  /// An exception cannot pass through the library, so it waits here. Returns the callback's result.
  template <class Step>
  static int guarded(void* self, const Step& step) noexcept;
  void rethrow() const;

  Session* session_;
  Plan plan_;
  std::array<std::vector<const char*>, 4> lists_;
  errkb_source baseline_{};
  errkb_scanner_options options_ = ERRKB_SCANNER_OPTIONS_INIT;
  Owned<errkb_scanner> scanner_{nullptr, errkb_scanner_free};
  ProgressBar progress_;
  std::exception_ptr failure_;
};

errkb_severity severity_named(const std::string& name);

/// Prints a report's warnings and problems, and returns whether it has problems.
bool print_problems(Session& session, const Json& report);

}  // namespace errkb::cli
