// bzip2 through libbz2.
#include <bzlib.h>

#include <new>

#include "input/decoder.hpp"
#include "input/format.hpp"

namespace errkb::input {
namespace {

Decoder::Status status_of(int result) {
  using enum Decoder::Status;
  switch (result) {
    case BZ_OK: return in_stream;
    case BZ_STREAM_END: return stream_ended;
    case BZ_MEM_ERROR: throw std::bad_alloc();
    default: return corrupt;
  }
}

class Bzip2Decoder final : public Decoder {
 public:
  ~Bzip2Decoder() override { BZ2_bzDecompressEnd(&stream_); }

  [[nodiscard]] bool recognizes(std::string_view head) const override {
    return bzip2_magic.starts_with(head.substr(0, bzip2_magic.size()));
  }

  void start_stream() override {
    // libbz2 has no reset, and ending a stream that was never started does nothing.
    BZ2_bzDecompressEnd(&stream_);
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }

  Step decode(std::string_view input, std::span<char> into) override {
    // libbz2 only reads its input, though it does not say so.
    stream_.next_in = const_cast<char*>(input.data());
    stream_.avail_in = static_cast<unsigned>(input.size());
    stream_.next_out = into.data();
    stream_.avail_out = static_cast<unsigned>(into.size());
    const Status status = status_of(BZ2_bzDecompress(&stream_));
    return {status, input.size() - stream_.avail_in, into.size() - stream_.avail_out};
  }

 private:
  bz_stream stream_{};
};

}  // namespace

std::unique_ptr<Decoder> make_bzip2_decoder() { return std::make_unique<Bzip2Decoder>(); }

}  // namespace errkb::input
