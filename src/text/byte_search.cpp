#include "text/byte_search.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "text/wide_search.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace errkb::text {
namespace {

// The compiler's own vectors: SSE2 or NEON, with no run-time dispatch.
using Lanes = signed char __attribute__((vector_size(16)));
using Counters = unsigned char __attribute__((vector_size(16)));
constexpr std::size_t lane_count = sizeof(Lanes);
constexpr std::size_t stride = 4 * lane_count;

Lanes load(std::string_view bytes, std::size_t at) {
  Lanes lanes;
  std::memcpy(&lanes, bytes.data() + at, lane_count);
  return lanes;
}

/// A bit for each lane that a comparison has set.
unsigned bits_of(Lanes lanes) {
#ifdef __SSE2__
  return static_cast<unsigned>(_mm_movemask_epi8(std::bit_cast<__m128i>(lanes)));
#else
  unsigned bits = 0;
  for (unsigned lane = 0; lane < lane_count; ++lane) bits |= (lanes[lane] != 0 ? 1U : 0U) << lane;
  return bits;
#endif
}

bool any(Lanes lanes) {
#ifdef __SSE2__
  return bits_of(lanes) != 0;
#else
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2> >(lanes);
  return (halves[0] | halves[1]) != 0;
#endif
}

std::size_t first_of(Lanes lanes) {
  return static_cast<std::size_t>(std::countr_zero(bits_of(lanes)));
}
std::size_t last_of(Lanes lanes) { return std::bit_width(bits_of(lanes)) - 1; }

Lanes special(Lanes lanes) { return (lanes < 1) | (lanes == 0x1b); }
Lanes terminators(Lanes lanes) { return (lanes == '\n') | (lanes == '\r'); }
bool is_terminator(char byte) { return byte == '\n' || byte == '\r'; }

}  // namespace

std::size_t count_line_feeds(std::string_view bytes) {
  constexpr std::size_t strides_before_overflow = 63;
  std::size_t count = 0;
  std::size_t at = wide::count_line_feeds(bytes, count);
  while (at + stride <= bytes.size()) {
    Counters counters{};
    const std::size_t last =
        std::min(bytes.size() - stride, at + ((strides_before_overflow - 1) * stride));
    for (; at <= last; at += stride) {
      const auto feeds = [&](std::size_t part) {
        return load(bytes, at + (part * lane_count)) == '\n';
      };
      counters -= std::bit_cast<Counters>((feeds(0) + feeds(1)) + (feeds(2) + feeds(3)));
    }
    for (std::size_t lane = 0; lane < lane_count; ++lane) count += counters[lane];
  }
  return count + static_cast<std::size_t>(std::ranges::count(bytes.substr(at), '\n'));
}

std::size_t find_special_byte(std::string_view bytes, std::size_t from) {
  for (; from + stride <= bytes.size(); from += stride) {
    const auto found = [&](std::size_t part) {
      return special(load(bytes, from + (part * lane_count)));
    };
    if (any((found(0) | found(1)) | (found(2) | found(3)))) break;
  }
  while (from < bytes.size() && static_cast<signed char>(bytes[from]) > 0 && bytes[from] != 0x1b) {
    ++from;
  }
  return from;
}

std::size_t find_last_clock(std::string_view bytes) {
  constexpr std::size_t gap = 3;
  std::size_t end = bytes.size() - std::min(bytes.size(), gap);
  for (; end >= lane_count; end -= lane_count) {
    const Lanes found =
        (load(bytes, end - lane_count) == ':') & (load(bytes, end - lane_count + gap) == ':');
    if (any(found)) return end - lane_count + last_of(found);
  }
  while (end-- > 0) {
    if (bytes[end] == ':' && bytes[end + gap] == ':') return end;
  }
  return std::string_view::npos;
}

std::size_t segment_begin(std::string_view bytes, std::size_t position) {
  for (; position >= lane_count; position -= lane_count) {
    const Lanes found = terminators(load(bytes, position - lane_count));
    if (any(found)) return position - lane_count + last_of(found) + 1;
  }
  while (position > 0 && !is_terminator(bytes[position - 1])) --position;
  return position;
}

std::size_t segment_end(std::string_view bytes, std::size_t position) {
  for (; position + lane_count <= bytes.size(); position += lane_count) {
    const Lanes found = terminators(load(bytes, position));
    if (any(found)) return position + first_of(found);
  }
  while (position < bytes.size() && !is_terminator(bytes[position])) ++position;
  return position;
}

void FoldedLine::assign(std::string_view line) {
  size_ = line.size();
  if (padded_.size() < size_ + lane_count) padded_.resize(size_ + lane_count);
  line.copy(padded_.data(), size_);
  for (std::size_t at = 0; at < size_; at += lane_count) {
    const Lanes lanes = load(padded_, at);
    const Lanes folded = lanes | ((lanes >= 'A') & (lanes <= 'Z') & 0x20);
    std::memcpy(padded_.data() + at, &folded, lane_count);
  }
}

bool FoldedLine::contains(std::string_view word) const {
  const auto first = static_cast<signed char>(word.front());
  const auto last = static_cast<signed char>(word.back());
  for (std::size_t at = 0; at + word.size() <= size_; at += lane_count) {
    const Lanes ends_agree =
        (load(padded_, at) == first) & (load(padded_, at + word.size() - 1) == last);
    if (!any(ends_agree)) continue;
    for (unsigned bits = bits_of(ends_agree); bits != 0; bits &= bits - 1) {
      const std::size_t start = at + static_cast<std::size_t>(std::countr_zero(bits));
      if (start < size_ && text().substr(start).starts_with(word)) return true;
    }
  }
  return false;
}

}  // namespace errkb::text
