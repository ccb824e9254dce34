// A stream that holds other streams: an archive, or a compressed file with its one nameless member.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "input/byte_source.hpp"
#include "input/damage.hpp"
#include "input/format.hpp"

namespace errkb::input {

struct Member {
  std::string name = {};  ///< Empty for the content of a compressed file.
  std::int64_t modified_s = 0;
};

/// read() gives the current member, and throws Damage only after all the bytes before it.
/// The damage stays until it is cleared, because a reader that looked ahead may never pass it on.
class Container : public ByteSource {
 public:
  /// Skips the rest of the current member. May be asked again after Damage has been cleared.
  virtual std::optional<Member> next_member() = 0;

  void throw_if_damaged() const;
  void clear_damage() { damage_.reset(); }

 protected:
  explicit Container(Format format) : format_(format) {}

  [[nodiscard]] Format format() const { return format_; }
  [[nodiscard]] bool is_damaged() const { return damage_.has_value(); }
  void note_damage(model::Text cause, Damage::Extent extent = Damage::Extent::container,
                   bool is_checksum = false);
  [[noreturn]] void fail(model::Text cause);

  [[nodiscard]] model::Text truncated_at(std::uint64_t byte_offset) const;
  [[nodiscard]] model::Text corrupt_near(std::uint64_t byte_offset, const model::Text& why) const;
  [[nodiscard]] model::Text garbage_at(std::uint64_t byte_offset) const;

 private:
  Format format_;
  std::optional<Damage> damage_;
};

}  // namespace errkb::input
