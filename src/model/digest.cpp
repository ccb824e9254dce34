#include "model/digest.hpp"

#include <fmt/core.h>
#include <xxhash.h>

namespace errkb::model {
namespace {

std::string in_hex(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string digest(std::string_view bytes) {
  return in_hex(XXH3_128bits(bytes.data(), bytes.size()));
}

Digester::Digester() : state_(XXH3_createState(), XXH3_freeState) {
  if (!state_) throw std::bad_alloc();
  XXH3_128bits_reset(state_.get());
}

void Digester::add(std::string_view bytes) {
  XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
}

std::string Digester::digest() const { return in_hex(XXH3_128bits_digest(state_.get())); }

}  // namespace errkb::model
