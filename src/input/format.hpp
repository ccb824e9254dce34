// Knows compressed streams and archives by their first bytes.
#pragma once

#include <cstdint>
#include <string_view>

namespace errkb::input {

enum class Format : std::uint8_t { plain, gzip, zstd, xz, bzip2, lz4, tar, zip, seven_zip, rar };

constexpr std::size_t tar_block_bytes = 512;

Format format_of(std::string_view head);

std::string_view name_of(Format format);

/// The history that the first xz block or zstd frame asks its decoder to keep; otherwise 0.
std::uint64_t window_bytes(Format format, std::string_view head);

/// Bytes past the end count as zeros.
std::uint64_t little_endian(std::string_view bytes, std::size_t offset, std::size_t size);

}  // namespace errkb::input
