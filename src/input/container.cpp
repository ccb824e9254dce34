#include "input/container.hpp"

#include <utility>

namespace errkb::input {

void Container::throw_if_damaged() const {
  if (damage_) throw Damage(*damage_);
}

void Container::note_damage(model::Text cause, Damage::Extent extent, bool is_checksum) {
  damage_ = {std::move(cause), this, extent, is_checksum};
}

void Container::fail(model::Text cause) {
  throw Damage(damage_.emplace(Damage{std::move(cause), this}));
}

model::Text Container::truncated_at(std::uint64_t byte_offset) const {
  return model::say("the {} data is truncated at byte {}", "{} 数据在第 {} 字节处被截断",
                    name_of(format_), byte_offset);
}

model::Text Container::corrupt_near(std::uint64_t byte_offset, const model::Text& why) const {
  return model::say("the {} data is damaged near byte {} ({})", "{} 数据在第 {} 字节附近损坏（{}）",
                    name_of(format_), byte_offset, why);
}

model::Text Container::garbage_at(std::uint64_t byte_offset) const {
  return model::say("what follows the {} data, from byte {}, is something else and was not read",
                    "{} 数据之后（从第 {} 字节起）还有其他内容，未读取", name_of(format_),
                    byte_offset);
}

}  // namespace errkb::input
