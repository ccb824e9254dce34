#include "input/format.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace errkb::input {
namespace {

using namespace std::string_view_literals;

constexpr std::array<std::pair<std::string_view, Format>, 11> magics{{
    {"\x1f\x8b\x08", Format::gzip},
    {"\x28\xb5\x2f\xfd", Format::zstd},
    {"\xfd\x37zXZ\0"sv, Format::xz},
    {"\x04\x22\x4d\x18", Format::lz4},
    {"\x02\x21\x4c\x18", Format::lz4},
    {"PK\3\4", Format::zip},
    {"PK\5\6", Format::zip},
    {"PK\7\10PK\3\4", Format::zip},
    {"PK00PK\3\4", Format::zip},
    {"7z\xbc\xaf\x27\x1c", Format::seven_zip},
    {"Rar!\x1a\x07", Format::rar},
}};

unsigned byte_at(std::string_view bytes, std::size_t offset) {
  return offset < bytes.size() ? static_cast<unsigned char>(bytes[offset]) : 0U;
}

bool is_skippable_frame(std::string_view head) {
  return little_endian(head, 0, 4) >> 4U == 0x184d2a5;
}

/// The magic is all printable, but the top of the block's origin pointer after it never is.
bool is_bzip2(std::string_view head) {
  if (!head.starts_with("BZh") || byte_at(head, 3) < '1' || byte_at(head, 3) > '9') return false;
  const bool is_empty = head.substr(4).starts_with("\x17\x72\x45\x38\x50\x90");
  return is_empty || (head.substr(4).starts_with("1AY&SY") && (byte_at(head, 14) & 0x7fU) <= 6);
}

/// The oldest tars have no magic, so the header's checksum decides.
bool is_tar(std::string_view head) {
  constexpr std::size_t checksum_offset = 148;
  constexpr std::size_t checksum_bytes = 8;
  if (head.size() < tar_block_bytes) return false;
  const std::string_view header = head.substr(0, tar_block_bytes);
  if (header.find('\0') == std::string_view::npos) return false;

  std::string_view field = header.substr(checksum_offset, checksum_bytes);
  field.remove_prefix(std::min(field.find_first_not_of(' '), field.size()));
  int stated = 0;
  if (std::from_chars(field.begin(), field.end(), stated, 8).ec != std::errc{}) return false;
  int sum = 0;
  int high_bytes = 0;
  for (std::size_t at = 0; at < header.size(); ++at) {
    const bool in_field = at >= checksum_offset && at < checksum_offset + checksum_bytes;
    const int byte = in_field ? ' ' : static_cast<unsigned char>(header[at]);
    sum += byte;
    high_bytes += byte / 128;
  }
  // Some writers add the bytes up as signed.
  return stated == sum || stated == sum - 256 * high_bytes;
}

std::uint64_t xz_window_bytes(std::string_view head) {
  constexpr std::size_t block_offset = 12;
  constexpr unsigned lzma2 = 0x21;
  constexpr unsigned largest_dictionary_code = 40;
  if (byte_at(head, block_offset) == 0) return 0;  // A stream without blocks.
  const unsigned flags = byte_at(head, block_offset + 1);
  std::size_t at = block_offset + 2;
  for (const unsigned has_size : {0x40U, 0x80U}) {
    if ((flags & has_size) == 0) continue;
    while (byte_at(head, at) >= 0x80) ++at;
    ++at;
  }
  // Each filter is an id, a length and properties; the last one has the dictionary.
  for (unsigned filter = 0; filter < (flags & 3U); ++filter) at += 2 + byte_at(head, at + 1);
  const unsigned code = byte_at(head, at + 2);
  if (byte_at(head, at) != lzma2 || code > largest_dictionary_code) return 0;
  return std::uint64_t{2U | (code & 1U)} << (code / 2 + 11);
}

std::uint64_t zstd_window_bytes(std::string_view head) {
  while (is_skippable_frame(head)) {
    head.remove_prefix(std::min<std::uint64_t>(8 + little_endian(head, 4, 4), head.size()));
  }
  const unsigned flags = byte_at(head, 4);
  if ((flags & 0x20U) != 0) {  // A single segment, whose window is its content.
    constexpr std::array<std::size_t, 4> dictionary_id_bytes{0, 1, 2, 4};
    return little_endian(head, 5 + dictionary_id_bytes.at(flags & 3U), 1U << (flags >> 6U));
  }
  const unsigned code = byte_at(head, 5);
  return std::uint64_t{8 + (code & 7U)} << (7 + (code >> 3U));
}

}  // namespace

Format format_of(std::string_view head) {
  // A tar starts with a member's name, which may look like any magic.
  if (is_tar(head)) return Format::tar;
  for (const auto& [magic, format] : magics) {
    if (head.starts_with(magic)) return format;
  }
  if (is_skippable_frame(head)) return Format::zstd;
  return is_bzip2(head) ? Format::bzip2 : Format::plain;
}

std::string_view name_of(Format format) {
  switch (format) {
    case Format::plain: break;
    case Format::gzip: return "gzip";
    case Format::zstd: return "zstd";
    case Format::xz: return "xz";
    case Format::bzip2: return "bzip2";
    case Format::lz4: return "lz4";
    case Format::tar: return "tar";
    case Format::zip: return "zip";
    case Format::seven_zip: return "7z";
    case Format::rar: return "rar";
  }
  return "plain";
}

std::uint64_t window_bytes(Format format, std::string_view head) {
  if (format == Format::xz) return xz_window_bytes(head);
  return format == Format::zstd ? zstd_window_bytes(head) : 0;
}

std::uint64_t little_endian(std::string_view bytes, std::size_t offset, std::size_t size) {
  std::uint64_t value = 0;
  while (size-- > 0) value = (value << 8U) | byte_at(bytes, offset + size);
  return value;
}

}  // namespace errkb::input
