#include "engine/scanner.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "engine/pipeline.hpp"
#include "engine/threads.hpp"
#include "input/tails.hpp"

namespace errkb::engine {
namespace {

Scanner::Options checked(Scanner::Options options) {
  if (!options.encoding.empty()) options.encoding = text::canonical_encoding(options.encoding);
  options.threads = threads_for(options.threads);
  return options;
}

Collector::Options collecting_for(const Scanner::Options& options) {
  return {.search = {.mode = options.mode,
                     .least_severity = options.least_severity,
                     .wants_all_hits = options.on_hit || options.on_output,
                     .wants_unknown = options.mode == ScanMode::summary && options.with_unknown},
          .circumstances = options.circumstances,
          .with_similar = options.with_similar && options.mode == ScanMode::lookup,
          .redact = options.redact,
          .baseline = options.baseline};
}

std::shared_ptr<const Log> log_named(std::string name) {
  return std::make_shared<const Log>(Log{std::move(name)});
}

}  // namespace

Scanner::Scanner(std::shared_ptr<const CompiledKnowledge> compiled, Options options)
    : compiled_(std::move(compiled)),
      options_(checked(std::move(options))),
      collecting_(collecting_for(options_)),
      search_(*compiled_, collecting_.search),
      collector_(*compiled_, collecting_),
      hit_list_(options_.output_format, options_.circumstances.language) {}

void Scanner::announce(const model::Hit& hit) {
  if (options_.on_output) {
    records_.resize(compiled_->matcher.record_count());
    std::shared_ptr<const model::Record>& record = records_[hit.record];
    if (!record) record = compiled_->knowledge.record(compiled_->matcher.record(hit.record).id);
    hit_list_.add(hit, *record);
  }
  if (options_.on_hit && !options_.on_hit(hit)) throw Stop();
}

Collector::Announce Scanner::announcer() {
  if (!collecting_.search.wants_all_hits) return {};
  return [this](const model::Hit& hit) { announce(hit); };
}

void Scanner::take(const std::shared_ptr<const Log>& log, Harvest& harvest) {
  collector_.take(log, harvest, announcer());
  write_output();
}

void Scanner::write_output() {
  if (const std::string text = hit_list_.take_text(); !text.empty() && !options_.on_output(text)) {
    throw Stop();
  }
}

text::BlockReader::Sink Scanner::sink_into(Collector& collector, const Stream& stream,
                                           Collector::Announce announce) {
  if (std::exchange(searched_log_, stream.log.get()) != stream.log.get()) search_.start(stream.log);
  return [this, &collector, &stream, announce = std::move(announce)](const text::Block& block) {
    Harvest harvest;
    search_.search(block, harvest);
    if (options_.mode == ScanMode::lookup) {
      collector.take_paste(stream.log, block, harvest, announce);
    } else {
      collector.take(stream.log, harvest, announce);
    }
    if (&collector == &collector_) write_output();
  };
}

Scanner::Stream Scanner::new_stream(std::shared_ptr<const Log> log) const {
  text::BlockReader blocks = log->new_reader(options_.encoding);
  return {std::move(log), std::move(blocks)};
}

void Scanner::read(Stream& stream, std::string_view bytes) {
  Harvest arrival;
  arrival.bytes = bytes.size();
  collector_.take(stream.log, arrival, {});
  stream.blocks.feed(bytes, sink_into(collector_, stream, announcer()));
}

void Scanner::end(const Stream& stream) {
  stream.blocks.flush(sink_into(collector_, stream, announcer()));
  collector_.end_paste(stream.log, announcer());
  write_output();
  collector_.end_log(stream.log);
}

void Scanner::end_fed_input() {
  if (const std::optional<Stream> ended = std::exchange(fed_, std::nullopt)) end(*ended);
  fed_head_.clear();
  is_fed_packed_ = false;
  end_parted_file();
}

void Scanner::unless_stopped(const std::function<void()>& step) {
  if (stopped_) return;
  stopped_ = true;  // Stays so after any exception: the reader is then midway through a chunk.
  try {
    step();
    stopped_ = false;
  } catch (const Stop&) {
    return;
  }
}

void Scanner::feed(std::string_view bytes) {
  unless_stopped([&] {
    if (!fed_) fed_ = new_stream(log_named({}));
    if (fed_head_.size() < packed_head_bytes && !is_fed_packed_) {
      fed_head_ += bytes.substr(0, packed_head_bytes - fed_head_.size());
      if (const std::optional<model::Text> refusal = refusal_of_fed(fed_head_)) {
        is_fed_packed_ = true;
        collector_.add_problem({*refusal, fed_->log->name});
      }
    }
    if (!is_fed_packed_) read(*fed_, bytes);
  });
}

void Scanner::start_input(std::string name) {
  unless_stopped([&] {
    end_fed_input();
    fed_ = new_stream(log_named(std::move(name)));
  });
}

void Scanner::read_logs(LogSource& source) {
  std::optional<Stream> stream;
  const auto on_log = [&](const std::shared_ptr<const Log>& log) {
    if (stream) end(*stream);
    stream = new_stream(log);
    return !log->is_skipped();
  };
  const auto on_bytes = [&](std::string_view bytes) {
    if (stream) read(*stream, bytes);
  };
  visit_logs(source, {on_log, on_bytes, [this](model::Problem problem) {
                        collector_.add_problem(std::move(problem));
                      }});
  if (stream) end(*stream);
}

void Scanner::read_files(const std::vector<std::string>& paths, Watch& watch) {
  FileQueue queue(paths, options_.selection);
  std::optional<ChosenFile> alone;
  PipelinePlan plan{compiled_.get(),
                    collecting_.search,
                    &options_.selection,
                    options_.encoding,
                    options_.threads,
                    {},
                    {}};
  plan.next_file = [&]() -> decltype(queue.next()) {
    auto found = queue.next();
    const ChosenFile* chosen = found ? std::get_if<ChosenFile>(&*found) : nullptr;
    // A pipe's hits are wanted as they come, and a lookup reads each line in the light of the last.
    if (chosen == nullptr || (chosen->file.is_regular && options_.mode != ScanMode::lookup)) {
      return found;
    }
    alone = *chosen;
    return std::nullopt;
  };
  plan.deliver = [this](Parcel& parcel) {
    for (model::Problem& problem : parcel.problems) collector_.add_problem(std::move(problem));
    if (!parcel.log) return;
    take(parcel.log, parcel.harvest);
    if (parcel.ends_log) collector_.end_log(parcel.log);
  };
  while (true) {
    run_pipeline(plan, watch);
    const std::optional<ChosenFile> chosen = std::exchange(alone, std::nullopt);
    if (!chosen) return;
    LogSource source(*chosen, options_.selection, watch);
    read_logs(source);
  }
}

void Scanner::feed_paths(const std::vector<std::string>& paths) {
  unless_stopped([&] {
    end_fed_input();
    Watch watch(options_.on_progress);
    measure(paths, options_.selection, watch);
    read_files(paths, watch);
  });
}

void Scanner::feed_stream(const std::string& name, input::ByteSource& stream) {
  unless_stopped([&] {
    end_fed_input();
    Watch watch(options_.on_progress);
    LogSource source(name, stream, options_.selection, watch);
    read_logs(source);
  });
}

void Scanner::follow(const std::vector<std::string>& paths) {
  unless_stopped([&] {
    end_fed_input();
    Watch watch(options_.on_progress);
    std::map<std::uint64_t, Stream> streams;
    // At a stop, a last line without its LF counts, except in a file that has more to give.
    const auto heed_watch = [&](std::optional<std::uint64_t> unfinished) {
      try {
        watch.check();
      } catch (const Stop&) {
        for (const auto& [tail, stream] : streams) {
          if (tail != unfinished) end(stream);
        }
        throw;
      }
    };
    input::Tails::Listener listener;
    listener.on_bytes = [&](std::uint64_t tail, const input::File& file, std::string_view bytes) {
      heed_watch(tail);
      auto stream = streams.find(tail);
      if (stream == streams.end()) {
        stream = streams.emplace(tail, new_stream(log_named(file.path))).first;
      }
      read(stream->second, bytes);
      watch.add_read(bytes.size());
    };
    listener.on_end = [&](std::uint64_t tail) {
      if (const auto ended = streams.extract(tail)) end(ended.mapped());
    };
    listener.on_packed = [&](const input::File& file, std::size_t typed_bytes) {
      LogSource source({file, typed_bytes}, options_.selection, watch);
      read_logs(source);
    };
    input::Tails tails(paths, options_.selection, listener);
    try {
      while (true) {
        tails.poll();
        heed_watch(std::nullopt);
        std::this_thread::sleep_for(2 * Watch::interval);
      }
    } catch (const Stop&) {
      for (model::Problem& problem : tails.problems()) collector_.add_problem(std::move(problem));
      throw;
    }
  });
}

void Scanner::add_summary(const intake::Source& source) {
  collector_.add_summary(load_summary(source));
}

model::Report Scanner::peek() {
  Collector ahead = collector_;
  if (!stopped_ && fed_) {
    const text::BlockReader::Sink sink = sink_into(ahead, *fed_, {});
    search_.tentatively([&] { fed_->blocks.flush(sink); });
  }
  return ahead.report(true);
}

void Scanner::peek_hits(const std::function<void(const model::Hit&, const Collector&)>& on_hit) {
  if (stopped_ || !fed_) return;
  Collector ahead = collector_;
  const Collector::Announce announce = [&](const model::Hit& hit) { on_hit(hit, ahead); };
  auto& fed = *fed_;
  const text::BlockReader::Sink sink = sink_into(ahead, fed, announce);
  search_.tentatively([&] { fed.blocks.flush(sink); });
  ahead.end_paste(fed.log, announce);
}

model::Report Scanner::finish() {
  unless_stopped([this] { end_fed_input(); });
  const bool partial = std::exchange(stopped_, false);
  fed_.reset();
  end_fed_input();
  model::Report report = std::exchange(collector_, {*compiled_, collecting_}).report(partial);
  if (options_.on_output) {
    if (const std::string text = hit_list_.finish(report); !text.empty()) options_.on_output(text);
  }
  return report;
}

}  // namespace errkb::engine
