#include "diagnose/attribution.hpp"

#include <algorithm>

#include "diagnose/decoders.hpp"
#include "diagnose/precedence.hpp"

namespace errkb::diagnose {
namespace {

using EventsOfKind = std::vector<Event*>;

bool is_specific(const Event& event) { return event.record && !event.record->outline.general; }

/// An exception that is unknown, or known only by its family, adds nothing to the known error that
/// it carries in its message or was raised from.
void demote_wrappers(std::vector<Event>& events) {
  std::multimap<std::pair<int, std::uint64_t>, const Event*> known;
  for (const Event& event : events) {
    if (is_specific(event) && (event.is("role:cause") || event.is("role:symptom"))) {
      known.emplace(std::pair(event.stream, event.chain_line), &event);
    }
  }
  for (Event& event : events) {
    if (is_specific(event) || event.stream == none) continue;
    const auto [first, end] = known.equal_range({event.stream, event.chain_line});
    event.is_demoted = std::any_of(first, end, [&](const auto& entry) {
      return entry.second->is("role:cause") || entry.second->handled <= event.handled;
    });
  }
}

/// A process that has timed out goes on to abort, in words that say nothing new.
void demote_aftermath(std::vector<Event>& events) {
  std::map<std::pair<std::string, int>, std::uint64_t> first_timeouts;
  bool has_reason = false;
  for (const Event& event : events) {
    has_reason = has_reason || (!event.is("observed/abort-notice") &&
                                (event.is("role:cause") || event.is("role:symptom")));
    if (!event.is("tag:collective-timeout")) continue;
    for (const int rank : {event.rank, none}) {
      std::uint64_t& line =
          first_timeouts.try_emplace({event.hit.file, rank}, event.hit.line).first->second;
      line = std::min(line, event.hit.line);
    }
  }
  for (Event& event : events) {
    if (is_specific(event) || event.stream == none || event.is("source:system") ||
        event.is("observed/exit")) {
      continue;
    }
    const auto timeout = first_timeouts.find({event.hit.file, event.rank});
    const bool follows = timeout != first_timeouts.end() && timeout->second < event.hit.line &&
                         event.is("role:cause") && !event.is("observed/raised-by-user");
    if (follows || (has_reason && event.is("observed/abort-notice"))) event.is_demoted = true;
  }
}

bool is_crash(const std::string& signal) {
  return signal == "9" || signal == "11" || signal == "7" || signal == "4" || signal == "8";
}

/// What a worker last complained of before it exited by itself is why it did.
void promote_last_complaints(const std::map<int, const Event*>& lone, const Roster& roster,
                             std::vector<Event>& events) {
  std::map<int, Event*> last_complaints;
  for (Event& event : events) {
    const auto exit = lone.find(roster.size > 1 ? event.rank : none);
    if (event.is("observed/complaint") && !event.is_outlived && exit != lone.end() &&
        (event.hit.file != exit->second->hit.file || event.hit.line < exit->second->hit.line)) {
      last_complaints[exit->first] = &event;
    }
  }
  for (const auto& [rank, event] : last_complaints) event->labels.emplace_back("role:cause");
}

/// A worker that ended by itself, with no error of its own and no signal from its launcher.
void mark_lone_exits(const Observations& job, const Roster& roster, std::vector<Event>& events) {
  std::set<int> explained;
  std::set<int> closed;
  for (const Event& event : events) {
    const bool tells = event.is("role:cause") || event.is("tag:peer-lost") ||
                       event.is("tag:collective-timeout") || event.is("tag:startup-wait");
    if (tells && !event.is_demoted && !event.is("observed/exit") && !event.is("source:system")) {
      explained.insert(event.rank);
    }
  }
  for (const Stream& stream : job.streams) {
    if (stream.was_closed && stream.rank != none) closed.insert(stream.rank);
  }
  std::map<int, const Event*> lone;
  for (Event& event : events) {
    const std::string signal = event.capture("signal");
    if (!event.is("observed/exit") || job.stream_of(event).was_closed ||
        closed.contains(event.rank) || (event.rank != none && explained.contains(event.rank))) {
      continue;
    }
    const bool is_unexplained = event.rank == none ? explained.empty() : !explained.contains(none);
    if (is_crash(signal) || ((signal.empty() || signal == "6") && is_unexplained)) {
      event.labels.emplace_back("observed/lone-exit");
      if (!is_crash(signal)) lone.try_emplace(roster.size > 1 ? event.rank : none, &event);
    }
  }
  promote_last_complaints(lone, roster, events);
}

/// `sys.exit("message")` prints a bare line: no time, no level and no traceback.
void add_last_words(const Observations& job, std::vector<Event>& events) {
  const auto exit = std::ranges::find_if(events, [](const Event& event) {
    return event.is("observed/lone-exit") && event.capture("signal").empty() && event.rank != none;
  });
  if (exit == events.end()) return;
  const int rank = exit->rank;
  for (const Stream& stream : job.streams) {
    const Mark& last = stream.last_routine;
    // In a worker's file of nothing else, or straight after the rank's training steps.
    const bool stands_out = (stream.lines == 1 && job.files[stream.file].origin.attempt != none) ||
                            (stream.progress > 0 && last.line > stream.last_progress.line);
    if (stream.rank != rank || stream.is_reported || last.line == 0 || last.time || !stands_out) {
      continue;
    }
    events.push_back(finding("observed/last-words", job.place_of(stream.file, last),
                             model::say("the last that rank {} says before it exits",
                                        "rank {} 退出前的最后一条输出", rank)));
  }
}

/// Those whom most of the messages name.
std::vector<int> named_ranks(const EventsOfKind& kind) {
  std::map<int, std::size_t> votes;
  std::size_t most = 0;
  for (const Event* event : kind) {
    for (const int rank : evidence::numbers_in(event->capture("culprit_ranks") + " " +
                                               event->capture("culprit_ranks2"))) {
      most = std::max(most, ++votes[rank]);
    }
  }
  std::vector<int> ranks;
  for (const auto& [rank, count] : votes) {
    if (count == most) ranks.push_back(rank);
  }
  return ranks;
}

/// The rank that takes part in each of several disagreements between two.
std::vector<int> common_rank(const EventsOfKind& kind) {
  std::set<std::pair<int, int>> pairs;
  for (const Event* event : kind) {
    const int one = evidence::leading_number(event->capture("rank"));
    const int other = evidence::leading_number(event->capture("other_rank"));
    if (one != none && other != none) pairs.emplace(std::min(one, other), std::max(one, other));
  }
  if (pairs.size() < 2) return {};
  for (const int rank : {pairs.begin()->first, pairs.begin()->second}) {
    const auto has_it = [&](const auto& pair) { return pair.first == rank || pair.second == rank; };
    if (std::ranges::all_of(pairs, has_it)) return {rank};
  }
  return {};
}

/// The one node that several others fail to reach, or that fails to reach several others.
std::vector<std::string> common_end(const EventsOfKind& kind, const Roster& roster) {
  std::set<std::string> reporters;
  std::set<std::string> peers;
  for (const Event* event : kind) {
    const std::string peer = event->capture("peer");
    reporters.insert(event->node);
    peers.insert(evidence::node_name(peer.substr(0, peer.find_first_of("<:"))));
  }
  if (reporters.contains("") || peers.contains("")) return {};
  if (peers.size() == 1 && reporters.size() > 1 && roster.nodes.contains(*peers.begin())) {
    return {*peers.begin()};
  }
  if (reporters.size() == 1 && peers.size() > 1 && roster.nodes.size() > 2) {
    return {*reporters.begin()};
  }
  return {};
}

class Blame {
 public:
  Blame(const Observations& job, const Roster& roster, const std::vector<Event>& events)
      : roster_(&roster) {
    std::set<int> speakers;
    for (const Event& event : events) {
      if (event.is("tag:peer-lost") || event.is("tag:collective-timeout")) {
        victims_.insert(event.rank);
      }
      if (!event.is("observed/exit") && event.is_uncaught) speakers.insert(event.rank);
    }
    for (const Event& event : events) {
      if (event.is("observed/exit") && event.rank != none && !job.stream_of(event).was_closed &&
          event.capture("signal") != "15" && !speakers.contains(event.rank) &&
          !victims_.contains(event.rank)) {
        wordless_exits_.insert(event.rank);
      }
    }
  }

  /// An error that most ranks have, or might have had if not stopped first, is nobody's own.
  [[nodiscard]] std::vector<int> odd_ones_out(const EventsOfKind& kind) const {
    std::set<int> ranks;
    std::uint64_t nameless = 0;
    for (const Event* event : kind) {
      if (event->rank == none) {
        nameless += event->count;
      } else {
        ranks.insert(event->rank);
      }
    }
    const Event& first = *kind.front();
    const bool is_shared_setup =
        first.is("sub_domain:environment") || first.is("sub_domain:configuration");
    if (ranks.empty() && nameless == 1 && wordless_exits_.size() == 1) ranks = wordless_exits_;
    if (ranks.empty() ||
        (is_shared_setup && victims_.empty() && (nameless > 0 || roster_->ranks.size() < 2))) {
      return {};
    }
    const bool are_few = ranks.size() == 1
                             ? nameless <= 2 && roster_->size > 1
                             : std::cmp_less_equal(2 * ranks.size(), roster_->size) &&
                                   (!victims_.empty() || first.is("observed/lone-exit"));
    return are_few ? std::vector<int>(ranks.begin(), ranks.end()) : std::vector<int>();
  }

  void assign(const EventsOfKind& kind) const {
    Event& first = *kind.front();
    if (first.stream != none) first.culprit_ranks = named_ranks(kind);
    if (first.culprit_ranks.empty() && first.is("sub_domain:desync")) {
      first.culprit_ranks = common_rank(kind);
    }
    first.culprit_nodes = evidence::hosts_in(first.capture("culprit_node"));
    if (first.is("sub_domain:network") && first.culprit_nodes.empty()) {
      first.culprit_nodes = common_end(kind, *roster_);
    }
    // Whoever notices a fault of the network or a mismatch is as likely its victim.
    const bool is_own = (first.is("role:cause") || first.is("observed/lone-exit")) &&
                        !first.is("source:system") && !first.is("sub_domain:network") &&
                        !first.is("sub_domain:desync") && !first.is("sub_domain:scheduler");
    if (is_own && first.culprit_ranks.empty()) first.culprit_ranks = odd_ones_out(kind);
    if (first.is("observed/lone-exit") && kind.size() == 1 && !first.node.empty()) {
      first.culprit_nodes = {first.node};
    }
    for (Event* event : kind) {
      event->culprit_ranks = first.culprit_ranks;
      event->culprit_nodes = first.culprit_nodes;
    }
  }

 private:
  const Roster* roster_;
  std::set<int> victims_;
  std::set<int> wordless_exits_;
};

}  // namespace

void attribute(const Observations& job, const Roster& roster, std::vector<Event>& events) {
  for (Event& event : events) {
    add_classes(event.hit.captures);
    if (is_specific(event)) event.labels.emplace_back("specific");
    if (event.is_uncaught) event.labels.emplace_back("observed/uncaught");
    if (event.is_outlived) event.labels.emplace_back("observed/outlived");
    if (roster.size > 1) event.labels.emplace_back("job:distributed");
  }
  demote_wrappers(events);
  demote_aftermath(events);
  mark_lone_exits(job, roster, events);
  add_last_words(job, events);
  order_by_precedence(job, events);
  std::map<std::string, EventsOfKind> kinds;
  for (Event& event : events) {
    const std::string key =
        event.is("observed/lone-exit") ? "exit " + event.capture("signal") : event.kind;
    kinds[event.stream == none ? std::to_string(kinds.size()) : key].push_back(&event);
  }
  const Blame blame(job, roster, events);
  for (const auto& [key, kind] : kinds) blame.assign(kind);
}

}  // namespace errkb::diagnose
