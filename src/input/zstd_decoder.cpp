// zstd through libzstd.
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <bit>
#include <new>

#include "input/decoder.hpp"
#include "input/format.hpp"

namespace errkb::input {
namespace {

constexpr std::size_t zstd_block_header_bytes = 3;

Decoder::Status zstd_status(std::size_t result) {
  using enum Decoder::Status;
  switch (ZSTD_getErrorCode(result)) {
    case ZSTD_error_no_error: return result == 0 ? stream_ended : in_stream;
    case ZSTD_error_checksum_wrong: return wrong_checksum;
    case ZSTD_error_frameParameter_windowTooLarge: return window_too_large;
    case ZSTD_error_dictionary_wrong: return unsupported;
    case ZSTD_error_memory_allocation: throw std::bad_alloc();
    default: return corrupt;
  }
}

class ZstdDecoder final : public Decoder {
 public:
  explicit ZstdDecoder(std::uint64_t window_bytes) {
    if (!context_) throw std::bad_alloc();
    const ZSTD_bounds bounds = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax);
    const int window_log = 63 - std::countl_zero(window_bytes);
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           std::clamp(window_log, bounds.lowerBound, bounds.upperBound));
  }

  [[nodiscard]] bool recognizes(std::string_view head) const override {
    return zstd_magic.starts_with(head) || may_be_skippable_frame(head);
  }

  Step decode(std::string_view input, std::span<char> into) override {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{into.data(), into.size(), 0};
    const std::size_t hint = ZSTD_decompressStream(context_.get(), &out, &in);
    return {zstd_status(hint), in.pos, out.pos, without_next_header(hint, zstd_block_header_bytes)};
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

}  // namespace

std::unique_ptr<Decoder> make_zstd_decoder(std::uint64_t window_bytes) {
  return std::make_unique<ZstdDecoder>(window_bytes);
}

}  // namespace errkb::input
