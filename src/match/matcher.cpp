#include "match/matcher.hpp"

#include <unordered_set>

#include "pattern/wording.hpp"

namespace errkb::match {
namespace {

const std::vector<std::string>& texts_of(const model::Outline& record, Source source) {
  return source == Source::patterns ? record.patterns : record.wordings;
}

std::optional<std::string> pattern_source(const model::Outline& record, const std::string& text,
                                          Source source) {
  return source == Source::patterns ? text : pattern::pattern_for_wording(record, text);
}

}  // namespace

FilterDatabase compile_filters(const std::vector<model::Outline>& records, Source source, Cpu cpu) {
  std::vector<NumberedPattern> patterns;
  unsigned number = 0;
  for (const model::Outline& record : records) {
    for (const std::string& text : texts_of(record, source)) {
      if (auto found = pattern_source(record, text, source)) {
        const bool is_context =
            source == Source::patterns && record.severity == model::Severity::info;
        patterns.push_back({number, std::move(*found), is_context});
      }
      ++number;
    }
  }
  return FilterDatabase::compile(patterns, cpu);
}

std::string filter_origin(const std::vector<model::Outline>& records, Source source) {
  std::string origin =
      filter_build_tag() + (source == Source::patterns ? " patterns " : " wordings ");
  const auto add = [&](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      origin.append(std::to_string(text.size())).append(":").append(text);
    }
    origin += ';';
  };
  for (const model::Outline& record : records) {
    add(record.patterns);
    origin += name_of(record.severity);
    if (source == Source::patterns) continue;
    add(record.wordings);
    add({record.error_code});
  }
  return origin;
}

const pattern::Pattern* Matcher::Entry::pattern() const {
  std::call_once(parsed_, [this] {
    if (const auto found = pattern_source(*outline_, *text_, source_)) {
      pattern_ = std::make_unique<const pattern::Pattern>(*found);
    }
  });
  return pattern_.get();
}

Matcher::Matcher(std::vector<Layer> layers) {
  for (Layer& layer : layers) {
    const std::size_t first_record = records_.size();
    std::ranges::move(layer.records, std::back_inserter(records_));
    add_entries(first_record, std::move(layer.patterns), Source::patterns);
    add_entries(first_record, std::move(layer.wordings), Source::wordings);
  }
  hidden_.resize(records_.size());
  std::unordered_set<std::string_view> later_ids;
  for (std::size_t index = records_.size(); index-- > 0;) {
    hidden_[index] = !later_ids.insert(records_[index].id).second;
  }
}

void Matcher::add_entries(std::size_t first_record, FilterDatabase database, Source source) {
  filters_.push_back({std::move(database), source, static_cast<std::uint32_t>(entries_.size())});
  for (std::size_t index = first_record; index < records_.size(); ++index) {
    for (const std::string& text : texts_of(records_[index], source)) {
      entries_.emplace_back(static_cast<std::uint32_t>(index), records_[index], text, source);
    }
  }
}

}  // namespace errkb::match
