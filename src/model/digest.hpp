#pragma once

#include <memory>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace errkb::model {

/// 32 hex digits that name these bytes (XXH3-128), the same on every machine and in every release.
std::string digest(std::string_view bytes);

/// The same, of bytes that come in parts.
class Digester {
 public:
  Digester();
  void add(std::string_view bytes);
  /// Of all so far.
  [[nodiscard]] std::string digest() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

}  // namespace errkb::model
