#include "diagnose/lateness.hpp"

#include <algorithm>

#include "diagnose/scope.hpp"
#include "evidence/watchdog.hpp"

namespace errkb::diagnose {
namespace {

using model::say;

constexpr std::uint64_t last_lines = 3;
constexpr double least_lag_s = 2;
constexpr std::size_t least_crowd = 3;

/// A progress bar or a count of shards that stops short.
bool shows_unfinished(const std::string& text) {
  static const pattern::Pattern share(
      R"((?P<percent>\d+)%|(?P<done>\d+) ?(?:/|of) ?(?P<all>\d+)(?:$|[ \]]))");
  const evidence::Fields fields(share, text);
  return fields &&
         (fields.number("percent") != none ? fields.number("percent") < 100
                                           : fields.number("done") < fields.number("all"));
}

bool is_timeout(const Event& event) {
  return !event.is_warning() &&
         (event.is("tag:collective-timeout") || event.is("tag:startup-wait"));
}

class RankComparison {
 public:
  RankComparison(const Observations& job, const Roster& roster, const std::vector<Event>& events)
      : job_(&job), roster_(&roster) {
    for (const Event& event : events) {
      if (event.stream == none || job.stream_of(event).is_system) continue;
      const bool has_lost = event.is("tag:peer-lost") && !event.is_warning();
      if (is_timeout(event) && first_timeout_ == nullptr) first_timeout_ = &event;
      if (is_timeout(event) || has_lost) waiting_nodes_.insert(event.node);
      if (event.rank == none) {
        has_nameless_waits_ = has_nameless_waits_ || is_timeout(event) || has_lost;
      } else if (is_timeout(event)) {
        timeouts_.emplace(event.rank, &event);
        timed_out_.insert(event.rank);
      }
      if (event.rank != none && (is_timeout(event) || has_lost)) waiting_.insert(event.rank);
    }
    for (const Stream& stream : job.streams) {
      if (stream.rank != none) streams_.emplace(stream.rank, &stream);
    }
  }

  [[nodiscard]] std::vector<Event> findings() const {
    std::vector<Event> found;
    if (waiting_.empty() && !has_nameless_waits_) return found;
    for (auto event : {busy(), behind(), finished(), silent(), silent_node(), elsewhere()}) {
      if (event) found.push_back(std::move(*event));
    }
    return found;
  }

 private:
  using Places = std::map<int, model::Hit>;

  [[nodiscard]] bool is_minority(std::size_t count) const {
    return count > 0 && (count == 1 || std::cmp_less(2 * count, roster_->size));
  }

  static Event blame(const char* label, const Places& places, std::string_view english,
                     std::string_view chinese) {
    std::vector<int> ranks;
    for (const auto& [rank, place] : places) ranks.push_back(rank);
    Event event =
        finding(label, places.begin()->second, say(english, chinese, ranks_in_words(ranks)));
    event.culprit_ranks = std::move(ranks);
    return event;
  }

  /// When the ranks that timed out began to wait.
  [[nodiscard]] std::optional<Stamp> hang_start() const {
    std::vector<Stamp> starts;
    for (const auto& [rank, event] : timeouts_) {
      const std::optional<Stamp>& end_of_wait = event->time;
      if (event->is_timed && end_of_wait && waited_s(*event) > 0) {
        starts.push_back(*end_of_wait + -waited_s(*event));
      }
      for (auto [at, end] = streams_.equal_range(rank); at != end && !event->is_timed; ++at) {
        if (const auto& time = at->second->last_routine.time) starts.push_back(*time);
      }
    }
    if (starts.empty()) return {};
    std::ranges::sort(starts, {},
                      [origin = starts.front()](const Stamp& time) { return time - origin; });
    return starts[(starts.size() - 1) / 2];
  }

  /// The slow work that the writer is in the middle of, or null.
  [[nodiscard]] static const Event* work_of(const Stream& stream) {
    if (!stream.activity) return nullptr;
    const Event& work = *stream.activity;
    const bool is_last = stream.rank != none && stream.lines <= work.routine_lines + last_lines;
    return work.is("tag:slow-work") && (is_last || shows_unfinished(work.hit.text)) ? &work
                                                                                    : nullptr;
  }

  /// A rank that still logs its own work while the others wait. Lines at a shutdown do not count.
  [[nodiscard]] bool is_alive(const Stream& stream, const std::optional<Stamp>& start) const {
    const double waited = waited_s(*first_timeout_);
    if (!start || !stream.last_routine.time || waited == 0 || stream.is_reported) return false;
    const double lag = *stream.last_routine.time - *start;
    return lag > std::max(least_lag_s, waited / 4) && lag < waited + least_lag_s &&
           !evidence::contains(stream.last_routine.text, "ProcessGroup") && stream.work.empty();
  }

  [[nodiscard]] std::optional<Event> busy() const {
    if (first_timeout_ == nullptr) return {};
    const std::optional<Stamp> start = hang_start();
    Places places;
    const Event* activity = nullptr;
    for (const Stream& stream : job_->streams) {
      const Event* work = work_of(stream);
      // A bar has no line end, so another rank's line is often joined to it.
      if (timed_out_.contains(stream.rank)) {
        if (work != nullptr && evidence::contains(work->hit.text, "][rank")) activity = work;
      } else if (work != nullptr) {
        activity = work;
        if (stream.rank != none) places.try_emplace(stream.rank, work->hit);
      } else if (stream.rank != none && is_alive(stream, start)) {
        places.try_emplace(stream.rank, job_->place_of(stream.file, stream.last_routine));
      }
    }
    std::optional<Event> event;
    if (!places.empty()) {
      event =
          blame("observed/rank-busy", places, "rank {} was still at work while the others waited",
                "其他 rank 等待期间，rank {} 仍在工作");
      if (!is_minority(places.size())) event->culprit_ranks.clear();
    } else if (activity != nullptr) {
      event = finding("observed/rank-busy", activity->hit,
                      say("this work was unfinished when the wait ran out",
                          "等待超时的时候，这项工作还没有完成"));
    }
    return event;
  }

  /// A rank with nothing enqueued beyond what it completed, in a group where others have more.
  [[nodiscard]] std::optional<Event> behind() const {
    std::map<std::string, int> awaited;
    for (const auto& [rank, stream] : streams_) {
      for (const auto& [group, work] : stream->work) {
        if (work.first.enqueued <= work.first.completed) continue;
        awaited[group] = std::max(awaited[group], std::max(work.first.completed, 0) + 1);
      }
    }
    if (awaited.empty() && first_timeout_ != nullptr) {
      awaited["0"] = evidence::leading_number(first_timeout_->capture("seq"));
    }
    Places places;
    for (const auto& [rank, stream] : streams_) {
      for (const auto& [group, work] : stream->work) {
        if (!timed_out_.contains(rank) && work.first.enqueued == work.first.completed &&
            work.first.enqueued < awaited[group]) {
          places.try_emplace(rank, job_->place_of(stream->file, work.second));
        }
      }
    }
    if (!is_minority(places.size())) return {};
    return blame("observed/rank-behind", places,
                 "rank {} never enqueued the call that the others wait in",
                 "rank {} 从未发起其他 rank 正在等待的那次调用");
  }

  [[nodiscard]] std::optional<Event> finished() const {
    Places places;
    for (const auto& [rank, stream] : streams_) {
      if (stream->finished.line != 0) {
        places.try_emplace(rank, job_->place_of(stream->file, stream->finished));
      }
    }
    // Where one rank does all the logging, its words speak for all.
    const bool others_log = std::ranges::any_of(streams_, [&](const auto& entry) {
      return entry.second->progress > 0 && !places.contains(entry.first);
    });
    if (!is_minority(places.size()) || !others_log) return {};
    return blame("observed/rank-finished", places, "rank {} finished while the others went on",
                 "rank {} 已经结束，而其他 rank 仍在继续");
  }

  /// A rank's last words, and whether anything explains its silence.
  struct Trace {
    std::optional<model::Hit> last;
    bool was_closed = false;
    bool has_reported = false;
  };

  [[nodiscard]] Trace trace_of(int rank) const {
    Trace trace;
    for (auto [at, end] = streams_.equal_range(rank); at != end; ++at) {
      const Stream& stream = *at->second;
      trace.was_closed = trace.was_closed || stream.was_closed;
      trace.has_reported = trace.has_reported || !stream.work.empty();
      if (stream.last_routine.line != 0 && !stream.is_reported &&
          (!trace.last || stream.progress > 0)) {
        trace.last = job_->place_of(stream.file, stream.last_routine);
      }
    }
    return trace;
  }

  /// torchrun names each of its workers that failed or that it closed, so the rest exited with 0.
  [[nodiscard]] bool have_left_cleanly(const std::vector<int>& ranks) const {
    const auto is_reported = [&](const auto& entry) { return entry.second->is_reported; };
    return first_timeout_ == nullptr && std::ranges::all_of(ranks, [&](int rank) {
             const auto [first, end] = streams_.equal_range(rank);
             return std::none_of(first, end, is_reported) &&
                    std::ranges::any_of(streams_, [&](const auto& entry) {
                      const Stream& other = *entry.second;
                      const bool shares_launcher =
                          other.node.empty() ? first != end && first->second->file == other.file
                                             : other.node == roster_->node_of(rank);
                      return other.is_reported && other.local_rank != none && shares_launcher;
                    });
           });
  }

  [[nodiscard]] std::optional<Event> silent() const {
    if (waiting_.empty()) return {};
    Places places;
    bool are_heard = true;
    for (int rank = 0; rank < roster_->size; ++rank) {
      if (waiting_.contains(rank)) continue;
      const Trace trace = trace_of(rank);
      // A lost peer was gone before its launcher closed the rest.
      if (trace.has_reported || (first_timeout_ == nullptr && trace.was_closed)) continue;
      are_heard = are_heard && (trace.last || trace.was_closed);
      places.emplace(rank, trace.last ? *trace.last : model::Hit());
    }
    if (places.empty() || ((has_nameless_waits_ || !are_heard) && waiting_.size() < least_crowd)) {
      return {};
    }
    Event event = blame("observed/rank-silent", places,
                        "rank {} neither timed out nor lost a peer; this is the last that it says",
                        "rank {} 既没有超时也没有报告对端断开；这是它的最后一条输出");
    const std::vector<std::string> nodes = roster_->nodes_of(event.culprit_ranks);
    const bool is_node = nodes.size() == 1 && places.size() > 1 &&
                         roster_->ranks_on(nodes.front()) == event.culprit_ranks;
    if (!is_node && places.size() > (waiting_.size() >= 2 * least_crowd ? 2 : 1)) return {};
    if (event.hit.line == 0) {
      event.why = say("rank {} is missing from those that report", "报错的 rank 中缺少 rank {}",
                      ranks_in_words(event.culprit_ranks));
      if (first_timeout_ == nullptr) return {};
      event.hit = first_timeout_->hit;
    }
    event.hit.captures = {{"whole_node", is_node ? "yes" : "no"},
                          {"left_cleanly", have_left_cleanly(event.culprit_ranks) ? "yes" : "no"},
                          {"heard", are_heard ? "yes" : "no"},
                          {"waiting", std::to_string(waiting_.size())}};
    return event;
  }

  /// Where lines have no ranks, nodes can still be compared.
  [[nodiscard]] std::optional<Event> silent_node() const {
    if (!waiting_.empty() || waiting_nodes_.size() < least_crowd || waiting_nodes_.contains("")) {
      return {};
    }
    std::map<std::string, model::Hit> places;
    for (const Stream& stream : job_->streams) {
      if (stream.is_output() && !stream.node.empty() && !waiting_nodes_.contains(stream.node)) {
        places[stream.node] = job_->place_of(stream.file, stream.last_routine);
      }
    }
    if (places.size() != 1) return {};
    const auto& [node, place] = *places.begin();
    Event event = finding("observed/rank-silent", place,
                          say("{} alone reports no wait; this is the last that it says",
                              "只有 {} 没有报告等待；这是它的最后一条输出", node));
    event.hit.captures = {{"whole_node", "no"}, {"heard", "yes"}, {"culprit_node", node}};
    return event;
  }

  [[nodiscard]] std::optional<Event> elsewhere() const {
    std::map<int, const Event*> firsts;
    for (const auto& [rank, event] : timeouts_) {
      if (!evidence::collective_in(event->hit.text).empty()) firsts.try_emplace(rank, event);
    }
    const bool by_number = !firsts.empty();
    for (const auto& [rank, event] : timeouts_) {
      if (!by_number && !event->call_site.empty()) firsts.try_emplace(rank, event);
    }
    std::map<std::string, Places> by_call;
    std::set<std::string> numbers;
    for (const auto& [rank, event] : firsts) {
      by_call[by_number ? evidence::collective_in(event->hit.text) : event->call_site][rank] =
          event->hit;
      numbers.insert(event->capture("seq"));
    }
    if (by_call.size() != 2) return {};
    auto odd = by_call.begin();
    auto usual = std::next(odd);
    if (odd->second.size() > usual->second.size()) std::swap(odd, usual);
    const bool stands_out = firsts.size() >= least_crowd &&
                            odd->second.size() <= std::max<std::size_t>(1, firsts.size() / 8);
    // Ranks wait in different places when they are in different groups too, but not at one number.
    if (!stands_out && !(by_number ? numbers.size() == 1 : roster_->size == 2)) return {};
    Event event = blame(stands_out ? "observed/rank-elsewhere" : "observed/calls-differ",
                        odd->second, "{}", "{}");
    event.why = say("rank {} waits in {}, the others in {}", "rank {} 在 {} 等待，其他 rank 在 {}",
                    event.why, odd->first, usual->first);
    if (!stands_out) event.culprit_ranks.clear();
    return event;
  }

  const Observations* job_;
  const Roster* roster_;
  const Event* first_timeout_ = nullptr;
  std::multimap<int, const Event*> timeouts_;
  std::set<int> timed_out_;
  std::set<int> waiting_;  // Those that timed out or lost a peer.
  std::set<std::string> waiting_nodes_;
  bool has_nameless_waits_ = false;
  std::multimap<int, const Stream*> streams_;
};

}  // namespace

std::vector<Event> lateness_findings(const Observations& job, const Roster& roster,
                                     const std::vector<Event>& events) {
  return RankComparison(job, roster, events).findings();
}

}  // namespace errkb::diagnose
