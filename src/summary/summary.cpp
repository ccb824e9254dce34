#include "summary/summary.hpp"

#include <algorithm>
#include <tuple>

#include "summary/redaction.hpp"

namespace errkb::summary {
namespace {

template <class Item, class Precedes>
void keep_first(std::vector<Item>& items, std::size_t most, const Item& item, Precedes precedes) {
  if (items.size() == most && !precedes(item, items.back())) return;
  items.insert(std::ranges::upper_bound(items, item, precedes), item);
  if (items.size() > most) items.pop_back();
}

}  // namespace

void RecordCount::add_file(const FileCount& file) {
  keep_first(files, most_files, file, [](const FileCount& left, const FileCount& right) {
    return std::tie(right.count, left.file) < std::tie(left.count, right.file);
  });
}

void RecordCount::add_sample(const model::Hit& hit) {
  keep_first(samples, most_samples, hit, [](const model::Hit& left, const model::Hit& right) {
    return std::tie(left.file, left.line) < std::tie(right.file, right.line);
  });
}

void Summary::count(RecordCount& record, model::LogTime time) {
  ++record.count;
  if (!time.is_known()) return;
  record.period.add(time);
  totals.guessed_years += time.is_year_guessed ? 1 : 0;
  add_to_timeline(record, time.seconds, 1);
}

void Summary::add_to_timeline(RecordCount& record, std::int64_t seconds, std::uint64_t count) {
  const std::int64_t bucket = bucket_of(seconds, unit_);
  if (!record.timeline.add(bucket, count)) return;
  buckets_.insert(buckets_.end(), bucket);
  while (buckets_.size() > most_buckets && unit_ != TimeUnit::year) {
    coarsen_to(static_cast<TimeUnit>(static_cast<int>(unit_) + 1));
  }
}

void Summary::coarsen_to(TimeUnit unit) {
  if (unit <= unit_) return;
  unit_ = unit;
  buckets_.clear();
  for (auto& [id, record] : records) {
    record.timeline = record.timeline.coarsened(unit);
    for (const auto& [bucket, count] : record.timeline.buckets()) buckets_.insert(bucket);
  }
}

void Summary::add(const Summary& other) {
  totals = {totals.files + other.totals.files, totals.bytes + other.totals.bytes,
            totals.lines + other.totals.lines, totals.binary_files + other.totals.binary_files,
            totals.guessed_years + other.totals.guessed_years};
  is_redacted = is_redacted || other.is_redacted;
  coarsen_to(other.unit_);
  for (const auto& [id, theirs] : other.records) {
    RecordCount& ours = records[id];
    ours.count += theirs.count;
    ours.period.add(theirs.period);
    ours.file_count += theirs.file_count;
    ours.signature = theirs.signature;
    ours.severity = theirs.severity;
    for (const FileCount& file : theirs.files) ours.add_file(file);
    for (const model::Hit& sample : theirs.samples) ours.add_sample(sample);
    for (const auto& [bucket, count] : theirs.timeline.buckets()) {
      add_to_timeline(ours, bucket, count);
    }
  }
  // Templates from only some of the logs would pass for those of all.
  if (!other.unknown) unknown.reset();
  if (unknown && other.unknown) unknown->add(*other.unknown);
}

void Summary::shift(std::uint64_t lines, model::LogTime time) {
  if (unknown) unknown->shift(lines, time);
  for (auto& [id, record] : records) {
    for (model::Hit& sample : record.samples) {
      sample.line += lines;
      sample.time = sample.time.or_else(time);
    }
    std::uint64_t untimed = record.count;
    for (const auto& [bucket, count] : record.timeline.buckets()) untimed -= count;
    if (untimed == 0 || !time.is_known()) continue;
    record.period.add(time);
    totals.guessed_years += time.is_year_guessed ? untimed : 0;
    add_to_timeline(record, time.seconds, untimed);
  }
}

void Summary::redact() {
  is_redacted = true;
  for (auto& [id, record] : records) {
    for (model::Hit& sample : record.samples) summary::redact(sample);
  }
  if (unknown) unknown = unknown->redacted();
}

}  // namespace errkb::summary
