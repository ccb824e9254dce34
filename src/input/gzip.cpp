#include "input/gzip.hpp"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "input/feed.hpp"

namespace errkb::input {
namespace {

constexpr unsigned has_header_crc = 0x02;
constexpr unsigned has_extra = 0x04;
constexpr unsigned has_name = 0x08;
constexpr unsigned has_comment = 0x10;
constexpr unsigned reserved_flags = 0xe0;
constexpr std::size_t longest_match_bytes = 258;

class Gzip final : public Container {
 public:
  Gzip(ByteSource& source, Budget& budget)
      : Container(Format::gzip), feed_(source, &budget), budget_(&budget) {}

  std::optional<Member> next_member() override {
    return std::exchange(is_opened_, true) ? std::nullopt : std::optional(Member{});
  }

  std::size_t read(std::span<char> into) override {
    into = into.first(std::min<std::size_t>(into.size(), std::numeric_limits<std::int32_t>::max()));
    while (!is_damaged()) {
      if (!is_in_stream_ && !start_stream()) return 0;
      if (const std::size_t count = inflate(into)) {
        budget_->spend_on_output(count);
        return count;
      }
      // Input is asked for only once all output is out, so a pipe or a cut holds nothing back.
      if (is_in_stream_ && !is_damaged()) require_input();
    }
    if (stranded_.empty()) throw_if_damaged();
    const std::size_t count = stranded_.copy(into.data(), into.size());
    stranded_.remove_prefix(count);
    return count;
  }

 private:
  [[nodiscard]] std::uint64_t offset() const { return feed_.pulled_bytes() - input_.size(); }

  bool has_input() {
    if (input_.empty()) input_ = feed_.pull();
    return !input_.empty();
  }

  void require_input() {
    if (!has_input()) fail(truncated_at(offset()));
  }

  unsigned take_byte() {
    require_input();
    const auto byte = static_cast<unsigned char>(input_.front());
    input_.remove_prefix(1);
    return byte;
  }

  void skip(std::size_t count) {
    while (count-- > 0) take_byte();
  }

  void skip_string() {
    while (take_byte() != 0) {
    }
  }

  /// Files that were joined, or written by bgzip, have many streams; tapes pad them with zeros.
  bool start_stream() {
    while (has_input() && input_.front() == '\0') {
      input_.remove_prefix(std::min(input_.find_first_not_of('\0'), input_.size()));
    }
    if (input_.empty()) return false;
    skip_header();
    isal_inflate_init(state_.get());
    state_->crc_flag = ISAL_GZIP_NO_HDR_VER;
    is_in_stream_ = true;
    return true;
  }

  void skip_header() {
    const std::uint64_t start = offset();
    if (take_byte() != 0x1f || take_byte() != 0x8b || take_byte() != 8) fail(garbage_at(start));
    const unsigned flags = take_byte();
    if (flags & reserved_flags) {
      fail(corrupt_near(start, model::say("unknown flags in the header", "头部含有未知的标志位")));
    }
    skip(6);  // The time, the level and the system.
    if (flags & has_extra) {
      const unsigned low = take_byte();
      skip(low + (take_byte() << 8U));
    }
    if (flags & has_name) skip_string();
    if (flags & has_comment) skip_string();
    if (flags & has_header_crc) skip(2);
  }

  std::size_t inflate(std::span<char> into) {
    // ISA-L only reads its input, though it does not say so.
    state_->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(input_.data()));
    state_->avail_in = static_cast<std::uint32_t>(input_.size());
    state_->next_out = reinterpret_cast<std::uint8_t*>(into.data());
    state_->avail_out = static_cast<std::uint32_t>(into.size());
    const int status = isal_inflate(state_.get());
    // On damaged data, it may claim more input to be left than it was given.
    input_.remove_prefix(input_.size() - std::min<std::size_t>(state_->avail_in, input_.size()));
    is_in_stream_ = state_->block_state != ISAL_BLOCK_FINISH;
    if (status == ISAL_INCORRECT_CHECKSUM) {
      note_damage(corrupt_near(offset(), model::say("wrong checksum", "校验和不符")),
                  Damage::Extent::container, true);
    } else if (status < 0) {
      note_damage(corrupt_near(offset(), model::say("it cannot be decoded", "无法解码")));
      stranded_ = {
          reinterpret_cast<const char*>(state_->tmp_out_buffer) + state_->tmp_out_processed,
          static_cast<std::size_t>(state_->tmp_out_valid - state_->tmp_out_processed)};
    }
    const std::size_t count = into.size() - state_->avail_out;
    return status == ISAL_INVALID_LOOKBACK ? without_last_match(count) : count;
  }

  /// ISA-L counts a match that it refused to copy as output, which would give out stale memory.
  std::size_t without_last_match(std::size_t count) {
    const std::size_t from_stranded = std::min(longest_match_bytes, stranded_.size());
    stranded_.remove_suffix(from_stranded);
    return count - std::min(count, longest_match_bytes - from_stranded);
  }

  Feed feed_;
  Budget* budget_;
  std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
  std::string_view input_;
  /// What ISA-L had decoded ahead when it met damage.
  std::string_view stranded_;
  bool is_opened_ = false;
  bool is_in_stream_ = false;
};

}  // namespace

std::unique_ptr<Container> open_gzip(ByteSource& source, Budget& budget) {
  return std::make_unique<Gzip>(source, budget);
}

}  // namespace errkb::input
