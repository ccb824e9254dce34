// zstd, xz, bzip2 and lz4, through libarchive.
#pragma once

#include <memory>

#include "input/budget.hpp"
#include "input/container.hpp"

namespace errkb::input {

std::unique_ptr<Container> open_compressed(Format format, ByteSource& source, Budget& budget);

}  // namespace errkb::input
