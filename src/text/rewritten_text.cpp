#include "text/rewritten_text.hpp"

#include <algorithm>

namespace errkb::text {

void RewrittenText::start(std::string_view raw) {
  raw_ = raw;
  text_.clear();
  rewrites_.clear();
  traced_ = nullptr;
}

model::Span RewrittenText::replace(model::Span raw, std::string_view replacement) {
  const std::size_t copied = rewrites_.empty() ? 0 : rewrites_.back().raw.end;
  if (raw.begin == copied + 1) {
    text_ += raw_[copied];  // The usual case in a wrapped log, and cheaper than a copy.
  } else {
    text_ += raw_.substr(copied, raw.begin - copied);
  }
  const model::Span placed{text_.size(), text_.size() + replacement.size()};
  text_ += replacement;
  rewrites_.push_back({placed, raw});
  return placed;
}

void RewrittenText::end_with(std::size_t count, char terminator) {
  text_.append(count, terminator);
  rewrites_.back().text.end += count;
}

void RewrittenText::finish(std::size_t raw_end) {
  raw_ = raw_.substr(0, raw_end);
  if (!rewrites_.empty()) text_ += raw_.substr(rewrites_.back().raw.end);
}

void RewrittenText::join_segments() {
  if (!text_.empty()) std::replace(text_.begin(), text_.end() - 1, '\r', ' ');
}

const RewrittenText::Rewrite* RewrittenText::rewrite_before(std::size_t text_offset) const {
  const auto after = std::ranges::upper_bound(
      rewrites_, text_offset, {}, [](const Rewrite& rewrite) { return rewrite.text.begin; });
  return after == rewrites_.begin() ? nullptr : &*std::prev(after);
}

const std::vector<Origin>& RewrittenText::origins_of(const Rewrite& rewrite,
                                                     const Retrace& retrace) const {
  if (traced_ == &rewrite) return origins_;
  const std::string_view raw = raw_.substr(rewrite.raw.begin, rewrite.raw.end - rewrite.raw.begin);
  for (auto at = static_cast<std::uint32_t>(own_places_.size()); at < raw.size(); ++at) {
    own_places_.push_back({at, at + 1});
  }
  const TracedView traced = retrace({raw, own_places_.data()});
  origins_.assign(traced.origins, traced.origins + traced.bytes.size());
  traced_ = &rewrite;
  return origins_;
}

model::Span RewrittenText::origin_at(std::size_t text_offset, const Retrace& retrace) const {
  const Rewrite* rewrite = rewrite_before(text_offset);
  if (rewrite == nullptr) return {text_offset, text_offset + 1};
  const auto& [text, raw] = *rewrite;
  if (text_offset >= text.end) {
    const std::size_t at = raw.end + (text_offset - text.end);
    return {at, at + 1};
  }
  const std::vector<Origin>& origins = origins_of(*rewrite, retrace);
  if (text_offset - text.begin >= origins.size()) return {raw.end, raw.end};
  const Origin origin = origins[text_offset - text.begin];
  return {raw.begin + origin.begin, raw.begin + origin.end};
}

model::Span RewrittenText::raw_span(model::Span span, const Retrace& retrace) const {
  const std::size_t begin = origin_at(span.begin, retrace).begin;
  if (span.end == span.begin) return {begin, begin};
  return {begin, std::max(begin, origin_at(span.end - 1, retrace).end)};
}

std::size_t RewrittenText::raw_start(std::size_t text_offset) const {
  const Rewrite* rewrite = rewrite_before(text_offset);
  return rewrite == nullptr ? 0 : rewrite->raw.begin;
}

std::size_t RewrittenText::text_offset(std::size_t raw_offset, const Retrace& retrace) const {
  if (rewrites_.empty()) return raw_offset;
  const std::vector<Origin>& origins = origins_of(rewrites_.front(), retrace);
  return static_cast<std::size_t>(
      std::ranges::lower_bound(origins, raw_offset, {}, &Origin::begin) - origins.begin());
}

}  // namespace errkb::text
