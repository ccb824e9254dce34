#include "engine/diagnoser.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "diagnose/conclusion.hpp"
#include "engine/rulebook.hpp"
#include "evidence/pickle.hpp"
#include "text/byte_search.hpp"

namespace errkb::engine {
namespace {

using model::say;

constexpr std::size_t telling_bytes = 4096;
constexpr std::size_t largest_dump_bytes = std::size_t{256} << 20U;

/// A job's folder also holds its code, settings and weights, which quote errors without having any.
bool is_no_evidence(const std::string& path) {
  static const std::set<std::string, std::less<>> endings{
      "bin",         "c",      "ckpt",    "cpp", "cu",   "h",    "ipynb", "md",
      "npy",         "npz",    "parquet", "png", "pt",   "pth",  "py",    "pyc",
      "safetensors", "sbatch", "sh",      "so",  "toml", "yaml", "yml"};
  return endings.contains(std::string_view(path).substr(path.find_last_of("./") + 1)) ||
         evidence::contains(path, ".tfevents.") || evidence::contains(path, "/.git/");
}

/// A log's name as it would be after unpacking, since folders tell nodes and ranks.
std::string as_path(std::string name) {
  std::ranges::replace(name, '!', '/');
  for (const std::string_view suffix : {".gz", ".zst", ".xz", ".bz2", ".lz4"}) {
    if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
  }
  return name;
}

/// Puts the rule's choice of fix first, as one that applies.
void follow_rule(const diagnose::Rule& rule, model::Advice& advice) {
  const auto is_in = [](const std::vector<std::string>& ids) {
    return [&ids](const model::AdvisedFix& fix) { return std::ranges::count(ids, fix.id) > 0; };
  };
  for (auto* fixes : {&advice.workarounds, &advice.dead_ends}) {
    std::ranges::copy_if(*fixes, std::back_inserter(advice.ruled_out), is_in(rule.drop));
    std::erase_if(*fixes, is_in(rule.drop));
  }
  const auto rest = std::ranges::stable_partition(advice.workarounds, is_in(rule.prefer));
  for (auto fix = advice.workarounds.begin(); fix != rest.begin(); ++fix) {
    fix->applies = model::Truth::yes;
  }
}

/// A JSON line's last segment, which is the object itself.
std::string_view remainder_of(std::string_view text, const text::Block::Wrapped& wrapped) {
  if (!wrapped.has_remainder) return {};
  const std::string_view whole = text.substr(0, wrapped.text.end).substr(wrapped.text.begin);
  return whole.substr(whole.rfind('\r') + 1);
}

void read_segments(const text::Block& block, std::span<diagnose::KnownHit> hits,
                   diagnose::LogReader& log, diagnose::Observations& job, text::WrapGauge& gauge) {
  const std::string_view text = block.text();
  std::uint64_t line = block.first_line();
  auto next = hits.begin();
  auto wrapped = block.wrapped().begin();
  evidence::Envelope envelope;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = text::segment_end(text, begin);
    const std::string_view segment = text.substr(begin, end - begin);
    const auto first = next;
    while (next != hits.end() && next->hit.line == line && next->hit.text == segment) ++next;
    const bool is_wrapped = wrapped != block.wrapped().end() && wrapped->text.begin <= begin;
    if (is_wrapped && wrapped->text.begin == begin) {
      envelope = evidence::read_envelope(wrapped->time, remainder_of(text, *wrapped));
    }
    const bool ends_wrapped = is_wrapped && end >= wrapped->text.end;
    // The object would say again what its message has said.
    const bool is_echo =
        ends_wrapped && wrapped->has_remainder && wrapped->text.begin < begin && first == next;
    if (!segment.empty()) gauge.add(segment, line);
    if (!segment.empty() && !is_echo) log.read(job, segment, line, {first, next}, envelope);
    envelope.is_error = false;  // The level is that of the message's first line.
    if (ends_wrapped) {
      ++wrapped;
      envelope = {};
    }
    line += end < text.size() && text[end] == '\n' ? 1 : 0;
  }
}

std::optional<evidence::Stamp> read_bound(const std::string& text) {
  if (text.empty()) return {};
  if (const auto stamp = evidence::parse_stamp(text)) return stamp;
  throw model::Error(model::Fault::argument,
                     say("\"{}\" is not a time such as 2025-03-06T17:42:00, without a zone",
                         "“{}”不是 2025-03-06T17:42:00 这样不带时区的时间", text));
}

}  // namespace

diagnose::Bounds read_bounds(const std::string& since, const std::string& until,
                             const std::string& nodes) {
  const std::vector<std::string> hosts = evidence::hosts_in(nodes);
  diagnose::Bounds bounds{read_bound(since), read_bound(until), {hosts.begin(), hosts.end()}};
  // A day or a minute as the end is meant whole.
  const auto colons = std::ranges::count(until, ':');
  if (bounds.until && colons < 2) bounds.until = *bounds.until + (colons == 0 ? 86399 : 59);
  if (bounds.since && bounds.until && *bounds.until - *bounds.since < 0) {
    throw model::Error(model::Fault::argument, say("the end {} is before the start {}",
                                                   "结束时间 {} 早于开始时间 {}", until, since));
  }
  if (!nodes.empty() && (hosts.empty() || std::ranges::any_of(hosts, [](const std::string& host) {
                           return host.find_first_of("[]") != std::string::npos;
                         }))) {
    throw model::Error(
        model::Fault::argument,
        say("\"{}\" is not a list of nodes such as gpu[01-04],login1, with at most {} names",
            "“{}”不是 gpu[01-04],login1 这样的节点列表（最多 {} 个名称）", nodes,
            evidence::longest_list));
  }
  return bounds;
}

Diagnoser::Diagnoser(std::shared_ptr<const CompiledKnowledge> compiled, Options options)
    : compiled_(std::move(compiled)),
      options_(std::move(options)),
      finder_(compiled_->matcher, {}),
      joiner_(compiled_->matcher),
      progress_{Findings(*compiled_)},
      records_(compiled_->matcher.record_count()) {
  if (!options_.encoding.empty()) options_.encoding = text::canonical_encoding(options_.encoding);
}

void Diagnoser::read_block(Progress& progress, const text::Block& block) {
  if (!progress.log) return;
  diagnose::LogReader& log = *progress.log;
  hits_.clear();
  const auto warn = [&](std::uint32_t record, std::uint64_t line, const char* en, const char* zh) {
    if (!progress.warned_records.insert(record).second) return;
    progress.warnings.push_back(
        {{en, zh}, progress.input.name, line, compiled_->matcher.record(record).id});
  };
  const auto on_gave_up = [&](std::uint32_t record, std::uint64_t line) {
    warn(record, line,
         "a pattern reached its step limit, so hits of this record may be missing from here on",
         "某个模式达到了步数上限，此处及之后可能漏掉该记录的命中");
  };
  for (const match::Sighting& sighting : finder_.find(block, on_gave_up)) {
    model::Hit hit = finder_.hit_of(block, sighting);
    if (hit.fixed_bytes == 0) {
      warn(hit.record, hit.line, "a pattern matches nearly any line, so it is no evidence",
           "某个模式几乎能匹配任何一行，因此不作为证据");
      continue;
    }
    std::shared_ptr<const model::Record>& record = records_[hit.record];
    if (!record) record = compiled_->knowledge.record(compiled_->matcher.record(hit.record).id);
    if (!record->reveals.empty()) {
      hit.file = progress.input.name;
      progress.versions.observe(hit);
    }
    hits_.push_back({std::move(hit), record});
  }
  // What an envelope holds is as it was printed.
  if (block.is_window() || !block.wrapped().empty()) progress.gauge.rule_out();
  if (block.is_window()) {
    for (diagnose::KnownHit& known : hits_) {
      log.read(progress.job, known.hit.text, known.hit.line, {&known, 1});
    }
    return;
  }
  read_segments(block, hits_, log, progress.job, progress.gauge);
}

text::BlockReader::Sink Diagnoser::sink_into(Progress& progress) {
  return [this, &progress](const text::Block& block) { read_block(progress, block); };
}

void Diagnoser::skip(Progress& progress, model::Text cause) {
  (progress.input.is_named ? progress.problems : progress.warnings)
      .push_back({std::move(cause), progress.input.name});
  progress.content = Content::skipped;
  progress.held = {};
}

void Diagnoser::open_log(Progress& progress, bool is_fatal) {
  progress.job.files.push_back(
      {progress.input.name, evidence::origin_of(as_path(progress.input.name))});
  progress.log.emplace(options_.bounds, is_fatal);
  blocks_ = progress.input.new_reader(is_fatal ? "" : options_.encoding);
  progress.content = Content::log;
}

void Diagnoser::decide(Progress& progress) {
  const std::string_view head = std::string_view(progress.held).substr(0, telling_bytes);
  if (const std::optional<model::Text> refusal = refusal_of_fed(head)) {
    skip(progress, *refusal);
  } else if (evidence::starts_like_pickle(head) || evidence::starts_like_json_dump(head)) {
    progress.content = Content::dump;
  } else if (head.starts_with(R"({"message": {"message": )")) {
    progress.content = Content::error_file;
  } else {
    open_log(progress, false);
    if (!progress.input.is_notebook && text::is_quotation(head)) {
      blocks_ = text::BlockReader(options_.encoding, text::Wrapping::quoted);
    }
    blocks_.feed(std::exchange(progress.held, {}), sink_into(progress));
  }
}

void Diagnoser::read_whole(Progress& progress) {
  if (progress.content == Content::error_file) {
    // torchrun's error.json. One that is cut short is still worth reading as text.
    const auto document = model::excess_of_json(progress.held, evidence::dump_limits)
                              ? model::Json()
                              : model::Json::parse(progress.held, nullptr, false);
    std::string message = model::string_member(model::member(document, "message"), "message");
    std::ranges::replace(message, '\n', ' ');
    open_log(progress, !message.empty());
    blocks_.feed(message.empty() ? progress.held : message, sink_into(progress));
    return;
  }
  try {
    progress.job.dumps.push_back(evidence::read_dump(progress.input.name, progress.held));
    progress.job.files.push_back({progress.input.name});
  } catch (const model::Error& error) {
    skip(progress, error.summary());
  }
}

void Diagnoser::end_input(Progress& progress) {
  if (progress.content == Content::undecided && !progress.held.empty()) decide(progress);
  if (progress.content == Content::dump || progress.content == Content::error_file) {
    read_whole(progress);
  }
  if (progress.content == Content::log) blocks_.flush(sink_into(progress));
  if (auto warning =
          wrap_warning(progress.input.name, progress.gauge, joiner_, progress.whole_runs)) {
    progress.warnings.push_back(std::move(*warning));
    progress.has_wrapped_log = true;
  }
  progress.gauge = {};
  finder_.start_input();
  progress.content = Content::undecided;
  progress.held = {};
  progress.log.reset();
}

void Diagnoser::feed(std::string_view bytes) {
  if (progress_.content == Content::skipped || progress_.is_stopped) return;
  if (progress_.content == Content::log) {
    blocks_.feed(bytes, sink_into(progress_));
    return;
  }
  progress_.held += bytes;
  if (progress_.content == Content::undecided && progress_.held.size() >= telling_bytes) {
    decide(progress_);
  }
  if (progress_.held.size() > largest_dump_bytes) {
    skip(progress_, say("over {} MiB, too large for a dump", "超过 {} MiB，作为转储文件过大",
                        largest_dump_bytes >> 20U));
  }
}

void Diagnoser::start_input(std::string name) {
  end_input(progress_);
  progress_.input = {std::move(name)};
}

void Diagnoser::read_logs(const std::vector<std::string>& named,
                          const std::function<void(Watch&, const LogVisitor&)>& visit) {
  const auto on_log = [this](const std::shared_ptr<const Log>& log) {
    if (!log->is_named && is_no_evidence(as_path(log->name))) return false;
    end_input(progress_);
    progress_.input = *log;
    return true;
  };
  const auto on_problem = [&](model::Problem problem) {
    const bool is_of_named = std::ranges::any_of(named, [&](const std::string& path) {
      return problem.file == path || problem.file.starts_with(path + "!");
    });
    (is_of_named ? progress_.problems : progress_.warnings).push_back(std::move(problem));
  };
  if (progress_.is_stopped) return;
  try {
    Watch watch(options_.on_progress);
    visit(watch, {on_log, [this](std::string_view bytes) { feed(bytes); }, on_problem});
  } catch (const Stop&) {
    progress_.is_stopped = true;
  }
  start_input({});
}

void Diagnoser::feed_paths(const std::vector<std::string>& paths) {
  read_logs(paths, [&](Watch& watch, const LogVisitor& visitor) {
    visit_logs(paths, options_.selection, watch, visitor);
  });
}

void Diagnoser::feed_stream(const std::string& name, input::ByteSource& stream) {
  read_logs({name}, [&](Watch& watch, const LogVisitor& visitor) {
    LogSource source(name, stream, options_.selection, watch);
    visit_logs(source, visitor);
  });
}

model::Report Diagnoser::peek() {
  Progress ahead = progress_;
  finder_.tentatively([&] { end_input(ahead); });
  model::Report result = report(std::move(ahead), nullptr);
  result.partial = true;
  return result;
}

model::Report Diagnoser::finish(std::set<std::string>* applied) {
  end_input(progress_);
  return report(std::exchange(progress_, {Findings(*compiled_)}), applied);
}

model::Report Diagnoser::report(Progress progress, std::set<std::string>* applied) const {
  const Knowledge& knowledge = compiled_->knowledge;
  model::Report report;
  report.language = options_.circumstances.language;
  report.partial = progress.is_stopped;
  report.problems = std::move(progress.problems);
  report.warnings = std::move(progress.warnings);
  compiled_->add_troubles(report.warnings, report.warnings);
  warn_of_settings(options_.circumstances.environment, report.warnings);
  diagnose::Conclusion conclusion = diagnose::conclude(std::move(progress.job), options_.bounds,
                                                       rules_of(knowledge), report.language);
  if (conclusion.verdict.root && knowledge.record(conclusion.record)) {
    conclusion.situation.environment = progress.versions.environment();
    model::Match match = explain(knowledge, conclusion.record, &*conclusion.verdict.root,
                                 std::move(conclusion.situation), options_.circumstances);
    match.count = conclusion.count;
    follow_rule(*conclusion.rule, match.advice);
    report.matches.push_back(std::move(match));
  }
  if (applied != nullptr) *applied = std::move(conclusion.applied_rules);
  report.verdict = std::move(conclusion.verdict);
  if (progress.has_wrapped_log) doubt_for_wraps(*report.verdict, report.language);
  return report;
}

}  // namespace errkb::engine
