#include "engine/part_text.hpp"

#include <array>
#include <charconv>
#include <concepts>

#include "model/digest.hpp"

namespace errkb::engine {
namespace {

/// Then the digest of the rest, which is numbers and counted strings, each followed by a space.
constexpr std::string_view opening = "errkb part 1 ";

[[noreturn]] void refuse() {
  throw model::Error(model::Fault::argument,
                     model::say("the part is damaged, or from another version of errkb",
                                "该部分已损坏，或来自其他版本的 errkb"));
}

template <class Value, class Plain>
concept Is = std::same_as<std::remove_const_t<Value>, Plain>;

// Each `fields` lists the members of one type, for writing and reading alike.

void fields(auto& pass, Is<model::LogTime> auto& it) { pass(it.seconds, it.is_year_guessed); }
void fields(auto& pass, Is<summary::Period> auto& it) { pass(it.first, it.last); }
void fields(auto& pass, Is<summary::FileCount> auto& it) { pass(it.file, it.count); }
void fields(auto& pass, Is<summary::Timeline::Bucket> auto& it) { pass(it.first, it.second); }
void fields(auto& pass, Is<model::Captures::value_type> auto& it) { pass(it.first, it.second); }

void fields(auto& pass, Is<model::Hit> auto& it) {
  pass(it.record, it.file, it.line, it.text, it.span.begin, it.span.end, it.byte_offset,
       it.byte_length, it.captures, it.fixed_bytes, it.time);
  if (it.span.begin > it.span.end || it.span.end > it.text.size()) refuse();
}

void fields(auto& pass, Is<model::Problem> auto& it) {
  pass(it.message.en, it.message.zh, it.file, it.line, it.record, it.field);
}

void fields(auto& pass, Is<summary::Totals> auto& it) {
  pass(it.files, it.bytes, it.lines, it.binary_files, it.guessed_years);
}

/// All but the timeline, which its summary must see being filled.
void fields(auto& pass, Is<summary::RecordCount> auto& it) {
  pass(it.count, it.period, it.file_count, it.files, it.samples);
  if (it.samples.empty()) refuse();
}

void fields(auto& pass, Is<summary::ShapeCount> auto& it) {
  pass(it.count, it.period, it.sample.file, it.sample.line, it.sample.time, it.sample.text);
}

void fields(auto& pass, Is<Extent> auto& it) {
  pass(it.file, it.file_size, it.range.begin, it.range.end, it.head_digest, it.is_last,
       it.length.line_feeds, it.length.last_time, it.length.ends_within_line);
}

void fields(auto& pass, Is<PartSettings> auto& it) {
  pass(it.least_severity, it.has_hits, it.has_unknown, it.is_redacted);
}

void fields(auto& pass, Is<Part> auto& it) {
  pass(it.extent, it.settings, it.found.summary, it.found.problems, it.found.warnings,
       it.found.partial, it.ids, it.hits);
}

template <class Value>
concept Number = std::integral<Value> || std::is_enum_v<Value>;

class Writer {
 public:
  void operator()(const auto&... values) { (write(values), ...); }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  template <class Value>
  void write(const Value& value) {
    if constexpr (Number<Value>) {
      std::array<char, 24> digits{};
      char* const end =
          std::to_chars(digits.begin(), digits.end(), static_cast<std::int64_t>(value)).ptr;
      text_.append(digits.data(), end).push_back(' ');
    } else {
      fields(*this, value);
    }
  }

  void write(const std::string& value) {
    write(value.size());
    text_.append(value).push_back(' ');
  }

  void write(const std::optional<bool>& value) { (*this)(value.has_value(), value == true); }

  template <class Item>
  void write(const std::vector<Item>& items) {
    write(items.size());
    for (const Item& item : items) write(item);
  }

  void write(const summary::Summary& summary) {
    (*this)(summary.totals, summary.unit(), summary.records.size());
    for (const auto& [id, record] : summary.records) (*this)(id, record, record.timeline.buckets());
    write(summary.unknown.has_value());
    if (!summary.unknown) return;
    (*this)(summary.unknown->ungrouped(), summary.unknown->counts().size());
    for (const auto& [shape, count] : summary.unknown->counts()) (*this)(shape, count);
  }

  std::string text_;
};

class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text) {
    const std::size_t digest_bytes = model::digest({}).size();
    if (take(opening.size()) != opening) refuse();
    const std::string_view digest = take(digest_bytes);
    if (digest != model::digest(rest_)) refuse();
  }

  void operator()(auto&... values) { (read(values), ...); }

 private:
  std::string_view take(std::size_t count) {
    if (count > rest_.size()) refuse();
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  template <class Value>
  Value next() {
    Value value{};
    read(value);
    return value;
  }

  template <class Value>
  void read(Value& value) {
    if constexpr (Number<Value>) {
      std::int64_t number = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
      if (error != std::errc()) refuse();
      take(static_cast<std::size_t>(end - rest_.data()) + 1);
      value = static_cast<Value>(number);
    } else {
      fields(*this, value);
    }
  }

  void read(std::string& value) {
    value = take(next<std::size_t>());
    take(1);
  }

  void read(std::optional<bool>& value) {
    const bool is_present = next<bool>();
    const bool is_true = next<bool>();
    if (is_present) value = is_true;
  }

  template <class Item>
  void read(std::vector<Item>& items) {
    for (auto left = next<std::size_t>(); left > 0; --left) read(items.emplace_back());
  }

  void read(summary::Summary& summary) {
    read(summary.totals);
    summary.coarsen_to(std::min(next<summary::TimeUnit>(), summary::TimeUnit::year));
    for (auto left = next<std::size_t>(); left > 0; --left) {
      summary::RecordCount& record = summary.records[next<std::string>()];
      read(record);
      for (const auto& [bucket, count] : next<std::vector<summary::Timeline::Bucket>>()) {
        summary.add_to_timeline(record, bucket, count);
      }
    }
    if (!next<bool>()) return;
    summary::ShapeCounts& unknown = summary.unknown.emplace();
    unknown.add_ungrouped(next<std::uint64_t>());
    for (auto left = next<std::size_t>(); left > 0; --left) {
      const auto shape = next<std::string>();
      unknown.add(shape, next<summary::ShapeCount>());
    }
  }

  std::string_view rest_;
};

}  // namespace

std::string to_text(const Part& part) {
  Writer write;
  write(part);
  return std::string(opening) + model::digest(write.text()) + write.text();
}

Part part_from_text(std::string_view text) {
  Reader read(text);
  Part part;
  read(part);
  for (const model::Hit& hit : part.hits) {
    if (hit.record >= part.ids.size()) refuse();
  }
  return part;
}

Part outline_from_text(std::string_view text) {
  Reader read(text);
  Part part;
  read(part.extent, part.settings);
  return part;
}

}  // namespace errkb::engine
