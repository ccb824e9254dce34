// What cuts a stream short. It is thrown through the containers inside the one at fault, so that
// none of them reports it again, and never leaves this layer.
#pragma once

#include <cstdint>

#include "model/language.hpp"

namespace errkb::input {

class Container;

struct Damage {
  enum class Extent : bool { container, member };

  model::Text cause;
  /// Null if the whole file is given up.
  const Container* origin = nullptr;
  Extent extent = Extent::container;
  /// A checksum fails last, when what is inside may have shown the same fault already.
  bool is_checksum = false;
};

}  // namespace errkb::input
