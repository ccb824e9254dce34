#include "evidence/envelope.hpp"

#include <initializer_list>

namespace errkb::evidence {
namespace {

/// The first of these keys' values, without quotes. A key within a string has an escaped quote.
std::string_view value_of(std::string_view json, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    const std::size_t at = json.find(key);
    if (at == std::string_view::npos) continue;
    const std::string_view rest = json.substr(at + key.size());
    const std::size_t begin = std::min(rest.find_first_not_of(": \""), rest.size());
    if (!contains(rest.substr(0, begin), ":")) continue;
    return rest.substr(begin, rest.find_first_of("\",}", begin) - begin);
  }
  return {};
}

}  // namespace

void Envelope::complete(LinePrefix& prefix) const {
  if (prefix.host.empty()) prefix.host = host;
  if (prefix.rank == none && prefix.logged_rank == none) prefix.logged_rank = rank;
}

Envelope read_envelope(std::string_view time, std::string_view json) {
  Envelope envelope;
  if (const std::optional<FoundStamp> found = find_stamp(time)) envelope.time = found->stamp;
  if (json.empty()) return envelope;
  envelope.host = value_of(json, {R"("hostname")", R"("node")"});
  envelope.rank = leading_number(value_of(json, {R"("global_rank")", R"("rank")", R"("RANK")"}));
  const std::string level =
      model::lower_case(value_of(json, {R"("level")", R"("levelname")", R"("severity")"}));
  envelope.is_error = level == "error" || level == "fatal" || level == "critical";
  return envelope;
}

}  // namespace errkb::evidence
