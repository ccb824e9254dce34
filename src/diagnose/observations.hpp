// All that was read of one job, before anything is concluded. This layer turns observations into a
// verdict; formats are left to `evidence`, and causes to the rules in kb/.
//
// Its size follows the number of writers and of kinds of error, not of lines.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "diagnose/event.hpp"
#include "evidence/flight_recorder.hpp"
#include "evidence/path_origin.hpp"
#include "evidence/sacct.hpp"
#include "evidence/watchdog.hpp"

namespace errkb::diagnose {

/// A line, kept in case it turns out to matter.
struct Mark {
  std::uint64_t line = 0;  ///< 0 where there is none.
  std::string text;
  std::optional<Stamp> time;
};

/// The lines of one writer in one file.
struct Stream {
  std::size_t file = 0;
  std::string node = {};
  int rank = none;
  int local_rank = none;
  int task = none;
  int pid = none;
  int communicator_size = 0;  ///< Of the NCCL communicator that gave the rank.
  bool is_system = false;
  bool is_reported = false;  ///< A launcher speaks of this worker; it does not speak itself.
  bool was_closed = false;   ///< By its launcher.
  std::uint64_t lines = 0;
  std::uint64_t progress = 0;  ///< In `step_weight`s.
  std::uint64_t routine_lines = 0;
  Mark last_routine = {};
  Mark last_progress = {};
  Mark finished = {};
  /// The last line that shows slow work or its end, unless a training step followed.
  std::optional<Event> activity = {};
  std::map<std::string, std::pair<evidence::WorkStatus, Mark>> work = {};  ///< By group.

  /// Whether it is the job's own output, rather than a tool's report or a system log.
  [[nodiscard]] bool is_output() const {
    return !is_system && !is_reported && (rank != none || progress > 0 || last_routine.time);
  }
};

/// A progress bar counts 1, since it redraws itself after an error too.
constexpr std::uint64_t step_weight = 3;

/// So many routine lines, or one word of a retry, show that a writer outlived an error.
constexpr std::uint64_t outliving_lines = 3;

/// Where an attempt may have ended.
struct Boundary {
  Mark mark;
  bool is_certain = false;
  double grace_s = 2;  ///< Work within this time after it is still of the same attempt.
};

struct File {
  std::string name;
  evidence::PathOrigin origin = {};
  std::string node = {};
  std::optional<Stamp> first_time = {};  ///< Of other than system lines.
  std::optional<Stamp> last_time = {};
  std::optional<Stamp> last_uptime = {};
  std::uint64_t progress = 0;
  Mark last_progress = {};
  Mark finished = {};
  std::vector<Boundary> boundaries = {};
  bool has_kernel_log = false;
  bool has_gpu_status = false;
};

struct Reading {
  std::uint64_t value = 0;
  std::size_t file = 0;
  Mark mark;
};

/// One counter of one port in one file.
struct CounterSeries {
  std::string node;  ///< "" for the file's.
  std::string port;
  std::string name;
  Reading first;
  Reading last;
};

struct SchedulerRow {
  evidence::JobRow row;
  model::Hit place;
};

struct Observations {
  std::vector<File> files;
  std::vector<Stream> streams;
  std::vector<Event> events;
  std::vector<CounterSeries> counters;
  std::vector<SchedulerRow> scheduler;
  std::vector<evidence::Dump> dumps;
  std::set<std::string> listed_nodes;
  std::set<std::string> node_lists;  ///< As written; every rank may print the same.
  std::size_t listed_names = 0;
  std::size_t listed_tasks = 0;
  std::set<std::string> job_ids;
  std::shared_ptr<const model::Record> progress_record;  ///< One that found a training step.
  int world_size = 0;
  bool has_local_ranks = false;

  [[nodiscard]] model::Hit place_of(std::size_t file, const Mark& mark) const {
    model::Hit hit;
    hit.file = files[file].name;
    hit.line = mark.line;
    hit.text = mark.text;
    hit.span = {0, mark.text.size()};
    return hit;
  }
  [[nodiscard]] const Stream& stream_of(const Event& event) const {
    return streams[static_cast<std::size_t>(event.stream)];
  }
};

/// What the user says of the job's extent.
struct Bounds {
  std::optional<Stamp> since;
  std::optional<Stamp> until;
  std::set<std::string> nodes;
};

}  // namespace errkb::diagnose
