// xz through liblzma.
#include <lzma.h>

#include <algorithm>
#include <new>

#include "input/decoder.hpp"
#include "input/format.hpp"

namespace errkb::input {
namespace {

/// liblzma's limit covers its own tables as well as the window.
constexpr std::uint64_t tables_bytes = std::uint64_t{256} << 10U;

Decoder::Status status_of(lzma_ret result) {
  using enum Decoder::Status;
  switch (result) {
    case LZMA_OK:
    case LZMA_BUF_ERROR: return in_stream;  // It only lacks input.
    case LZMA_STREAM_END: return stream_ended;
    case LZMA_MEMLIMIT_ERROR: return window_too_large;
    case LZMA_OPTIONS_ERROR: return unsupported;
    case LZMA_MEM_ERROR: throw std::bad_alloc();
    default: return corrupt;
  }
}

class XzDecoder final : public Decoder {
 public:
  explicit XzDecoder(std::uint64_t window_bytes)
      : memory_bytes_(std::max(window_bytes, window_bytes + tables_bytes)) {}
  ~XzDecoder() override { lzma_end(&stream_); }

  [[nodiscard]] bool recognizes(std::string_view head) const override {
    return xz_magic.starts_with(head);
  }

  void start_stream() override {
    if (lzma_stream_decoder(&stream_, memory_bytes_, 0) != LZMA_OK) throw std::bad_alloc();
  }

  Step decode(std::string_view input, std::span<char> into) override {
    stream_.next_in = reinterpret_cast<const std::uint8_t*>(input.data());
    stream_.avail_in = input.size();
    stream_.next_out = reinterpret_cast<std::uint8_t*>(into.data());
    stream_.avail_out = into.size();
    const Status status = status_of(lzma_code(&stream_, LZMA_RUN));
    return {status, input.size() - stream_.avail_in, into.size() - stream_.avail_out};
  }

 private:
  std::uint64_t memory_bytes_;
  lzma_stream stream_{};
};

}  // namespace

std::unique_ptr<Decoder> make_xz_decoder(std::uint64_t window_bytes) {
  return std::make_unique<XzDecoder>(window_bytes);
}

}  // namespace errkb::input
