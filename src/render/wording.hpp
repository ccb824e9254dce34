// Phrases, numbers and times as a reader of one language sees them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/json.hpp"
#include "model/language.hpp"
#include "words/phrases.hpp"

namespace errkb::render {

using words::grouped;

/// The member `key` where it is a number, else 0.
std::uint64_t count_member(const model::Json& object, const std::string& key);

/// "3.2 MiB"
std::string size_in_words(std::uint64_t bytes);

/// "2025-03-06T17:42:19" as "2025-03-06 17:42".
std::string time_in_words(std::string_view time);

/// An object's `first` and `last`, without repeating the day. Empty where it has no times.
std::string period_of(const model::Json& object);

struct Wording {
  model::Language language;

  template <class... Args>
  std::string operator()(std::string_view en, std::string_view zh, const Args&... args) const {
    return model::say(en, zh, args...).in(language);
  }

  /// For a phrase with one number in it, which ends in a noun that takes "s" in the plural.
  [[nodiscard]] std::string counted(std::uint64_t count, std::string_view en,
                                    std::string_view zh) const {
    return (*this)(std::string(en) + (count == 1 ? "" : "s"), zh, grouped(count));
  }

  [[nodiscard]] std::string severity(std::string_view name) const;
};

}  // namespace errkb::render
