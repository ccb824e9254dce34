// How far one file is unpacked before it is taken for a bomb.
#pragma once

#include <cstdint>

namespace errkb::input {

struct Limits {
  /// Containers inside one another; a .tar.gz is two.
  std::size_t depth = 8;

  /// Unpacking stops once it is past both the floor and the ratio to the bytes read from the file.
  /// One layer of gzip or zip cannot exceed 1032:1, so it is never refused.
  std::uint64_t expansion_floor_bytes = std::uint64_t{2} << 30U;
  std::uint64_t expansion_ratio = 2000;

  /// It also stops past this many members, if the file has fewer than so many bytes for each.
  std::uint64_t members_floor = 100'000;
  std::uint64_t least_bytes_per_member = 64;

  /// The history that an xz or zstd stream may ask for; `xz -9` needs half of this.
  /// For zstd it is rounded down to a power of two.
  std::uint64_t window_bytes = std::uint64_t{128} << 20U;

  /// The headers of one tar member, with its sparse map, all of which is kept in memory.
  std::uint64_t header_bytes = std::uint64_t{16} << 20U;

  /// Problems listed for one file; one more says that there are others.
  std::size_t problems = 100;
};

}  // namespace errkb::input
