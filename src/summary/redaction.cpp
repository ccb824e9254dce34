#include "summary/redaction.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "summary/line_shape.hpp"
#include "summary/secrets.hpp"

namespace errkb::summary {
namespace {

using model::Span;
using Secrets = std::span<const Span>;

/// In order, and apart from one another.
std::vector<Span> secrets_in(std::string_view text) {
  std::vector<Span> found;
  find_named_secrets(text, found);
  find_formed_secrets(text, found);
  find_flag_secrets(text, found);
  std::ranges::sort(found, {}, &Span::begin);
  std::vector<Span> secrets;
  for (const Span& span : found) {
    if (!secrets.empty() && span.begin <= secrets.back().end) {
      secrets.back().end = std::max(secrets.back().end, span.end);
    } else {
      secrets.push_back(span);
    }
  }
  return secrets;
}

Secrets overlapping(Secrets secrets, Span part) {
  const auto first = std::ranges::upper_bound(secrets, part.begin, {}, &Span::end);
  return {first, std::ranges::lower_bound(first, secrets.end(), part.end, {}, &Span::begin)};
}

std::string masked(std::string_view text, Span part, Secrets secrets,
                   std::string_view mark = redaction_mark) {
  std::string result;
  std::size_t at = part.begin;
  for (const Span& secret : overlapping(secrets, part)) {
    if (secret.begin > at) result += text.substr(at, secret.begin - at);
    result += mark;
    at = secret.end;
  }
  if (at < part.end) result += text.substr(at, part.end - at);
  return result;
}

/// A capture does not know its place, so each place that holds its text is weighed: one that covers
/// a whole secret decides, and one that cuts a secret does unless the text is also in plain view.
std::string masked_capture(const model::Hit& hit, const std::string& value, Secrets secrets) {
  const std::string_view text = hit.text;
  if (value.empty()) return value;
  for (const Span range : {hit.span, Span{0, text.size()}}) {
    const std::string_view searched = text.substr(0, range.end);
    std::optional<Span> cutting;
    bool is_in_view = false;
    for (std::size_t at = searched.find(value, range.begin); at != std::string_view::npos;
         at = searched.find(value, at + value.size())) {
      const Span place{at, at + value.size()};
      const Secrets touched = overlapping(secrets, place);
      if (touched.empty()) {
        is_in_view = true;
      } else if (touched.front().begin >= place.begin && touched.front().end <= place.end) {
        return masked(text, place, secrets);
      } else {
        cutting = place;
      }
    }
    if (is_in_view) return value;
    if (cutting) return masked(text, *cutting, secrets);
  }
  return redacted(value);
}

}  // namespace

std::string redacted(std::string_view text) {
  return masked(text, {0, text.size()}, secrets_in(text));
}

std::string redacted_shape(std::string_view shape, std::string_view line) {
  const std::vector<Span> secrets = secrets_in(line);
  if (secrets.empty()) return redacted(shape);
  std::string anew;
  append_shape(masked(line, {0, line.size()}, secrets, "0"), anew);  // A number becomes a variable.
  return redacted(anew);
}

void redact(model::Hit& hit) {
  const std::vector<Span> secrets = secrets_in(hit.text);
  if (secrets.empty()) return;
  for (auto& [name, value] : hit.captures) value = masked_capture(hit, value, secrets);
  // A span that starts or ends inside a secret takes in all of its mark.
  const Secrets touched = overlapping(secrets, hit.span);
  const std::size_t begin =
      touched.empty() ? hit.span.begin : std::min(hit.span.begin, touched.front().begin);
  hit.span = {masked(hit.text, {0, begin}, secrets).size(),
              masked(hit.text, {0, hit.span.end}, secrets).size()};
  hit.text = masked(hit.text, {0, hit.text.size()}, secrets);
}

}  // namespace errkb::summary
