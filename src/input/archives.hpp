// tar and zip, read front to back through libarchive. Only regular files are given as members.
#pragma once

#include <memory>

#include "input/budget.hpp"
#include "input/container.hpp"

namespace errkb::input {

std::unique_ptr<Container> open_tar(ByteSource& source, Budget& budget);
std::unique_ptr<Container> open_zip(ByteSource& source, Budget& budget);

}  // namespace errkb::input
