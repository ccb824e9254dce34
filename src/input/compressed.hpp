// zstd, xz, bzip2 and lz4, each decoded by its own library into the reader's buffer.
#pragma once

#include <memory>
#include <string_view>

#include "input/budget.hpp"
#include "input/container.hpp"

namespace errkb::input {

/// `head` is how `source` starts.
std::unique_ptr<Container> open_compressed(Format format, std::string_view head, ByteSource& source,
                                           Budget& budget);

}  // namespace errkb::input
