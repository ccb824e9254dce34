// Which files and archive members are wanted: --include and --exclude.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace errkb::input {

/// Shell globs, matched against runs of a name's components, which '/' and '!' separate.
/// `**` spans components, a leading '/' anchors a glob, and a trailing one means all below.
///
/// `typed_bytes` is the length of the path that the user typed, with which `name` starts.
/// That path itself is always wanted.
struct Selection {
  std::vector<std::string> include = {};
  std::vector<std::string> exclude = {};

  /// Whether a glob names this, or a folder or archive between the typed path and this.
  /// A glob sees the typed path only by spelling it from its start.
  [[nodiscard]] bool excludes(std::string_view name, std::size_t typed_bytes = 0) const;

  /// Whether there is no glob, or one names this or an archive around it, with or without a
  /// compression suffix. Exclusion is not considered.
  [[nodiscard]] bool includes(std::string_view name, std::size_t typed_bytes = 0) const;
};

}  // namespace errkb::input
