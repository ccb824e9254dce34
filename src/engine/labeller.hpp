// Names the best record for each of many messages, as a lookup of each would, without the advice.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "engine/explain.hpp"
#include "engine/watch.hpp"

namespace errkb::engine {

/// Messages that lie end to end.
struct Messages {
  std::string_view bytes;
  std::span<const std::uint64_t> offsets;  ///< In order, and one more than there are messages.

  [[nodiscard]] std::string_view operator[](std::size_t index) const {
    return bytes.substr(offsets[index], offsets[index + 1] - offsets[index]);
  }
};

struct LabellingOptions {
  model::Severity least_severity;
  Circumstances circumstances;
  std::string encoding;
  unsigned threads;  ///< 0 for as many as there are cores.
  Watch::Listener on_progress;
};

constexpr std::int32_t no_label = -1;

/// Sets each label to an index into the report's matches, or `no_label`. Throws Stop when asked to.
model::Report label(const CompiledKnowledge& compiled, const Messages& messages,
                    std::span<std::int32_t> labels, const LabellingOptions& options);

}  // namespace errkb::engine
