#include "input/lookahead.hpp"

#include <algorithm>

#include "input/content.hpp"

namespace errkb::input {
namespace {

constexpr std::size_t enough_bytes = 1024;
/// Rotation by copytruncate leaves NULs where the old log was. A longer run is taken for that.
constexpr std::size_t most_zeros_passed = std::size_t{16} << 20U;

bool is_all_zeros(std::string_view bytes) {
  return bytes.find_first_not_of('\0') == std::string_view::npos;
}

}  // namespace

Format Lookahead::sniff() {
  zeros_before_ = filled_bytes_ = given_bytes_ = 0;
  has_ended_ = false;
  damage_.reset();
  try {
    while (!has_ended_ && !has_enough()) {
      if (filled_bytes_ == page_.size()) {
        zeros_before_ += filled_bytes_;
        filled_bytes_ = 0;
      }
      const std::size_t count = source_->read(std::span(page_).subspan(filled_bytes_));
      filled_bytes_ += count;
      has_ended_ = count == 0;
    }
  } catch (const Damage& damage) {
    if (zeros_before_ + filled_bytes_ == 0) throw;
    damage_ = damage;
  }
  return zeros_before_ == 0 ? format_of(head()) : Format::plain;
}

bool Lookahead::has_enough() const {
  if (is_all_zeros(head())) return zeros_before_ >= most_zeros_passed;
  // gzip needs no more, and may be a live log too.
  return filled_bytes_ >= enough_bytes || starts_with_text_line(head()) ||
         format_of(head()) == Format::gzip;
}

std::size_t Lookahead::read(std::span<char> into) {
  if (zeros_before_ > 0) {
    const std::size_t count = std::min(zeros_before_, into.size());
    std::fill_n(into.data(), count, '\0');
    zeros_before_ -= count;
    return count;
  }
  if (given_bytes_ < filled_bytes_) {
    const std::size_t count = head().copy(into.data(), into.size(), given_bytes_);
    given_bytes_ += count;
    return count;
  }
  if (damage_) throw Damage(*damage_);
  // A terminal would wait for a second end of input.
  const std::size_t count = has_ended_ ? 0 : source_->read(into);
  has_ended_ = count == 0;
  return count;
}

}  // namespace errkb::input
