#include "evidence/counters.hpp"

#include <algorithm>
#include <charconv>

#include "evidence/fields.hpp"

namespace errkb::evidence {

std::optional<Counter> CounterReader::read(std::string_view line) {
  static const pattern::Pattern heading(
      R"(^# Port (?:extended )?counters: (?P<lid>Lid \d+ port \d+)|ethtool -S (?P<device>[\w.-]+))");
  constexpr std::size_t longest_line = 120;
  if (line.size() > longest_line) return {};
  if (line.starts_with("# Port") || contains(line, "ethtool -S")) {
    const Fields fields(heading, line);
    if (fields) port_ = fields.text("lid") + fields.text("device");
    return {};
  }
  if (line.empty() || !model::is_digit(line.back())) return {};
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos) return {};
  const std::string_view name = model::trimmed(line.substr(0, colon));
  const std::string_view digits = model::trimmed(line.substr(colon + 1), " \t.");
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc() || end != digits.end() || name.empty() ||
      !std::ranges::all_of(name, [](char byte) { return model::is_word(byte); })) {
    return {};
  }
  return Counter{port_, std::string(name), value};
}

}  // namespace errkb::evidence
