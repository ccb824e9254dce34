// What has changed since an earlier summary.
#pragma once

#include "model/json.hpp"
#include "summary/summary.hpp"

namespace errkb::summary {

/// {"lines", "new", "gone", "growing"}. Counts are compared as they are, whatever the logs' sizes;
/// "growing" is by half or more. Unknown lines are compared only where both summaries have them.
model::Json changes_since(const Summary& baseline, const Summary& now);

}  // namespace errkb::summary
