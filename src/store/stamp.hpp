// Tells whether a store has changed, without reading it or waiting for its lock.
#pragma once

#include <string>

namespace errkb::store {

/// Take it before the snapshot that it stands for: a write between the two then shows as a change.
class Stamp {
 public:
  explicit Stamp(std::string path);

  [[nodiscard]] bool is_current() const;

 private:
  std::string path_;
  std::string state_;
};

}  // namespace errkb::store
