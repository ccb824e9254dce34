#include "engine/labeller.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <map>
#include <tuple>

#include "engine/findings.hpp"
#include "engine/line_search.hpp"
#include "engine/paste.hpp"
#include "engine/threads.hpp"
#include "rank/causal_order.hpp"
#include "rank/environment_fit.hpp"

namespace errkb::engine {
namespace {

/// What one thread takes on between two reports of progress.
constexpr std::uint64_t share_bytes = std::uint64_t{512} * 1024;
constexpr std::size_t share_messages = 8192;
constexpr std::size_t most_orders_kept = 10'000;

/// What goes before versions and causes in the order of hits.
auto class_of(const rank::Standing& standing) {
  return std::tie(standing.is_indiscriminate, standing.severity, standing.is_quoted_source,
                  standing.role, standing.general);
}

/// One thread's lookups. They rank as Collector and Findings do, but word no advice.
class Judge {
 public:
  /// For each record whose pattern reached its step limit, the first message where it did.
  using GaveUp = std::map<std::uint32_t, std::size_t>;

  Judge(const CompiledKnowledge& compiled, const LabellingOptions& options)
      : compiled_(&compiled),
        options_(&options),
        encoding_(options.encoding.empty() ? "" : text::canonical_encoding(options.encoding)),
        search_(compiled, {.mode = ScanMode::lookup,
                           .least_severity = options.least_severity,
                           .wants_all_hits = false,
                           .wants_unknown = false}),
        paste_(compiled.matcher) {}

  /// Valid until the next call. Null where no record knows the message.
  const model::Hit* best_hit(const Messages& messages, std::size_t index) {
    hits_.clear();
    contenders_.clear();
    search_.start(log_);
    const text::BlockReader::Sink sink = [this, index](const text::Block& block) {
      read(block, index);
    };
    text::BlockReader blocks(encoding_);
    blocks.feed(messages[index], sink);
    blocks.flush(sink);
    paste_.end_input(taker());
    if (contenders_.empty()) return nullptr;

    const rank::Standing& leader = best().standing;
    const auto is_level = [&](const Contender& other) {
      return class_of(other.standing) == class_of(leader);
    };
    if (std::ranges::count_if(contenders_, is_level) > 1) weigh_versions_and_causes();
    return &hits_[best().hit];
  }

  [[nodiscard]] const GaveUp& gave_up() const { return gave_up_; }

 private:
  /// A record's best hit.
  struct Contender {
    std::uint32_t record;
    std::size_t hit;
    rank::Standing standing;
  };
  /// Records, each with whether it is outside its versions.
  using Field = std::vector<std::pair<std::uint32_t, bool>>;

  [[nodiscard]] const model::Outline& outline(std::uint32_t record) const {
    return compiled_->matcher.record(record);
  }

  [[nodiscard]] const Contender& best() const {
    return *std::ranges::min_element(contenders_, {}, &Contender::standing);
  }

  void read(const text::Block& block, std::size_t index) {
    Harvest harvest;
    harvest.line_feeds = block.first_line() - 1;
    search_.search(block, harvest);
    for (const Harvest::Mark& mark : harvest.gave_up) gave_up_.try_emplace(mark.record, index);
    paste_.read(block, harvest.hits, taker());
  }

  Paste::Take taker() {
    return [this](std::span<model::Hit> hits, const evidence::TracebackLine& traceback) {
      take_segment(hits, traceback);
    };
  }

  void take_segment(std::span<model::Hit> hits, const evidence::TracebackLine& traceback) {
    if (traceback.kind == evidence::TracebackLine::Kind::source) return;
    for (std::size_t index = 0; index < hits.size(); ++index) {
      const model::Hit& hit = hits[index];
      const model::Outline& record = outline(hit.record);
      const auto covers = [&](const model::Hit& other) {
        return rank::is_covered(hit, record, other, outline(other.record));
      };
      if (record.severity > options_->least_severity ||
          (record.general && std::ranges::any_of(hits, covers))) {
        continue;
      }
      enter({hit.record, hits_.size() + index, rank::standing_of(hit, record, 0, traceback)});
    }
    std::ranges::move(hits, std::back_inserter(hits_));
  }

  void enter(const Contender& contender) {
    const auto known = std::ranges::find(contenders_, contender.record, &Contender::record);
    if (known == contenders_.end()) {
      contenders_.push_back(contender);
    } else if (contender.standing < known->standing) {
      *known = contender;
    }
  }

  void weigh_versions_and_causes() {
    Findings context(*compiled_);
    for (const model::Hit& hit : hits_) context.observe(hit);
    model::Environment environment = options_->circumstances.environment;
    environment.insert(context.environment().begin(), context.environment().end());

    std::ranges::sort(contenders_, {}, &Contender::record);
    Field field;
    for (Contender& contender : contenders_) {
      const auto record = compiled_->knowledge.record(outline(contender.record).id);
      contender.standing.outside_versions = rank::fit_of(*record, environment).outside_versions;
      field.emplace_back(contender.record, contender.standing.outside_versions);
    }
    const std::vector<std::size_t>& causes = causes_in(field);
    for (std::size_t index = 0; index < causes.size(); ++index) {
      contenders_[index].standing.causes = causes[index];
    }
  }

  /// Kept, since reading the graph takes far longer than searching a message.
  const std::vector<std::size_t>& causes_in(const Field& field) {
    if (const auto known = causes_.find(field); known != causes_.end()) return known->second;
    if (causes_.size() == most_orders_kept) causes_.clear();
    std::vector<model::Match> matches;
    for (const auto& [record, outside_versions] : field) {
      const std::string& id = outline(record).id;
      model::Advice& advice = matches.emplace_back().advice;
      advice.record = compiled_->knowledge.record(id);
      advice.outside_versions = outside_versions;
      const auto [entry, is_first] = neighbours_.try_emplace(record);
      if (is_first) entry->second = neighbours_of(compiled_->knowledge, id, model::Language{});
      advice.neighbours = entry->second;
    }
    return causes_[field] = rank::count_causes(matches);
  }

  const CompiledKnowledge* compiled_;
  const LabellingOptions* options_;
  std::string encoding_;
  LineSearch search_;
  std::shared_ptr<const Log> log_ = std::make_shared<const Log>(Log{{}, seconds_now()});
  Paste paste_;
  std::vector<model::Hit> hits_;  // This and the next are of the current message.
  std::vector<Contender> contenders_;
  std::map<std::uint32_t, std::vector<model::Neighbour>> neighbours_;
  std::map<Field, std::vector<std::size_t>> causes_;
  GaveUp gave_up_;
};

std::size_t end_of_share(const Messages& messages, std::size_t begin) {
  const std::size_t last = std::min(begin + share_messages, messages.offsets.size() - 1);
  const auto ends = messages.offsets.first(last).subspan(begin);
  return begin + (std::ranges::upper_bound(ends, ends.front() + share_bytes) - ends.begin());
}

/// Sets each label to a record's index. No other thread runs while the listener does.
void judge_all(std::deque<Judge>& judges, const CompiledKnowledge& compiled,
               const Messages& messages, std::span<std::int32_t> labels,
               const LabellingOptions& options) {
  const std::size_t threads = threads_for(options.threads);
  const auto judge_share = [&](Judge* judge, std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      const model::Hit* hit = judge->best_hit(messages, index);
      labels[index] = hit == nullptr ? no_label : static_cast<std::int32_t>(hit->record);
    }
  };
  Watch watch(options.on_progress);
  if (!labels.empty()) watch.add_to_total(messages.offsets.back() - messages.offsets.front());
  for (std::size_t done = 0; done < labels.size();) {
    watch.check();
    std::vector<std::future<void>> shares;
    while (shares.size() < threads && done < labels.size()) {
      if (judges.size() == shares.size()) judges.emplace_back(compiled, options);
      const std::size_t end = end_of_share(messages, done);
      // A deferred share runs on this thread: the first, and any for which no thread can be had.
      const auto policy =
          shares.empty() ? std::launch::deferred : std::launch::async | std::launch::deferred;
      shares.push_back(std::async(policy, judge_share, &judges[shares.size()], done, end));
      watch.add_read(messages.offsets[end] - messages.offsets[done]);
      done = end;
    }
    for (std::future<void>& share : shares) share.get();
  }
}

std::vector<model::Problem> warnings_of(const std::deque<Judge>& judges,
                                        const match::Matcher& matcher) {
  std::map<std::string, std::size_t> firsts;
  for (const Judge& judge : judges) {
    for (const auto& [record, index] : judge.gave_up()) {
      std::size_t& first = firsts.try_emplace(matcher.record(record).id, index).first->second;
      first = std::min(first, index);
    }
  }
  std::vector<model::Problem> warnings;
  warnings.reserve(firsts.size());
  for (const auto& [id, index] : firsts) {
    warnings.push_back(
        {model::say("a pattern reached its step limit, first in the message at position {}, so "
                    "labels of this record may be missing",
                    "某个模式达到了步数上限（首次出现在位置 {} 的消息中），可能漏掉该记录的标签",
                    index),
         {},
         0,
         id});
  }
  return warnings;
}

}  // namespace

model::Report label(const CompiledKnowledge& compiled, const Messages& messages,
                    std::span<std::int32_t> labels, const LabellingOptions& options) {
  std::deque<Judge> judges;
  Judge& judge = judges.emplace_back(compiled, options);
  judge_all(judges, compiled, messages, labels, options);

  model::Report report;
  report.language = options.circumstances.language;
  report.warnings = warnings_of(judges, compiled.matcher);
  compiled.add_troubles(report.problems, report.warnings);
  warn_of_settings(options.circumstances.environment, report.warnings);
  std::vector<std::int32_t> places(compiled.matcher.record_count(), no_label);
  for (std::size_t index = 0; index < labels.size(); ++index) {
    if (labels[index] == no_label) continue;
    const auto record = static_cast<std::uint32_t>(labels[index]);
    if (places[record] == no_label) {
      places[record] = static_cast<std::int32_t>(report.matches.size());
      report.matches.push_back(explain(compiled.knowledge, compiled.matcher.record(record).id,
                                       judge.best_hit(messages, index), {}, options.circumstances));
      report.matches.back().count = 0;
    }
    labels[index] = places[record];
    ++report.matches[static_cast<std::size_t>(places[record])].count;
  }
  return report;
}

}  // namespace errkb::engine
