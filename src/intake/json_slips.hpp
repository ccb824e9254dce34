// Says in a person's words why JSON that was typed, pasted or saved on Windows does not parse.
#pragma once

#include <optional>
#include <string_view>

#include "model/error.hpp"

namespace errkb::intake {

/// `at` is the byte at which the parser gave up. Nothing where its own words are as good.
std::optional<model::Text> slip_at(std::string_view json, std::size_t at);

}  // namespace errkb::intake
