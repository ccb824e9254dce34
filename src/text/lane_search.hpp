// Finds a byte of some kind, sixteen at a time. Inline, since most searches end within a few bytes.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace errkb::text::lanes {

/// The compiler's own vectors: SSE2 or NEON. Signed, so bytes beyond ASCII are negative.
using Bytes = signed char __attribute__((vector_size(16)));
constexpr std::size_t width = sizeof(Bytes);

inline Bytes load(std::string_view bytes, std::size_t at) {
  Bytes loaded;
  std::memcpy(&loaded, bytes.data() + at, width);
  return loaded;
}

/// Zeros stand in for what lies past the end.
inline Bytes load_padded(std::string_view bytes, std::size_t at) {
  if (at + width <= bytes.size()) return load(bytes, at);
  Bytes loaded{};
  if (at < bytes.size()) std::memcpy(&loaded, bytes.data() + at, bytes.size() - at);
  return loaded;
}

/// The first lane in which a comparison held, else the width.
inline std::size_t first_set(Bytes compared) {
  const auto zeros = [](std::uint64_t half) {
    return static_cast<std::size_t>(std::endian::native == std::endian::little
                                        ? std::countr_zero(half)
                                        : std::countl_zero(half));
  };
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(compared);
  if ((halves[0] | halves[1]) == 0) return width;
  return (halves[0] != 0 ? zeros(halves[0]) : 64 + zeros(halves[1])) / 8;
}

/// The first byte at `from` or later that `compare` picks out of its vector, else the size.
template <class Compare>
std::size_t find(std::string_view bytes, std::size_t from, Compare compare) {
  for (; from + width <= bytes.size(); from += width) {
    if (const std::size_t lane = first_set(compare(load(bytes, from))); lane < width) {
      return from + lane;
    }
  }
  if (from >= bytes.size()) return bytes.size();
  if (bytes.size() < width) {
    return std::min(from + first_set(compare(load_padded(bytes, from))), bytes.size());
  }
  // Reading some bytes again is far cheaper than padding.
  constexpr Bytes places{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const std::size_t last = bytes.size() - width;
  return last +
         first_set(compare(load(bytes, last)) & (places >= static_cast<signed char>(from - last)));
}

}  // namespace errkb::text::lanes
