// Keeps what is slow to derive from records on disk, named by what it was derived from. The cache
// is disposable: any trouble with it only means deriving again.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "model/error.hpp"

namespace errkb::engine {

/// `origin` is everything, besides errkb's own code, that the bytes depend on. An empty `folder`
/// means no cache. A damaged file, or one that cannot be written, is described in `trouble`.
std::string cached(const std::string& folder, std::string_view origin,
                   const std::function<std::string()>& derive,
                   std::optional<model::Problem>* trouble = nullptr);

}  // namespace errkb::engine
