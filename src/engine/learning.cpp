#include "engine/learning.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "match/finder.hpp"
#include "model/digest.hpp"
#include "summary/succession.hpp"

namespace errkb::engine {
namespace {

using model::Json;
using model::LearnedLog;

constexpr std::size_t identifying_bytes = 32;

/// By head, then length.
using KnownLogs = std::map<std::string, std::multimap<std::uint64_t, std::string>>;

/// Names a log by its bytes, and notices the learned logs that are a start of it.
class Identifier {
 public:
  explicit Identifier(const KnownLogs& known) : known_(&known) {}

  void feed(std::string_view bytes) {
    if (head_.size() < identifying_bytes) {
      head_ += bytes.substr(0, identifying_bytes - head_.size());
      log_.head = model::digest(head_);
    }
    const auto alike = known_->find(log_.head);
    if (alike != known_->end()) {
      const std::uint64_t end = log_.bytes + bytes.size();
      for (auto other = alike->second.lower_bound(log_.bytes);
           other != alike->second.end() && other->first < end; ++other) {
        bytes.remove_prefix(add(bytes.substr(0, other->first - log_.bytes)));
        if (digester_.digest() == other->second) log_.earlier_states.push_back(other->second);
      }
    }
    add(bytes);
  }

  LearnedLog finish() {
    log_.digest = digester_.digest();
    return log_;
  }

 private:
  std::size_t add(std::string_view bytes) {
    digester_.add(bytes);
    log_.bytes += bytes.size();
    return bytes.size();
  }

  const KnownLogs* known_;
  std::string head_;
  model::Digester digester_;
  LearnedLog log_;
};

class LogLearner {
 public:
  LogLearner(const match::Matcher& matcher, match::Finder& finder, const KnownLogs& known,
             text::BlockReader blocks)
      : matcher_(&matcher), finder_(&finder), identifier_(known), blocks_(std::move(blocks)) {
    finder.start_input();
  }

  void feed(std::string_view bytes) {
    identifier_.feed(bytes);
    blocks_.feed(bytes, [this](const text::Block& block) { read(block); });
  }

  LearnedLog finish() {
    blocks_.flush([this](const text::Block& block) { read(block); });
    end_line();
    LearnedLog log = identifier_.finish();
    log.counts = counter_.finish(lines_, [this](std::uint32_t record) -> const auto& {
      return matcher_->record(record).id;
    });
    return log;
  }

 private:
  void end_line() {
    if (!records_.empty()) counter_.add(line_, records_);
    records_.clear();
  }

  void read(const text::Block& block) {
    for (const match::Sighting& sighting :
         finder_->find(block, [](std::uint32_t, std::uint64_t) {})) {
      // A catch-all stands for many different errors.
      if (matcher_->record(sighting.record).general) continue;
      if (sighting.line != line_) end_line();
      line_ = sighting.line;
      records_.push_back(sighting.record);
    }
    lines_ = block.first_line() + block.line_feeds() - (block.text().ends_with('\n') ? 1 : 0);
  }

  const match::Matcher* matcher_;
  match::Finder* finder_;
  Identifier identifier_;
  text::BlockReader blocks_;
  summary::SuccessionCounter counter_;
  std::uint64_t lines_ = 0;
  std::uint64_t line_ = 0;
  std::vector<std::uint32_t> records_;  // Those on that line.
};

KnownLogs known_logs(const Knowledge& knowledge) {
  KnownLogs known;
  if (knowledge.store() == nullptr) return known;
  for (LearnedLog& log : knowledge.store()->learned_logs()) {
    known[log.head].emplace(log.bytes, std::move(log.digest));
  }
  return known;
}

Json to_json(const std::vector<model::LearnedEdge>& edges) {
  Json list = Json::array();
  for (const model::LearnedEdge& edge : edges) {
    list.emplace_back(Json{{"from", edge.source}, {"to", edge.target}}).update(counts_of(edge));
  }
  return list;
}

}  // namespace

Json learn(const KnowledgeBase& base, const std::vector<std::string>& paths,
           const LearningOptions& options) {
  const std::string encoding =
      options.encoding.empty() ? "" : text::canonical_encoding(options.encoding);
  const CompiledKnowledge compiled(base.now());
  KnownLogs known = known_logs(compiled.knowledge);
  match::Finder finder(compiled.matcher, {.least_severity = model::Severity::warning});
  std::vector<LearnedLog> logs;
  std::vector<model::Problem> problems;
  std::size_t logs_read = 0;
  std::optional<LogLearner> learner;
  const auto end_log = [&] {
    if (!learner) return;
    ++logs_read;
    if (LearnedLog log = learner->finish(); !log.counts.runs.empty()) {
      known[log.head].emplace(log.bytes, log.digest);
      logs.push_back(std::move(log));
    }
    learner.reset();
  };
  const auto on_log = [&](const std::shared_ptr<const Log>& log) {
    end_log();
    if (!log->is_skipped()) {
      learner.emplace(compiled.matcher, finder, known, log->new_reader(encoding));
    }
    return learner.has_value();
  };
  const auto on_bytes = [&](std::string_view bytes) {
    if (learner) learner->feed(bytes);
  };
  Watch watch(options.on_progress);
  visit_logs(paths, options.selection, watch, {on_log, on_bytes, [&](model::Problem problem) {
                                                 problems.push_back(std::move(problem));
                                               }});
  end_log();

  store::StoreFile::Learned learned;
  if (!logs.empty()) {
    learned = base.store().learn(logs, summary::edges_above_chance);
  } else if (const store::Snapshot* store = compiled.knowledge.store()) {
    learned.edges = store->learned_edges({});
  }
  return {{"store", base.store().path()},     {"logs", logs_read},
          {"logs_added", learned.logs_added}, {"logs_known", logs.size() - learned.logs_added},
          {"edges", to_json(learned.edges)},  {"problems", to_json(problems, options.language)}};
}

std::string export_learned_logs(const Knowledge& knowledge) {
  std::string lines;
  if (knowledge.store() == nullptr) return lines;
  for (LearnedLog& log : knowledge.store()->learned_logs()) {
    lines += model::dump(model::to_json(knowledge.store()->with_counts(std::move(log)))) + '\n';
  }
  return lines;
}

}  // namespace errkb::engine
