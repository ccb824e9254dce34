// What a record has to say, as script-free HTML that web/advice.css styles.
// The JSON is that of a match, a record or a summary's signature; absent members are left out.
#pragma once

#include <cstddef>
#include <cstdint>

#include "model/json.hpp"
#include "render/html.hpp"
#include "render/wording.hpp"

namespace errkb::render {

Html severity_badge(const model::Json& record, Wording say);

/// A hit's `text` with its `span` marked, and at most `lead_bytes` of what precedes it.
Html highlighted_line(const model::Json& hit, std::size_t lead_bytes);

/// A hit in full: its place and time, the highlighted line and the captures.
Html quoted_hit(const model::Json& hit, Wording say);

/// A file's path, or what stands for it where the input had none.
Html file_name(const model::Json& object, Wording say);

constexpr std::size_t all_fixes = SIZE_MAX;
constexpr std::size_t fixes_in_brief = 2;

/// The cause, and the first `fixes` workarounds.
Html cause_and_fixes(const model::Json& record, std::size_t fixes, Wording say);

/// The other workarounds, the dead ends, related records and sources.
Html further_advice(const model::Json& record, std::size_t fixes_shown, Wording say);

/// The cause, the fixes, the dead ends, and where they come from.
Html advice_html(const model::Json& record, Wording say);

}  // namespace errkb::render
