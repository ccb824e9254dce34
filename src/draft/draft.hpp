// Drafts a record from sample lines. Why it happens and what to do is left for a person to write.
#pragma once

#include <string>
#include <string_view>

#include "model/json.hpp"

namespace errkb::draft {

/// Each line of `samples`, raw log bytes, is one sample or one of a summary's templates.
/// An empty `id` is made from the message.
/// Throws model::Error where there is nothing to go by.
model::Json draft_record(std::string_view samples, const std::string& id);

}  // namespace errkb::draft
