// Notices values that have changed behind errkb's back, as by a flipped bit.
#pragma once

#include "store/sqlite.hpp"

namespace errkb::store {

/// Notes what every table now holds. Call it last in a write's transaction.
void seal_tables(const Connection& connection);

/// Throws model::Error where a table no longer holds that. Works on any format, so call it before
/// migrating.
void require_seals_intact(const Connection& connection);

}  // namespace errkb::store
