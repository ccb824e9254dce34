// Bounds on JSON from outside. They are checked before parsing, because the JSON library copies and
// writes values recursively, and compares each new key with all the others of its object.
#pragma once

#include <limits>
#include <optional>
#include <string_view>

#include "model/language.hpp"

namespace errkb::model {

struct JsonLimits {
  static constexpr std::size_t depth = 64;
  std::size_t keys = std::numeric_limits<std::size_t>::max();  ///< Of one object.
  std::size_t values = std::numeric_limits<std::size_t>::max();
};

/// The first limit that the text is past, in words. The text need not be valid JSON.
std::optional<Text> excess_of_json(std::string_view text, const JsonLimits& limits = {});

}  // namespace errkb::model
