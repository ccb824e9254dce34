// The scanner's options in the engine's terms.
#pragma once

#include <errkb.h>

#include "engine/diagnoser.hpp"
#include "engine/learning.hpp"
#include "engine/scanner.hpp"

namespace errkb::capi {

errkb_mode mode_of(const errkb_scanner_options& options);

/// Each refuses what is set and means nothing to it. `on_hit` is left to the caller.
engine::Scanner::Options scanning_options(const errkb_scanner_options& options);
engine::Diagnoser::Options diagnosing_options(const errkb_scanner_options& options);
engine::LearningOptions learning_options(const errkb_scanner_options& options);

}  // namespace errkb::capi
