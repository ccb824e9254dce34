// What `lz4 -l` writes, and liblz4's frame API does not read: a magic, then blocks that each
// follow their size, and no end mark.
#include <lz4.h>

#include <array>
#include <string>

#include "input/decoder.hpp"
#include "input/format.hpp"

namespace errkb::input {
namespace {

constexpr std::size_t field_bytes = 4;
constexpr int largest_block_bytes = 8 << 20;
constexpr std::size_t largest_packed_bytes = LZ4_COMPRESSBOUND(largest_block_bytes);

class LegacyLz4Decoder final : public Decoder {
 public:
  [[nodiscard]] bool recognizes(std::string_view head) const override {
    return legacy_lz4_magic.starts_with(head);
  }

  Step decode(std::string_view input, std::span<char> into) override {
    if (!output_.empty()) {
      const std::size_t count = output_.copy(into.data(), into.size());
      output_.remove_prefix(count);
      return {.output_bytes = count};
    }
    const std::size_t whole_bytes = packed_bytes_ > 0 ? packed_bytes_ : field_bytes;
    input = input.substr(0, whole_bytes - gathered_.size());
    gathered_ += input;
    if (gathered_.size() < whole_bytes) return {.used_bytes = input.size()};
    const Status status = packed_bytes_ > 0 ? decode_block() : read_field();
    gathered_.clear();
    return {status, input.size()};
  }

  [[nodiscard]] bool may_end() const override {
    return packed_bytes_ == 0 && gathered_.find_first_not_of('\0') == std::string::npos;
  }

 private:
  using Block = std::array<char, largest_block_bytes>;

  Status read_field() {
    if (gathered_ == legacy_lz4_magic) return Status::in_stream;
    packed_bytes_ = little_endian(gathered_, 0, field_bytes);
    if (packed_bytes_ == 0) return Status::stream_ended;  // Padding.
    return packed_bytes_ <= largest_packed_bytes ? Status::in_stream : Status::corrupt;
  }

  Status decode_block() {
    const int count = LZ4_decompress_safe(gathered_.data(), block_->data(),
                                          static_cast<int>(packed_bytes_), largest_block_bytes);
    if (count < 0) return Status::corrupt;
    output_ = {block_->data(), static_cast<std::size_t>(count)};
    packed_bytes_ = 0;
    return Status::in_stream;
  }

  std::string gathered_;
  std::size_t packed_bytes_ = 0;  ///< Of the block being gathered; 0 between blocks.
  std::unique_ptr<Block> block_ = std::make_unique_for_overwrite<Block>();
  std::string_view output_;
};

}  // namespace

std::unique_ptr<Decoder> make_legacy_lz4_decoder() { return std::make_unique<LegacyLz4Decoder>(); }

}  // namespace errkb::input
