// Reads the share of a file that belongs to one range of its bytes. Each range decides by itself,
// from the file's head and the bytes after its own ends, and all come to the same cuts.
#pragma once

#include <functional>

#include "engine/part.hpp"

namespace errkb::engine {

/// A file that is read through the caller.
struct CallersFile {
  ChosenFile chosen;  ///< A size of 0 is not known.
  /// As input::ByteSource::read(), from an offset.
  std::function<std::size_t(std::uint64_t offset, std::span<char> into)> read;
};

struct PartVisitor {
  /// The bytes that follow are of this log, and are to go through this reader.
  std::function<void(const std::shared_ptr<const Log>&, text::BlockReader)> on_log;
  std::function<void(std::string_view)> on_bytes;
  std::function<void(model::Problem)> on_problem;
};

/// Throws model::Error for a range that is not within the file.
void require_range(const CallersFile& file, ByteRange range);

/// Gives the extent, less its length. `encoding` is the user's, or empty.
Extent read_part(const CallersFile& file, ByteRange range, const input::Selection& selection,
                 const std::string& encoding, Watch& watch, const PartVisitor& visitor);

}  // namespace errkb::engine
