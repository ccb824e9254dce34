// One compression library, behind the few calls that compressed.cpp needs of it.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string_view>

namespace errkb::input {

/// Running out of memory throws std::bad_alloc; every other failure is a status.
class Decoder {
 public:
  enum class Status : std::uint8_t {
    in_stream,
    stream_ended,
    corrupt,
    wrong_checksum,
    window_too_large,
    unsupported,
  };

  struct Step {
    Status status = Status::in_stream;
    std::size_t used_bytes = 0;
    std::size_t output_bytes = 0;  ///< May come with a failure.
    /// The most input to give next. libzstd and liblz4 do not count the output of a call that
    /// fails, so no call may reach from one block into the next.
    std::size_t wanted_bytes = std::numeric_limits<std::size_t>::max();
  };

  static constexpr std::size_t magic_bytes = 4;

  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  /// Whether a stream may start with `head`, which has from one to `magic_bytes` bytes.
  [[nodiscard]] virtual bool recognizes(std::string_view head) const = 0;
  /// Called before each stream.
  virtual void start_stream() {}
  /// Without input, gives the output that is left from earlier calls. Sizes fit in 31 bits.
  virtual Step decode(std::string_view input, std::span<char> into) = 0;
  /// For a format without an end mark: whether the input may stop here.
  [[nodiscard]] virtual bool may_end() const { return false; }

 protected:
  /// A library's hint at the input it wants includes the header of the block after this one.
  static std::size_t without_next_header(std::size_t hint, std::size_t header_bytes) {
    return hint > header_bytes ? hint - header_bytes : hint;
  }
};

std::unique_ptr<Decoder> make_xz_decoder(std::uint64_t window_bytes);
std::unique_ptr<Decoder> make_zstd_decoder(std::uint64_t window_bytes);
std::unique_ptr<Decoder> make_bzip2_decoder();
std::unique_ptr<Decoder> make_lz4_decoder();
std::unique_ptr<Decoder> make_legacy_lz4_decoder();

}  // namespace errkb::input
