// A diagnosis joins no lines. It tells which logs were wrapped, and then trusts its verdict less.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/paste_readings.hpp"
#include "model/error.hpp"
#include "model/verdict.hpp"
#include "text/wrap_gauge.hpp"

namespace errkb::engine {

/// The warning for a log that shows by its shape, or by a message that matches only when joined,
/// that it was wrapped. `whole_runs` spares a job's logs the trial of the same lines again.
std::optional<model::Problem> wrap_warning(const std::string& file, const text::WrapGauge& gauge,
                                           PasteReader& reader, std::set<std::string>& whole_runs);

void doubt_for_wraps(model::Verdict& verdict, model::Language language);

}  // namespace errkb::engine
