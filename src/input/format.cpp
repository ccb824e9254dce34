#include "input/format.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace errkb::input {
namespace {

constexpr std::array<std::pair<std::string_view, Format>, 14> magics{{
    {"\x1f\x8b\x08", Format::gzip},
    {zstd_magic, Format::zstd},
    {xz_magic, Format::xz},
    {lz4_magic, Format::lz4},
    {legacy_lz4_magic, Format::lz4},
    {"PK\3\4", Format::zip},
    {"PK\5\6", Format::zip},
    {"PK\7\10PK\3\4", Format::zip},
    {"PK00PK\3\4", Format::zip},
    {"7z\xbc\xaf\x27\x1c", Format::seven_zip},
    {"Rar!\x1a\x07", Format::rar},
    {"\x1f\x9d", Format::compress},
    {"LZIP\1", Format::lzip},
    {"\x89LZO", Format::lzop},
}};

unsigned byte_at(std::string_view bytes, std::size_t offset) {
  return offset < bytes.size() ? static_cast<unsigned char>(bytes[offset]) : 0U;
}

bool is_skippable_frame(std::string_view head) {
  return head.size() >= 4 && may_be_skippable_frame(head);
}

/// zstd is the likelier, if the frames outlast `head`.
Format format_after_skippable_frames(std::string_view head) {
  while (is_skippable_frame(head)) {
    head.remove_prefix(std::min<std::uint64_t>(8 + little_endian(head, 4, 4), head.size()));
  }
  return head.starts_with(lz4_magic) ? Format::lz4 : Format::zstd;
}

/// The magic is all printable, but the top of the block's origin pointer after it never is.
bool is_bzip2(std::string_view head) {
  const unsigned level = byte_at(head, 3);
  if (!head.starts_with(bzip2_magic) || level < '1' || level > '9') return false;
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

}  // namespace

Format format_of(std::string_view head) {
  // A tar starts with a member's name, which may look like any magic.
  if (is_tar(head)) return Format::tar;
  for (const auto& [magic, format] : magics) {
    if (head.starts_with(magic)) return format;
  }
  if (is_skippable_frame(head)) return format_after_skippable_frames(head);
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
    case Format::compress: return "compress (.Z)";
    case Format::lzip: return "lzip";
    case Format::lzop: return "lzop";
  }
  return "plain";
}

bool is_only_named(Format format) {
  return format == Format::seven_zip || format == Format::rar || format == Format::compress ||
         format == Format::lzip || format == Format::lzop;
}

bool may_be_skippable_frame(std::string_view head) {
  constexpr std::string_view after_first_byte = "\x2a\x4d\x18";
  return byte_at(head, 0) >> 4U == 5 && after_first_byte.starts_with(head.substr(1, 3));
}

std::uint64_t little_endian(std::string_view bytes, std::size_t offset, std::size_t size) {
  std::uint64_t value = 0;
  while (size-- > 0) value = (value << 8U) | byte_at(bytes, offset + size);
  return value;
}

}  // namespace errkb::input
