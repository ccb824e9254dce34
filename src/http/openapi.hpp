// The OpenAPI document as it is served: in one piece.
#pragma once

#include <string>
#include <string_view>

namespace errkb::http {

/// Brings the schemas that `source` refers to from schema/ into its own components.
std::string with_schemas(std::string_view source);

}  // namespace errkb::http
