#include "render/wording.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace errkb::render {

std::uint64_t count_member(const model::Json& object, const std::string& key) {
  const model::Json& value = model::member(object, key);
  return value.is_number() ? value.get<std::uint64_t>() : 0;
}

std::string size_in_words(std::uint64_t bytes) {
  std::string words = fmt::format("{} B", bytes);
  auto size = static_cast<double>(bytes);
  for (const char* unit : {"KiB", "MiB", "GiB", "TiB"}) {
    size /= 1024;
    if (size >= 1) words = fmt::format("{:.1f} {}", size, unit);
  }
  return words;
}

std::string time_in_words(std::string_view time) {
  std::string words(time.substr(0, std::string_view("YYYY-MM-DD hh:mm").size()));
  std::ranges::replace(words, 'T', ' ');
  return words;
}

std::string period_of(const model::Json& object) {
  constexpr std::size_t day_length = std::string_view("YYYY-MM-DD ").size();
  std::string first = time_in_words(model::string_member(object, "first"));
  const std::string last = time_in_words(model::string_member(object, "last"));
  if (first == last || last.size() < day_length) return first;
  const bool is_one_day = first.starts_with(last.substr(0, day_length));
  return first + " – " + last.substr(is_one_day ? day_length : 0);
}

std::string Wording::severity(std::string_view name) const {
  return words::enum_in_words(name == "warning" || name == "info" ? std::string(name) : "error",
                              *this);
}

}  // namespace errkb::render
