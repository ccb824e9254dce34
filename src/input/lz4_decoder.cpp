// lz4 frames through liblz4.
#include <lz4frame.h>

#include <new>

#include "input/decoder.hpp"
#include "input/format.hpp"

namespace errkb::input {
namespace {

constexpr std::size_t lz4_block_header_bytes = 4;

Decoder::Status lz4_status(std::size_t result) {
  using enum Decoder::Status;
  if (LZ4F_isError(result) == 0) return result == 0 ? stream_ended : in_stream;
  // The shared library exports the names of its errors, but not their codes.
  const std::string_view name = LZ4F_getErrorName(result);
  if (name == "ERROR_allocation_failed") throw std::bad_alloc();
  return name == "ERROR_contentChecksum_invalid" ? wrong_checksum : corrupt;
}

class Lz4Decoder final : public Decoder {
 public:
  Lz4Decoder() {
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context_, LZ4F_VERSION)) != 0) {
      throw std::bad_alloc();
    }
  }
  ~Lz4Decoder() override { LZ4F_freeDecompressionContext(context_); }

  [[nodiscard]] bool recognizes(std::string_view head) const override {
    return lz4_magic.starts_with(head) || may_be_skippable_frame(head);
  }

  Step decode(std::string_view input, std::span<char> into) override {
    std::size_t used_bytes = input.size();
    std::size_t output_bytes = into.size();
    const std::size_t hint =
        LZ4F_decompress(context_, into.data(), &output_bytes, input.data(), &used_bytes, nullptr);
    return {lz4_status(hint), used_bytes, output_bytes,
            without_next_header(hint, lz4_block_header_bytes)};
  }

 private:
  LZ4F_dctx* context_ = nullptr;
};

}  // namespace

std::unique_ptr<Decoder> make_lz4_decoder() { return std::make_unique<Lz4Decoder>(); }

}  // namespace errkb::input
