#include "engine/logs.hpp"

#include <array>

#include "input/format.hpp"

namespace errkb::engine {
namespace {

constexpr std::size_t head_bytes = 4096;

}  // namespace

text::BlockReader Log::new_reader(const std::string& encoding) const {
  return is_notebook ? text::BlockReader(text::Encoding(), text::Wrapping::notebook, 0)
                     : text::BlockReader(encoding);
}

std::int64_t seconds_now() {
  return std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
}

std::optional<model::Text> refusal_of_fed(std::string_view head) {
  const input::Format format = input::format_of(head);
  if (format == input::Format::plain) return std::nullopt;
  return model::say(
      "{} data is not unpacked where it is fed in chunks; give it as a path or a stream",
      "分块传入的 {} 数据不会被解压；请以路径或流的形式提供", name_of(format));
}

std::optional<std::variant<ChosenFile, model::Problem>> FileQueue::next() {
  while (walker_ || !paths_.empty()) {
    if (!walker_) {
      typed_bytes_ = paths_.front().size();
      walker_.emplace(paths_.front(),
                      [selection = selection_, typed = typed_bytes_](std::string_view path) {
                        return selection->excludes(path, typed);
                      });
      paths_ = paths_.subspan(1);
    }
    if (auto found = walker_->next()) {
      if (auto* file = std::get_if<input::File>(&*found)) {
        return ChosenFile{std::move(*file), typed_bytes_};
      }
      return std::get<model::Problem>(std::move(*found));
    }
    walker_.reset();
  }
  return std::nullopt;
}

void measure(const std::vector<std::string>& paths, const input::Selection& selection,
             Watch& watch) {
  if (!watch.has_listener()) return;
  std::uint64_t total = 0;
  FileQueue queue(paths, selection);
  while (const auto found = queue.next()) {
    if (const auto* chosen = std::get_if<ChosenFile>(&*found)) total += chosen->file.size;
    watch.check();
  }
  watch.add_to_total(total);
}

std::size_t LogSource::Watched::read(std::span<char> into) {
  watch_->check();
  if (source_ == nullptr) source_ = &file_.emplace(path_, [this] { watch_->check(); });
  const std::size_t count = source_->read(into);
  watch_->add_read(count);
  return count;
}

LogSource::LogSource(const ChosenFile& chosen, const input::Selection& selection, Watch& watch,
                     input::ByteSource* bytes)
    : bytes_(chosen.file.path, bytes, watch),
      unpacker_(chosen.file.path, chosen.file.modified_s, bytes_, selection, chosen.typed_bytes),
      watch_(&watch),
      is_named_(chosen.file.is_named),
      is_stream_(!chosen.file.is_regular) {}

LogSource::LogSource(const std::string& name, input::ByteSource& stream,
                     const input::Selection& selection, Watch& watch)
    : bytes_({}, &stream, watch),
      unpacker_(name, seconds_now(), bytes_, selection, name.size()),
      watch_(&watch),
      is_named_(true),
      is_stream_(true) {}

void LogSource::read_ahead() {
  std::array<char, head_bytes> bytes{};
  const std::string_view raw(bytes.data(), unpacker_.read(bytes));
  ahead_.clear();
  ahead_given_ = 0;
  if (!notebook_) {
    ahead_ = raw;
  } else if (raw.empty()) {
    notebook_->finish(ahead_);
    notebook_.reset();
  } else {
    notebook_->feed(raw, ahead_);
  }
}

std::shared_ptr<const Log> LogSource::next() {
  notebook_.reset();
  std::optional<input::Entry> entry = unpacker_.next();
  if (!entry) return nullptr;
  read_ahead();
  if (text::is_notebook(entry->name, ahead_)) {
    notebook_.emplace().feed(std::exchange(ahead_, {}), ahead_);
  }
  const bool is_live = is_stream_ && !entry->is_member;
  return std::make_shared<const Log>(
      Log{std::move(entry->name), is_live ? std::nullopt : std::optional(entry->modified_s),
          is_named_ && !entry->is_member, entry->is_binary, notebook_.has_value()});
}

std::size_t LogSource::read(std::span<char> into) {
  watch_->check();  // A few bytes on disk may unpack to very many.
  while (notebook_ && ahead_given_ == ahead_.size()) read_ahead();
  if (ahead_given_ == ahead_.size()) return unpacker_.read(into);
  const std::size_t count = ahead_.copy(into.data(), into.size(), ahead_given_);
  ahead_given_ += count;
  return count;
}

void visit_logs(LogSource& source, const LogVisitor& visitor) {
  const auto chunk = std::make_unique_for_overwrite<Chunk>();
  for (bool has_more = true; has_more;) {
    const std::shared_ptr<const Log> log = source.next();
    has_more = log != nullptr;
    for (model::Problem& problem : source.take_problems()) visitor.on_problem(std::move(problem));
    if (!has_more || !visitor.on_log(log)) continue;
    while (const std::size_t count = source.read(chunk->bytes)) {
      visitor.on_bytes({chunk->bytes.data(), count});
    }
  }
}

void visit_logs(const std::vector<std::string>& paths, const input::Selection& selection,
                Watch& watch, const LogVisitor& visitor) {
  measure(paths, selection, watch);
  FileQueue queue(paths, selection);
  while (auto found = queue.next()) {
    if (const auto* chosen = std::get_if<ChosenFile>(&*found)) {
      LogSource source(*chosen, selection, watch);
      visit_logs(source, visitor);
    } else {
      visitor.on_problem(std::get<model::Problem>(std::move(*found)));
    }
  }
}

}  // namespace errkb::engine
