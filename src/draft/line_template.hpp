// A log line as fixed words and the values between them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace errkb::draft {

struct Piece {
  std::string text;          ///< The fixed text, or for a value its pattern.
  std::string_view capture;  ///< For a value, what to call it; else empty.
  bool operator==(const Piece&) const = default;
};

using Template = std::vector<Piece>;

/// The line without the time, host, rank and level that a logger put before the message.
std::string_view message_of(std::string_view line);

/// Whether the line is a summary's template, with `<*>` for its values.
bool is_template(std::string_view line);

/// `<*>` and `[redacted]` are values too.
Template template_of(std::string_view message);

/// One template for both, where they share most of their words.
std::optional<Template> merge(const Template& left, const Template& right);

std::string pattern_of(const Template& pieces);

}  // namespace errkb::draft
