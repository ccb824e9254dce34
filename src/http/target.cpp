#include "http/target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "http/refusal.hpp"

namespace errkb::http {
namespace {

std::optional<unsigned> whole_number(std::string_view text, int base) {
  unsigned value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::string decoded(std::string_view text, char for_plus) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool may_be_escape = text[at] == '%' && at + 2 < text.size();
    const auto byte = may_be_escape ? whole_number(text.substr(at + 1, 2), 16) : std::nullopt;
    if (!byte) {
      plain += text[at] == '+' ? for_plus : text[at];
      continue;
    }
    // A NUL would cut the text short on its way through the C API.
    plain += *byte == 0 ? std::string("\uFFFD") : std::string(1, static_cast<char>(*byte));
    at += 2;
  }
  return plain;
}

/// In thousandths, from what follows a language in Accept-Language, such as "q=0.8".
unsigned weight_of(std::string_view parameter) {
  if (!parameter.starts_with("q=0")) return 1000;
  std::string digits(parameter.substr(std::min<std::size_t>(4, parameter.size())));
  digits.resize(3, '0');
  return whole_number(digits, 10).value_or(0);
}

}  // namespace

Target::Target(std::string_view text) {
  const std::size_t mark = std::min(text.find('?'), text.size());
  path_ = decoded(text.substr(0, mark), '+');
  for (const std::string_view pair : split(text.substr(std::min(mark + 1, text.size())), '&')) {
    if (pair.empty()) continue;
    const std::size_t sign = std::min(pair.find('='), pair.size());
    parameters_.emplace_back(decoded(pair.substr(0, sign), ' '),
                             decoded(pair.substr(std::min(sign + 1, pair.size())), ' '));
  }
}

void Target::allow_only(std::initializer_list<std::string_view> names) const {
  for (const auto& [name, value] : parameters_) {
    if (std::ranges::find(names, name) != names.end()) continue;
    throw Refusal::unknown_parameter(name, fmt::format("{}", fmt::join(names, ", ")));
  }
}

std::vector<std::string> Target::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [key, value] : parameters_) {
    if (key == name) values.push_back(value);
  }
  return values;
}

std::optional<std::string> Target::single(std::string_view name) const {
  const std::vector<std::string> values = all(name);
  if (values.size() > 1) throw Refusal::repeated_parameter(name);
  return values.empty() ? std::nullopt : std::optional(values.front());
}

std::string Target::choice(std::string_view name,
                           std::initializer_list<std::string_view> choices) const {
  const std::optional<std::string> value = single(name);
  if (value && std::ranges::find(choices, *value) == choices.end()) {
    throw Refusal::bad_value(name, fmt::format("{}", fmt::join(choices, "|")));
  }
  return value.value_or("");
}

unsigned Target::count(std::string_view name, unsigned most) const {
  const std::optional<std::string> text = single(name);
  if (!text) return 0;
  const unsigned value = whole_number(*text, 10).value_or(0);
  if (value == 0 || value > most) throw Refusal::bad_value(name, fmt::format("1…{}", most));
  return value;
}

std::string language_of(const Head& head, const std::string& fallback) {
  const auto is_spoken = [](std::string_view name) { return name == "en" || name == "zh"; };
  for (const std::string& name : Target(head.target).all("lang")) {
    if (is_spoken(name)) return name;
  }
  const std::string accepted = lower_case(head.field("accept-language"));
  std::string_view best = fallback;
  unsigned best_weight = 0;
  for (const std::string_view item : split(accepted, ',')) {
    const std::vector<std::string_view> parts = split(item, ';');
    const std::string_view name = split(trimmed(parts.front()), '-').front();
    const unsigned weight = weight_of(trimmed(parts.back()));
    if (is_spoken(name) && weight > best_weight) {
      best = name;
      best_weight = weight;
    }
  }
  return std::string(best);
}

}  // namespace errkb::http
