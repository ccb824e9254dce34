#include "diagnose/conclusion.hpp"

#include <algorithm>

#include "diagnose/attribution.hpp"
#include "diagnose/decoders.hpp"
#include "diagnose/dump_findings.hpp"
#include "diagnose/lateness.hpp"
#include "diagnose/node_findings.hpp"
#include "diagnose/precedence.hpp"
#include "diagnose/runbooks.hpp"
#include "diagnose/scope.hpp"

namespace errkb::diagnose {
namespace {

using model::say;
using Events = std::vector<const Event*>;

constexpr std::size_t most_citations_of_a_kind = 3;
constexpr std::size_t most_groups = 50;

template <class Item>
void sort_unique(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

template <class Item>
void append(std::vector<Item>& items, std::vector<Item> more) {
  std::ranges::move(more, std::back_inserter(items));
}

std::string default_recovery(const model::Verdict& verdict, const Event& root) {
  const bool is_machines = verdict.sub_domain == "hardware" || verdict.sub_domain == "network";
  if (verdict.sub_domain == "hardware" || (is_machines && !verdict.nodes.empty())) {
    return "retry_elsewhere";
  }
  if (root.is("tag:transient")) return "retry";
  return is_machines || verdict.sub_domain == "ambiguous" ? "unknown" : "fix_first";
}

class Judge {
 public:
  Judge(Observations job, const Bounds& bounds, model::Language language)
      : job_(std::move(job)),
        roster_(resolve_roster(job_, bounds)),
        scope_(scope_of(job_, roster_, bounds)),
        language_(language) {
    std::vector<Event>& events = scope_.events;
    append(events, lateness_findings(job_, roster_, events));
    append(events, dump_findings(job_));
    append(events, counter_findings(job_, roster_));
    append(events, ending_findings(job_));
    attribute(job_, roster_, events);
    // A warning can only be the root of a job that is known to have failed.
    if (std::ranges::all_of(events, [](const Event& event) {
          return event.is_warning() || event.stream == none;
        })) {
      for (Event& event : events) event.is_demoted = event.is_warning();
    }
  }

  Conclusion conclude(const std::vector<Rule>& rules) {
    std::string state;
    for (const Rule& rule : rules) {
      const bool adds = result_.rule == nullptr || (state.empty() && !rule.terminal_state.empty());
      const std::optional<Bindings> bindings =
          adds ? bindings_for(rule, scope_.events) : std::nullopt;
      if (!bindings) continue;
      result_.applied_rules.insert(rule.id);
      if (state.empty()) state = rule.terminal_state;
      if (rule.concludes() && result_.rule == nullptr) apply(rule, *bindings);
      if (rule.demote) demote(*rule.demote, rule.after, *bindings);
    }
    model::Verdict& verdict = result_.verdict;
    const bool has_own_error = std::ranges::any_of(scope_.events, [](const Event& event) {
      return event.stream != none && !event.is("source:system") && !event.is_warning();
    });
    if (verdict.root && has_own_error) verdict.terminal_state = "failed";
    if (!state.empty()) verdict.terminal_state = state;
    if (result_.rule == nullptr) {
      verdict.summary = say("Nothing here shows a failure, or that the job finished.",
                            "这些输入既没有显示任务失败，也没有显示任务已完成。")
                            .in(language_);
    }
    list_the_rest();
    verdict.file_count = job_.files.size();
    verdict.rank_count = roster_.ranks.size();
    verdict.node_count = roster_.nodes.size();
    return std::move(result_);
  }

 private:
  void demote(const model::Condition& selector, const std::string& after,
              const Bindings& bindings) {
    const Events earlier = after.empty() ? Events() : bindings.at(after);
    for (Event& event : scope_.events) {
      const auto precedes = [&](const Event* other) { return comes_after(event, *other); };
      if (selects(selector, event) && (after.empty() || std::ranges::any_of(earlier, precedes))) {
        event.is_demoted = true;
      }
    }
  }

  static const Event* first_of(const std::vector<std::string>& names, const Bindings& bindings) {
    for (const std::string& name : names) {
      if (!bindings.at(name).empty()) return bindings.at(name).front();
    }
    return nullptr;
  }

  void apply(const Rule& rule, const Bindings& bindings) {
    model::Verdict& verdict = result_.verdict;
    result_.rule = &rule;
    verdict.rule = rule.id;
    verdict.summary = rule.why.in(language_);
    root_ = first_of(rule.root, bindings);
    const Events cited = cite(rule, bindings);
    if (root_ == nullptr) return;
    verdict.root = root_->hit;
    result_.record = root_->record ? root_->record->outline.id : rule.advice;
    verdict.sub_domain = rule.sub_domain;
    if (verdict.sub_domain.empty() && root_->record) verdict.sub_domain = root_->record->sub_domain;
    if (verdict.sub_domain.empty()) verdict.sub_domain = "ambiguous";
    if (verdict.sub_domain == "ambiguous") verdict.candidates = rule.candidates;
    blame(rule, bindings);
    verdict.recovery = rule.recovery.empty() ? default_recovery(verdict, *root_) : rule.recovery;
    for (const RuleStep& step : rule.next_steps) {
      verdict.next_steps.push_back({step.action.in(language_), step.how});
    }
    verdict.runbook = rule.runbook;
    if (rule.runbook.empty() && verdict.sub_domain.ends_with("_memory")) {
      verdict.runbook = "out-of-memory";
    }
    mark_runbook(verdict, job_, roster_, cited, language_);
    describe_situation();
  }

  void add_citation(const model::Hit& hit, const model::Text& why) {
    result_.verdict.evidence.push_back({hit.file, hit.line, hit.text, why.in(language_), hit.span});
  }

  static model::Text role_of(const Event& event) {
    if (!event.why.empty()) return event.why;
    model::Text what = event.record ? model::Text{event.kind, {}}
                                    : say("an error that no record knows", "没有记录收录的错误");
    if (!event.record && event.is("observed/exit")) {
      what = say("a worker ended", "一个 worker 已退出");
    }
    if (event.rank != none) return say("{} on rank {}", "rank {1} 上：{0}", what, event.rank);
    return event.node.empty() ? what : say("{} on {}", "{1} 上：{0}", what, event.node);
  }

  /// The root, then for each name its first event, and those of other nodes where nodes are blamed.
  Events cite(const Rule& rule, const Bindings& bindings) {
    Events cited;
    if (root_ != nullptr) cited.push_back(root_);
    for (const auto& [name, events] : bindings) {
      std::set<std::string> nodes;
      for (const Event* event : events) {
        if (nodes.size() >= (name == rule.blame_reporters ? most_citations_of_a_kind : 1)) break;
        if (nodes.insert(event->node).second && std::ranges::count(cited, event) == 0) {
          cited.push_back(event);
        }
      }
    }
    for (const Event* event : cited) {
      add_citation(event->hit, role_of(*event));
      for (std::size_t index = 0; index < std::min(event->support.size(), most_citations_of_a_kind);
           ++index) {
        add_citation(event->support[index].hit, event->support[index].why);
      }
      for (model::Decoded& decoded : decode(event->hit.captures, language_)) {
        auto& known = result_.verdict.decoded;
        if (std::ranges::count(known, decoded.meaning, &model::Decoded::meaning) == 0) {
          known.push_back(std::move(decoded));
        }
      }
    }
    return cited;
  }

  void blame(const Rule& rule, const Bindings& bindings) {
    model::Verdict& verdict = result_.verdict;
    for (const std::string& name : rule.blame) {
      const Event* pointer = first_of({name}, bindings);
      if (pointer == nullptr || !verdict.ranks.empty() || !verdict.nodes.empty()) continue;
      verdict.ranks = pointer->culprit_ranks;
      verdict.nodes = pointer->culprit_nodes;
      // A mistake in the code or its settings is not the fault of the node that it shows on.
      if (verdict.nodes.empty() && verdict.sub_domain != "user_code" &&
          verdict.sub_domain != "configuration") {
        verdict.nodes = roster_.nodes_of(verdict.ranks);
      }
      if (verdict.nodes.empty() && verdict.sub_domain == "hardware" &&
          !pointer->is("tag:node-failure") && !pointer->node.empty()) {
        verdict.nodes = {pointer->node};
      }
    }
    if (!rule.blame_reporters.empty()) blame_reporters(bindings.at(rule.blame_reporters));
    for (auto* names : {&verdict.nodes, &verdict.gpus, &verdict.ports}) sort_unique(*names);
    sort_unique(verdict.ranks);
  }

  void blame_reporters(const Events& reporters) {
    model::Verdict& verdict = result_.verdict;
    std::set<std::pair<std::string, int>> processes;
    for (const Event* event : reporters) {
      const std::string lead = event->node.empty() ? "" : event->node + "/";
      if (!event->node.empty()) verdict.nodes.push_back(event->node);
      if (event->rank != none && roster_.size > 1) verdict.ranks.push_back(event->rank);
      if (!event->capture("pci").empty()) {
        verdict.gpus.push_back(lead + model::lower_case(event->capture("pci")));
      }
      if (!event->capture("device").empty()) {
        verdict.ports.push_back(lead + event->capture("device"));
      }
      processes.emplace(event->node, std::max(evidence::leading_number(event->capture("pid")),
                                              evidence::number_after(event->hit.text, "pid=")));
    }
    for (const Stream& stream : job_.streams) {
      if (stream.pid != none && stream.rank != none &&
          processes.contains({stream.node, stream.pid})) {
        verdict.ranks.push_back(stream.rank);
      }
    }
  }

  void see(const std::shared_ptr<const model::Record>& record, model::Hit hit, bool is_before) {
    result_.records.push_back(record);
    const auto kept = std::make_shared<const model::Hit>(std::move(hit));
    result_.situation.anywhere.try_emplace(record->outline.id, kept);
    if (is_before) result_.situation.before.try_emplace(record->outline.id, kept);
  }

  /// What the culprit was last doing, or failing that what any writer was.
  void describe_situation() {
    const std::vector<int>& culprits = result_.verdict.ranks;
    const bool is_slow = result_.verdict.sub_domain == "slow_rank";
    const auto worth = [&](const Stream& stream) {
      const bool fits =
          is_slow ? stream.activity && stream.activity->is("tag:slow-work") : stream.progress > 0;
      return std::tuple(fits, stream.activity || stream.progress > 0,
                        std::ranges::binary_search(culprits, stream.rank));
    };
    const auto stream = std::ranges::max_element(job_.streams, {}, worth);
    const std::optional<Event> activity =
        stream != job_.streams.end() ? stream->activity : std::nullopt;
    if (activity && (is_slow || stream->progress == 0)) {
      see(activity->record, activity->hit, true);
    } else if (stream != job_.streams.end() && stream->progress > 0 && !is_slow) {
      see(job_.progress_record, job_.place_of(stream->file, stream->last_progress), true);
    }
    for (const Event& event : scope_.events) {
      if (!event.record) continue;
      if (!result_.situation.anywhere.contains(event.kind)) see(event.record, event.hit, false);
      if (event.kind != root_->kind && event.is("role:cause") && !event.is_demoted) {
        result_.situation.other_cause = {result_.situation.anywhere.at(event.kind), event.kind};
      }
    }
  }

  void add_to(std::vector<model::ErrorGroup>& groups, std::map<std::string, std::size_t>& places,
              const Event& event) const {
    if (!places.contains(event.kind) && groups.size() >= most_groups) return;
    const auto [place, is_new] = places.try_emplace(event.kind, groups.size());
    if (is_new) {
      groups.push_back({event.record ? event.kind : "",
                        0,
                        {},
                        {event.hit.file, event.hit.line, event.hit.text, event.why.in(language_),
                         event.hit.span}});
    }
    groups[place->second].count += event.count;
    if (event.rank != none) groups[place->second].ranks.push_back(event.rank);
  }

  [[nodiscard]] bool is_explained(const Event& event) const {
    if (root_ == nullptr) return false;
    const std::optional<model::Condition>& explains = result_.rule->explains;
    return event.is_demoted || !event.is("role:cause") || (explains && selects(*explains, event)) ||
           (event.stream == root_->stream && event.chain_line == root_->chain_line);
  }

  void list_the_rest() {
    model::Verdict& verdict = result_.verdict;
    std::map<std::string, std::size_t> symptoms;
    std::map<std::string, std::size_t> others;
    std::map<std::string, std::size_t> aside;
    std::size_t counters = 0;
    for (const Event& event : scope_.events) {
      if (root_ != nullptr && event.kind == root_->kind) {
        result_.count += event.count;
      } else if (event.stream == none) {
        // Counters that decide nothing are still worth a look where the cause is open.
        if (verdict.sub_domain == "ambiguous" && !event.capture("counter").empty() &&
            ++counters <= most_citations_of_a_kind) {
          add_citation(event.hit, event.why);
        }
      } else if (!event.is_warning() && (event.record || !event.is("observed/exit"))) {
        is_explained(event) ? add_to(verdict.symptoms, symptoms, event)
                            : add_to(verdict.other_errors, others, event);
      }
    }
    for (const Event& event : scope_.set_aside) {
      if (!event.is_warning() && (event.record || event.is("observed/exception"))) {
        add_to(verdict.set_aside, aside, event);
      }
    }
    for (auto* groups : {&verdict.symptoms, &verdict.other_errors, &verdict.set_aside}) {
      for (model::ErrorGroup& group : *groups) sort_unique(group.ranks);
    }
  }

  Observations job_;
  Roster roster_;
  Scope scope_;
  model::Language language_;
  Conclusion result_;
  const Event* root_ = nullptr;
};

}  // namespace

Conclusion conclude(Observations job, const Bounds& bounds, const std::vector<Rule>& rules,
                    model::Language language) {
  return Judge(std::move(job), bounds, language).conclude(rules);
}

}  // namespace errkb::diagnose
