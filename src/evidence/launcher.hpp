// What torchrun, srun, mpirun, DeepSpeed and torch's spawn say about their workers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/fields.hpp"

namespace errkb::evidence {

/// As much as the line says of which worker it means.
struct Worker {
  int rank = none;
  int local_rank = none;
  int task = none;
  int pid = none;
  std::string host = {};
};

struct LauncherLine {
  std::vector<Worker> workers = {};
  int exit_code = none;
  int signal = none;
  bool closes = false;    ///< The launcher itself ends these workers.
  bool restarts = false;  ///< What came before is an earlier attempt.
  /// The torchrun that gives up on its workers here, which it does once for each attempt.
  int agent = none;

  [[nodiscard]] bool is_exit() const { return exit_code != none || signal != none; }
};

class LauncherReader {
 public:
  /// Takes the lines that no worker has labelled, and that may be a launcher's.
  std::optional<LauncherLine> read(std::string_view body);

  /// The worker whose traceback the launcher is quoting.
  [[nodiscard]] const std::optional<Worker>& quoted() const { return quoted_; }
  /// Within a summary, every line may be the launcher's.
  [[nodiscard]] bool is_in_summary() const { return in_summary_; }

 private:
  std::optional<LauncherLine> read_summary(std::string_view body);

  Worker block_;
  std::optional<Worker> quoted_;
  bool in_summary_ = false;
};

/// The number of ranks, where a line states it. `folded` is in lower case.
int world_size_in(std::string_view folded);

/// The job's nodes, where a line shows Slurm's list of them.
std::string node_list_in(std::string_view body);

}  // namespace errkb::evidence
