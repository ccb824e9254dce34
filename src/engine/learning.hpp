// Learns from logs which known errors follow which.
#pragma once

#include "engine/knowledge.hpp"
#include "engine/logs.hpp"

namespace errkb::engine {

struct LearningOptions {
  std::string encoding;
  input::Selection selection;
  Watch::Listener on_progress;
  model::Language language;
};

/// Throws Stop, with nothing stored, if the listener asks.
model::Json learn(const KnowledgeBase& base, const std::vector<std::string>& paths,
                  const LearningOptions& options);

/// JSON Lines, from which an import picks the same edges.
std::string export_learned_logs(const Knowledge& knowledge);

}  // namespace errkb::engine
