// Knows compressed streams and archives by their first bytes.
#pragma once

#include <cstdint>
#include <string_view>

namespace errkb::input {

enum class Format : std::uint8_t {
  plain,
  gzip,
  zstd,
  xz,
  bzip2,
  lz4,
  tar,
  zip,
  seven_zip,
  rar,
  compress,
  lzip,
  lzop
};

constexpr std::size_t tar_block_bytes = 512;

constexpr std::string_view zstd_magic = "\x28\xb5\x2f\xfd";
constexpr std::string_view xz_magic{"\xfd\x37zXZ\0", 6};
constexpr std::string_view bzip2_magic = "BZh";
constexpr std::string_view lz4_magic = "\x04\x22\x4d\x18";
constexpr std::string_view legacy_lz4_magic = "\x02\x21\x4c\x18";

Format format_of(std::string_view head);

std::string_view name_of(Format format);
/// Not read, but known, so that the logs in it are not skipped as binary without a word.
bool is_only_named(Format format);

/// Whether `head`, however short, fits the magic of the frames that zstd and lz4 both skip.
bool may_be_skippable_frame(std::string_view head);

/// Bytes past the end count as zeros.
std::uint64_t little_endian(std::string_view bytes, std::size_t offset, std::size_t size);

}  // namespace errkb::input
