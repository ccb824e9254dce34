// The parts that frame any result in HTML: headings, folds, and notices of what went wrong.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/json.hpp"
#include "render/html.hpp"
#include "render/phrases.hpp"

namespace errkb::render {

/// A brief view shows the cause and the first fixes, and folds the rest away.
enum class Extent : std::uint8_t { full, brief };

/// Headings by role alone, since a notebook would put an <h3> into its table of contents.
Html title(const Html& text);
Html subhead(const Html& text);

/// Each of these is nothing where there is no content.
Html part(std::string_view css_class, const std::string& heading, const Html& content);
Html list_part(const TitledList& list);
Html fold(const Html& label, const Html& content);
Html labelled(std::string_view css_class, const Labelled& remark);

/// That the scan was interrupted, and its problems and warnings.
Html notices(const model::Json& report, Wording say);

}  // namespace errkb::render
