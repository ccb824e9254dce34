// The scanner's calls for a file in parts. A part is searched as a little scan of its own, and
// moved to its place in the file when it is added.

#include "engine/part_text.hpp"
#include "engine/scanner.hpp"

namespace errkb::engine {
namespace {

using model::say;

PartSettings settings_of(const Collector::Options& options) {
  const LineSearch::Options& search = options.search;
  return {search.least_severity, search.wants_all_hits, search.wants_unknown, options.redact};
}

/// Keeps each hit in the part, where a record goes by its id: its index is one matcher's own.
Collector::Announce keeping_in(Part& part, const match::Matcher& matcher) {
  if (!part.settings.has_hits) return {};
  return [&, places = std::map<std::uint32_t, std::uint32_t>()](const model::Hit& hit) mutable {
    const auto [place, is_new] = places.try_emplace(hit.record, part.ids.size());
    if (is_new) part.ids.push_back(matcher.record(hit.record).id);
    part.hits.emplace_back(hit).record = place->second;
  };
}

}  // namespace

std::optional<std::string> Scanner::search_part(const CallersFile& file, ByteRange range) {
  require_range(file, range);
  std::optional<std::string> text;
  unless_stopped([&] {
    if (fed_) end_fed_input();
    Part part{{}, settings_of(collecting_)};
    Collector collector(*compiled_, collecting_);
    const Collector::Announce keep = keeping_in(part, compiled_->matcher);
    std::optional<Stream> stream;
    const text::BlockReader::Sink sink = [&](const text::Block& block) {
      Harvest harvest;
      search_.search(block, harvest);
      collector.take(stream->log, harvest, keep);
    };
    PartVisitor visitor;
    visitor.on_log = [&](const std::shared_ptr<const Log>& log, text::BlockReader blocks) {
      if (stream) stream->blocks.flush(sink);
      if (stream) collector.end_log(stream->log);
      stream = Stream{log, std::move(blocks)};
      search_.start(log);
      searched_log_ = log.get();
    };
    visitor.on_bytes = [&](std::string_view bytes) {
      if (!stream) return;
      Harvest arrival;
      arrival.bytes = bytes.size();
      collector.take(stream->log, arrival, {});
      stream->blocks.feed(bytes, sink);
    };
    visitor.on_problem = [&](model::Problem problem) { collector.add_problem(std::move(problem)); };
    Watch watch(options_.on_progress);
    part.extent = read_part(file, range, options_.selection, options_.encoding, watch, visitor);
    if (stream) stream->blocks.flush(sink);
    if (stream && part.extent.head_digest.empty()) collector.end_log(stream->log);
    part.found = collector.release(part.extent.length);
    text = to_text(part);
  });
  return text;
}

std::uint32_t Scanner::index_of(const std::string& id) {
  const match::Matcher& matcher = compiled_->matcher;
  if (indexes_.empty()) {
    for (std::uint32_t index = 0; index < matcher.record_count(); ++index) {
      indexes_[matcher.record(index).id] = index;
    }
  }
  if (const auto found = indexes_.find(id); found != indexes_.end()) return found->second;
  throw model::Error(model::Fault::not_found,
                     say("the part has hits of the record \"{}\", which this scanner lacks",
                         "该部分含有记录“{}”的命中，而此扫描器没有这条记录", id));
}

void Scanner::add_part(std::string_view text) {
  if (stopped_) return;
  // Whatever is refused is refused before anything has changed.
  Part part = part_from_text(text);
  if (part.settings != settings_of(collecting_)) {
    throw model::Error(model::Fault::argument,
                       say("{}: the part was searched with other options than this scanner's",
                           "{}：搜索该部分时所用的选项与此扫描器的不同", part.extent.file));
  }
  require_order(parted_ ? &parted_->extent : nullptr, part.extent);
  std::vector<std::uint32_t> indexes;
  indexes.reserve(part.ids.size());
  for (const std::string& id : part.ids) indexes.push_back(index_of(id));
  for (model::Hit& hit : part.hits) hit.record = indexes[hit.record];
  for (auto& [id, record] : part.found.summary.records) {
    for (model::Hit& sample : record.samples) sample.record = index_of(id);
  }
  unless_stopped([&] { take_part(part); });
}

void Scanner::take_part(Part& part) {
  const bool starts_file = part.extent.range.begin == 0;
  if (starts_file) end_fed_input();
  PartedFile& file = parted_
                         ? *parted_
                         : parted_.emplace(PartedFile{
                               std::make_shared<const Log>(Log{part.extent.file}), part.extent});
  const LogPlace before = starts_file ? LogPlace() : file.extent.length;
  if (!starts_file) join(file.extent, part);
  if (file.extent.head_digest.empty()) {
    collector_.add_summary(std::move(part.found));
  } else {
    Summariser::LogCounts counts;
    for (const auto& [id, record] : part.found.summary.records) counts[index_of(id)] = record.count;
    collector_.add_stretch(file.log, std::move(part.found), counts, part.extent.length);
  }
  if (file.extent.ends_file()) end_parted_file();

  constexpr std::size_t hits_per_output = 1024;
  std::size_t announced = 0;
  for (model::Hit& hit : part.hits) {
    hit.line += before.line_feeds;
    hit.time = hit.time.or_else(before.last_time);
    announce(hit);
    if (++announced % hits_per_output == 0) write_output();
  }
  write_output();
}

void Scanner::end_parted_file() {
  const std::optional<PartedFile> ended = std::exchange(parted_, std::nullopt);
  if (!ended) return;
  if (!ended->extent.head_digest.empty()) collector_.end_log(ended->log);
  if (!ended->extent.ends_file() && !ended->extent.is_last) collector_.mark_as_partial();
}

}  // namespace errkb::engine
