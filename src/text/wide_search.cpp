#include "text/wide_search.hpp"

#ifdef __x86_64__
#include <immintrin.h>

#include <algorithm>
#include <cstring>

namespace errkb::text::wide {
namespace {

using Bytes = signed char __attribute__((vector_size(32)));
using Counters = unsigned char __attribute__((vector_size(32)));
constexpr std::size_t width = sizeof(Bytes);
constexpr std::size_t stride = 2 * width;

[[gnu::target("avx2")]] Bytes load(const char* at) {
  Bytes loaded;
  std::memcpy(&loaded, at, width);
  return loaded;
}

[[gnu::target("avx2")]] std::size_t count_strides(std::string_view bytes, std::size_t& count) {
  constexpr std::size_t bytes_before_overflow = 127 * stride;
  const std::size_t covered = bytes.size() - (bytes.size() % stride);
  for (std::size_t at = 0; at < covered;) {
    Counters counters{};
    for (const std::size_t end = std::min(covered, at + bytes_before_overflow); at < end;
         at += stride) {
      counters -= reinterpret_cast<Counters>((load(&bytes[at]) == '\n') +
                                             (load(&bytes[at + width]) == '\n'));
    }
    const __m256i sums = _mm256_sad_epu8(reinterpret_cast<__m256i>(counters), __m256i{});
    count += static_cast<std::size_t>(sums[0] + sums[1] + sums[2] + sums[3]);
  }
  return covered;
}

[[gnu::target("avx2")]] Bytes notable(const char* at) {
  const Bytes here = load(at);
  const Bytes next = load(at + 1);
  return (here < 1) | (here == 0x1b) | ((here == '{') & (next < '#')) |
         ((here == 't') & (next == 'd'));
}

[[gnu::target("avx2")]] std::size_t skip_strides(std::string_view bytes, std::size_t from) {
  for (; from + stride < bytes.size(); from += stride) {
    const Bytes found = notable(&bytes[from]) | notable(&bytes[from + width]);
    if (_mm256_movemask_epi8(reinterpret_cast<__m256i>(found)) != 0) break;
  }
  return from;
}

}  // namespace

std::size_t count_line_feeds(std::string_view bytes, std::size_t& count) {
  return __builtin_cpu_supports("avx2") ? count_strides(bytes, count) : 0;
}

std::size_t skip_plain(std::string_view bytes, std::size_t from) {
  return __builtin_cpu_supports("avx2") ? skip_strides(bytes, from) : from;
}

}  // namespace errkb::text::wide
#else
namespace errkb::text::wide {

std::size_t count_line_feeds(std::string_view /*bytes*/, std::size_t& /*count*/) { return 0; }
std::size_t skip_plain(std::string_view /*bytes*/, std::size_t from) { return from; }

}  // namespace errkb::text::wide
#endif
