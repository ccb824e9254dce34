// gzip through ISA-L, which inflates several times faster than zlib.
#pragma once

#include <memory>

#include "input/budget.hpp"
#include "input/container.hpp"

namespace errkb::input {

std::unique_ptr<Container> open_gzip(ByteSource& source, Budget& budget);

}  // namespace errkb::input
