// The store's format: whose file this is, which version it has, and how to bring it up to date.
#pragma once

#include "store/sqlite.hpp"

namespace errkb::store {

/// Throws model::Error for anything but an empty file or a store that this release can read.
/// Goes by the header alone, so it is safe on another program's database.
void require_ours(const Connection& file);

/// Applies the migrations that the database lacks. On a file, call it within a write's transaction.
void migrate(const Connection& connection);

}  // namespace errkb::store
