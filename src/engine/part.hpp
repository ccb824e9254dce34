// What the search of one range of a file found, in a form that travels between machines. Its lines
// count from its own start, and a time is unknown until it has shown one.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/logs.hpp"
#include "summary/summary_json.hpp"

namespace errkb::engine {

struct ByteRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// All that later parts need to know of one or more parts in a row.
struct Extent {
  std::string file;
  std::uint64_t file_size = 0;
  ByteRange range;  ///< As it was asked for.
  /// Of the first bytes of a file that is cut, which is one log. Empty where there is no such log.
  std::string head_digest = {};
  bool is_last = false;  ///< It has read all there is, or all that can be. Later parts are void.
  LogPlace length = {};

  [[nodiscard]] bool ends_file() const { return range.end >= file_size; }
};

/// What a search was asked for. Parts that differ in it do not add up.
struct PartSettings {
  model::Severity least_severity = model::Severity::warning;
  bool has_hits = false;
  bool has_unknown = false;
  bool is_redacted = false;
  bool operator==(const PartSettings&) const = default;
};

struct Part {
  Extent extent;
  PartSettings settings;
  summary::SavedSummary found = {};
  std::vector<model::Hit> hits = {};  ///< As they are to be announced, but...
  std::vector<std::string> ids = {};  ///< ...their `record` is an index into these.
};

/// Throws model::Error unless `next` starts a file, or goes on where `so_far` ends.
void require_order(const Extent* so_far, const Extent& next);

/// Takes `next`, which is in order, into `so_far`. Voids it if its lines cannot be numbered.
void join(Extent& so_far, Part& next);

/// The text of a part that is as long as both, and holds nothing. Throws model::Error.
std::string stand_in_for(std::optional<std::string_view> earlier, std::string_view part);

}  // namespace errkb::engine
