#include "diagnose/log_reader.hpp"

#include <algorithm>

#include "diagnose/folding.hpp"
#include "evidence/error_line.hpp"
#include "rank/hit_order.hpp"

namespace errkb::diagnose {
namespace {

using evidence::contains;
using evidence::ErrorForm;
using Kind = evidence::TracebackLine::Kind;

constexpr std::size_t longest_text = 2000;
constexpr std::uint64_t longest_message_lines = 8;
constexpr std::size_t most_boundaries = 4096;
constexpr std::uint64_t opening_lines = 50;
constexpr std::size_t most_process_groups = 64;
/// Each task of a list such as "0-4095" becomes an event.
constexpr std::size_t most_listed_tasks = evidence::longest_list;
/// A job goes on for a while after the scheduler's signal.
constexpr double scheduler_grace_s = 300;

std::string_view clipped(std::string_view text) {
  std::size_t end = std::min(text.size(), longest_text);
  while (end < text.size() && (static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80) --end;
  return text.substr(0, end);
}

bool has_tag(const model::Record& record, std::string_view tag) {
  return std::ranges::find(record.tags, tag) != record.tags.end();
}

/// As `match` ranks, but a transport's word that it lost its peer outweighs the socket error in it.
const KnownHit* best_of(std::span<const KnownHit> hits) {
  const KnownHit* best = nullptr;
  const KnownHit* waiting = nullptr;
  const auto standing = [](const KnownHit* known) {
    return rank::standing_of(known->hit, known->record->outline, 0, {});
  };
  for (const KnownHit& known : hits) {
    const model::Record& record = *known.record;
    const auto covers = [&](const KnownHit& other) {
      return rank::is_covered(known.hit, record.outline, other.hit, other.record->outline);
    };
    if (record.outline.severity == model::Severity::info || standing(&known).is_quoted_source ||
        (record.outline.general && std::ranges::any_of(hits, covers))) {
      continue;
    }
    if (best == nullptr || standing(&known) < standing(best)) best = &known;
    if ((has_tag(record, "peer-lost") || has_tag(record, "collective-timeout") ||
         has_tag(record, "startup-wait")) &&
        (waiting == nullptr || standing(&known) < standing(waiting))) {
      waiting = &known;
    }
  }
  if (best == nullptr || waiting == nullptr) return best;
  const bool says_more =
      best->hit.fixed_bytes > waiting->hit.fixed_bytes || best->record->sub_domain != "network";
  return says_more && !best->record->outline.general ? best : waiting;
}

const KnownHit* work_in(std::span<const KnownHit> hits) {
  for (const char* tag : {"work-done", "slow-work"}) {
    for (const KnownHit& known : hits) {
      if (has_tag(*known.record, tag)) return &known;
    }
  }
  return nullptr;
}

void follow_frames(Writer& writer, std::string_view body) {
  const std::size_t file = body.find("File \"");
  const std::size_t end = body.find("\", line ", file);
  if (end == std::string_view::npos) return;
  const std::string_view path = body.substr(file + 6, end - file - 6);
  writer.raised_by_user = !contains(path, "-packages") && !contains(path, "lib/python") &&
                          !contains(path, "\\Lib\\") && !path.starts_with("<frozen");
  if (writer.raised_by_user) {
    writer.call_site = fmt::format("{}:{}", path.substr(path.find_last_of("/\\") + 1),
                                   evidence::leading_number(body.substr(end + 8)));
  }
}

void add_node_list(Observations& job, const std::string& list) {
  if (job.listed_names >= evidence::most_listed_names || job.node_lists.contains(list)) return;
  const std::vector<std::string> nodes = evidence::hosts_in(list);
  if (nodes.empty()) return;
  job.node_lists.insert(list);
  job.listed_names += nodes.size();
  job.listed_nodes.insert(nodes.begin(), nodes.end());
}

void add_boundary(File& file, Mark mark, bool is_certain) {
  if (file.boundaries.size() >= most_boundaries) file.boundaries.erase(file.boundaries.begin());
  file.boundaries.push_back({std::move(mark), is_certain});
}

}  // namespace

Mark LogReader::Line::mark() const { return {number, std::string(clipped(text)), prefix.time}; }

bool LogReader::Line::tells_of_retry() const {
  return cues.has(Cue::retry) && contains(text, "etrying");
}

bool LogReader::keep_time(File& file, const evidence::LinePrefix& prefix,
                          const std::optional<Stamp>& envelope_time) {
  // A runtime's clock is often in another zone than the program's, so it only stands in for one.
  has_own_clock_ = has_own_clock_ || prefix.time;
  const std::optional<Stamp>& shown = has_own_clock_ ? prefix.time : envelope_time;
  if (shown) time_ = shown;
  if (!time_) return true;
  if (time_->is_uptime()) {
    file.last_uptime = time_;
    return true;
  }
  if ((bounds_->since && *time_ - *bounds_->since < 0) ||
      (bounds_->until && *time_ - *bounds_->until >= 1)) {
    return false;
  }
  if (shown && !prefix.is_system) {
    if (!file.first_time) file.first_time = time_;
    file.last_time = time_;
  }
  return true;
}

Event LogReader::event_at(const Line& line, const KnownHit* known) const {
  Event event;
  if (known != nullptr) {
    event.hit = known->hit;
    event.record = known->record;
    event.kind = known->record->outline.id;
    event.is_vague = rank::standing_of(known->hit, known->record->outline, 0, {}).is_vague;
    for (const KnownHit& other : line.hits) {
      for (const auto& capture : other.hit.captures) {
        if (other.record->outline.severity != model::Severity::info &&
            model::find_capture(event.hit.captures, capture.first) == nullptr) {
          event.hit.captures.push_back(capture);
        }
      }
    }
  } else {
    event.hit.line = line.number;
    event.hit.text = clipped(line.text);
    event.hit.span = {0, event.hit.text.size()};
  }
  event.time = time_;
  event.is_timed = line.prefix.time.has_value();
  event.chain_line = line.number;
  return event;
}

bool LogReader::read_report(Observations& job, const Line& line) {
  const bool is_workers =
      line.prefix.rank != none || line.prefix.local_rank != none || line.prefix.logged_rank != none;
  if (is_workers || (line.prefix.time && line.prefix.is_system)) return false;
  if (line.number == 1 && line.text.starts_with("# errkb collect on ")) {
    const std::vector<std::string_view> words = evidence::split(line.text, ' ');
    job.files.back().node = evidence::node_name(words[4]);
    job.files.back().has_kernel_log = contains(line.text, "kernel log");
    return true;
  }
  if (!reports_.read(job, line.prefix, line.number, line.cues.has(Cue::job_table))) return false;
  if (std::optional<Event> fault = reports_.take_fault()) {
    evidence::LinePrefix prefix = line.prefix;
    prefix.is_system = true;
    if (prefix.host.empty()) prefix.host = prefix.section_host;
    fold(job, writers_.of(job, prefix), std::move(*fault));
  }
  return true;
}

bool LogReader::read_launcher(Observations& job, Writer& writer, const Line& line) {
  if (line.prefix.is_torch_label || line.prefix.is_system) return false;
  if (!line.cues.has(Cue::alarm) && !writer.launcher.is_in_summary() &&
      !line.cues.has(Cue::ending)) {
    return false;
  }
  const std::optional<evidence::LauncherLine> said = writer.launcher.read(line.prefix.body);
  if (!said) return false;
  if (said->restarts) add_boundary(job.files.back(), line.mark(), true);
  if (said->agent != none) {
    // A torchrun that gives up on its workers again has restarted them in between.
    Mark& before = agent_failures_[{line.prefix.task, said->agent}];
    if (before.line != 0) add_boundary(job.files.back(), before, true);
    before = line.mark();
  }
  if (said->is_exit() && line.prefix.time) add_boundary(job.files.back(), line.mark(), false);
  if (said->workers.size() > 1) {
    if (job.listed_tasks >= most_listed_tasks) return true;
    job.listed_tasks += said->workers.size();
  }
  for (const evidence::Worker& worker : said->workers) {
    Writer& reported = writers_.of(job, line.prefix, worker);
    if (said->closes) job.streams[reported.stream].was_closed = true;
    if (!said->is_exit()) continue;
    Event exit = event_at(line, best_of(line.hits));
    exit.labels.emplace_back("observed/exit");
    if (!exit.record) exit.kind = "observed/exit";
    std::erase_if(exit.hit.captures, [&](const auto& capture) {
      return capture.first == "signal" || (capture.first == "exit_code" && said->signal == none);
    });
    exit.hit.captures.emplace_back(said->signal != none ? "signal" : "exit_code",
                                   std::to_string(std::max(said->signal, said->exit_code)));
    fold(job, reported, std::move(exit));
  }
  return said->is_exit() || (said->workers.empty() && line.hits.empty());
}

void LogReader::read_facts(Observations& job, Stream& stream, const Line& line) {
  const std::string_view body = line.prefix.body;
  if (line.cues.has(Cue::world_size) ||
      (stream.lines < opening_lines && line.prefix.logged_rank != none)) {
    job.world_size = std::max(job.world_size, evidence::world_size_in(model::lower_case(body)));
  }
  if (const int size = line.prefix.pid != none ? evidence::number_after(body, " nranks ") : none;
      size > stream.communicator_size && evidence::number_after(body, " rank ") != none) {
    stream.communicator_size = size;
    stream.rank = evidence::number_after(body, " rank ");
    job.world_size = std::max(job.world_size, size);
  }
  if (line.cues.has(Cue::node_list)) add_node_list(job, evidence::node_list_in(body));
  if (line.cues.has(Cue::work_status) && stream.work.size() < most_process_groups) {
    if (auto status = evidence::work_status_in(body)) {
      stream.work.try_emplace(status->group, *status, line.mark());
    }
  }
  if (line.cues.has(Cue::alarm) && contains(body, "*** ")) {
    const int id = std::max(evidence::number_after(body, "*** JOB "),
                            evidence::number_after(body, "*** STEP "));
    if (id != none) {
      job.job_ids = {std::to_string(id)};
      add_boundary(job.files.back(), line.mark(), false);
      job.files.back().boundaries.back().grace_s = scheduler_grace_s;
    }
  }
}

std::optional<Event> LogReader::error_in(const Line& line, bool is_exception) const {
  const KnownHit* known = best_of(line.hits);
  const std::string_view body = line.prefix.body;
  const ErrorForm form = line.cues.has(Cue::alarm) && !line.prefix.is_system && !is_exception
                             ? evidence::form_of(body)
                             : ErrorForm::plain;
  is_exception = is_exception || form == ErrorForm::exception;
  // What a program can survive as a warning has ended this one.
  if (known != nullptr && is_exception &&
      known->record->outline.severity != model::Severity::error) {
    known = nullptr;
  }
  if (known == nullptr && !is_exception && !line.is_logged_as_error &&
      (form == ErrorForm::plain || evidence::quotes_source(body))) {
    return {};
  }
  Event event = event_at(line, known);
  if (is_exception) event.labels.emplace_back("observed/exception");
  if (evidence::announces_abort(body)) event.labels.emplace_back("observed/abort-notice");
  if (known == nullptr) {
    event.kind = evidence::shape_of(body);
    event.labels.emplace_back(is_exception ? "role:cause" : "observed/complaint");
  }
  return event;
}

void LogReader::read_routine(Observations& job, Writer& writer, const Line& line) {
  Stream& stream = job.streams[writer.stream];
  File& file = job.files.back();
  const auto keep = [&](Mark& mark) {
    mark.line = line.number;
    mark.text.assign(clipped(line.text));
    mark.time = line.prefix.time;
  };
  if (line.prefix.time) {
    writer.open_exception.reset();
    if (line.cues.has(Cue::warning)) writer.last_alarm_line = stream.lines;
  }
  if (!line.prefix.body.starts_with(' ')) keep(stream.last_routine);
  if (line.prefix.time && line.cues.has(Cue::info)) ++stream.routine_lines;
  if (line.tells_of_retry()) stream.routine_lines += outliving_lines;
  for (const KnownHit& known : line.hits) {
    if (has_tag(*known.record, "run-finished")) {
      keep(stream.finished);
      keep(file.finished);
    } else if (has_tag(*known.record, "training-step")) {
      const std::uint64_t weight = contains(line.text, "%|") ? 1 : step_weight;
      stream.progress += weight;
      file.progress += weight;
      keep(stream.last_progress);
      keep(file.last_progress);
      stream.activity.reset();
      if (!job.progress_record) job.progress_record = known.record;
    }
  }
}

/// An error on the lines of an exception's message, or in its Java causes, is of that exception.
void LogReader::join_exception(const Observations& job, const Writer& writer, const Line& line,
                               Event& event) {
  const bool is_cause = contains(line.prefix.body, "Caused by: ");
  const bool is_near =
      job.streams[writer.stream].lines - writer.open_lines <= longest_message_lines;
  if (!writer.open_exception || line.prefix.time || !(is_near || is_cause)) return;
  const Event& opening = job.events[*writer.open_exception];
  event.chain_line = opening.chain_line;
  event.handled = opening.handled + (is_cause ? 1 : 0);
  event.call_site = opening.call_site;
  event.is_uncaught = opening.is_uncaught;
}

void LogReader::read_output(Observations& job, Writer& writer, const Line& line, bool is_quoted) {
  const std::string_view body = line.prefix.body;
  const std::uint64_t lines = ++job.streams[writer.stream].lines;
  if (const KnownHit* work = work_in(line.hits)) {
    Event& activity = job.streams[writer.stream].activity.emplace(event_at(line, work));
    activity.hit.file = job.files.back().name;
    activity.routine_lines = lines;
  }
  const evidence::TracebackLine traceback = writer.tracebacks.read(body, line.number);
  if (traceback.kind == Kind::source) return;
  if (traceback.kind == Kind::frame) {
    follow_frames(writer, body);
    return;
  }
  if (body.ends_with("(most recent call last):")) {
    const bool is_announced = writer.last_alarm_line == lines - 1 || line.prefix.time;
    writer.announced_at = is_announced ? time_ : std::nullopt;
    writer.call_site.clear();
    return;
  }
  if (body.starts_with("Exception ignored ")) writer.is_cleaning_up = true;
  const bool ends_traceback = traceback.kind == Kind::exception && evidence::names_exception(body);
  std::optional<Event> event = error_in(line, ends_traceback || is_fatal_);
  if (!event) {
    read_routine(job, writer, line);
    return;
  }

  if (line.prefix.time) writer.last_alarm_line = lines;
  if (ends_traceback) {
    event->chain_line = traceback.chain_line;
    event->handled = traceback.handled;
    event->call_site = writer.call_site;
    event->is_ignored = std::exchange(writer.is_cleaning_up, false);
    event->is_timed = event->is_timed || writer.announced_at;
    if (writer.raised_by_user) event->labels.emplace_back("observed/raised-by-user");
  }
  event->is_uncaught = is_fatal_ || is_quoted || (ends_traceback && line.prefix.is_torch_label);
  if (!ends_traceback) join_exception(job, writer, line, *event);
  const bool is_exception = event->is("observed/exception");
  const std::size_t index = fold(job, writer, std::move(*event));
  if (!is_exception && line.tells_of_retry()) {
    job.streams[writer.stream].routine_lines += outliving_lines;
  }
  if (is_exception) {
    writer.open_exception = index;
    writer.open_lines = lines;
  }
}

void LogReader::read(Observations& job, std::string_view text, std::uint64_t number,
                     std::span<KnownHit> hits, const evidence::Envelope& envelope) {
  Line line{text, number, hits, prefixes_.read(text), {}, envelope.is_error};
  envelope.complete(line.prefix);
  line.cues = Cues(clipped(line.prefix.body));
  if (read_report(job, line) || !keep_time(job.files.back(), line.prefix, envelope.time)) return;
  if (line.prefix.is_system) job.files.back().has_kernel_log = true;

  Writer* writer = nullptr;
  const bool is_workers = line.prefix.logged_rank != none && line.prefix.time &&
                          !line.cues.has(Cue::alarm) && !line.cues.has(Cue::ending);
  bool is_quoted = false;
  if (!is_workers) {
    // A launcher's summary names ranks that are not its own.
    evidence::LinePrefix unranked = line.prefix;
    unranked.logged_rank = none;
    writer = &writers_.of(job, unranked);
    if (read_launcher(job, *writer, line)) return;
    const std::optional<evidence::Worker>& quoted = writer->launcher.quoted();
    is_quoted = quoted && !line.prefix.time && line.prefix.logged_rank == none;
    if (quoted && is_quoted) writer = &writers_.of(job, line.prefix, *quoted);
  }
  if (is_workers || line.prefix.logged_rank != none) writer = &writers_.of(job, line.prefix);
  read_facts(job, job.streams[writer->stream], line);
  read_output(job, *writer, line, is_quoted);
}

}  // namespace errkb::diagnose
