#include "input/selection.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>

namespace errkb::input {
namespace {

constexpr std::string_view any_components = "**";
constexpr std::array<std::string_view, 6> compression_suffixes{".gz", ".zst", ".zstd",
                                                               ".xz", ".bz2", ".lz4"};

struct Component {
  std::string text;
  bool is_typed;
  bool is_file;  ///< The last component, or an archive.
};

std::vector<Component> split_name(std::string_view name, std::size_t typed_bytes) {
  std::vector<Component> components;
  for (std::size_t start = 0; start < name.size();) {
    const std::size_t end = std::min(name.find_first_of("/!", start), name.size());
    const std::string_view text = name.substr(start, end - start);
    if (!text.empty() && text != ".") {
      components.push_back(
          {std::string(text), end <= typed_bytes, end == name.size() || name[end] == '!'});
    }
    start = end + 1;
  }
  return components;
}

/// The '!' of `[!a]` is no separator.
std::size_t end_of_part(std::string_view glob, std::size_t start) {
  std::size_t end = glob.find_first_of("/!", start);
  while (end != std::string_view::npos && end > 0 && glob.substr(end - 1, 2) == "[!") {
    end = glob.find_first_of("/!", end + 1);
  }
  return std::min(end, glob.size());
}

std::vector<std::string> split_glob(std::string_view glob) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start < glob.size();) {
    const std::size_t end = end_of_part(glob, start);
    const std::string_view part = glob.substr(start, end - start);
    // `**.log` is taken as `**/*.log`.
    if (part.starts_with(any_components) && part != any_components) {
      parts.emplace_back(any_components);
    }
    if (!part.empty() && part != ".") parts.emplace_back(part);
    start = end + 1;
  }
  if (glob.ends_with('/') || glob.ends_with('!')) parts.emplace_back(any_components);
  if (!parts.empty() && parts.back() == any_components) parts.emplace_back("*");
  return parts;
}

/// The comparison lets a name with brackets be given as it is.
bool matches(const std::string& part, const std::string& text) {
  return part == text || ::fnmatch(part.c_str(), text.c_str(), 0) == 0;
}

bool matches_unpacked(const std::string& part, const Component& component) {
  const std::string& text = component.text;
  return component.is_file && std::ranges::any_of(compression_suffixes, [&](auto suffix) {
           return text.ends_with(suffix) &&
                  matches(part, text.substr(0, text.size() - suffix.size()));
         });
}

enum class Purpose : bool { include, exclude };

bool names(std::string_view glob, const std::vector<Component>& components, Purpose purpose) {
  const std::vector<std::string> parts = split_glob(glob);
  if (parts.empty()) return false;
  const bool is_including = purpose == Purpose::include;

  // Whether the parts so far match a run that ends just before each component.
  std::vector<bool> reached(components.size() + 1);
  for (std::size_t at = 0; at < components.size(); ++at) {
    const bool is_free = is_including || !components[at].is_typed;
    reached[at] =
        at == 0 ? is_free || parts.front() != any_components : is_free && !glob.starts_with('/');
  }
  for (const std::string& part : parts) {
    if (part == any_components) {
      std::fill(std::find(reached.begin(), reached.end(), true), reached.end(), true);
      continue;
    }
    for (std::size_t at = components.size(); at-- > 0;) {
      reached[at + 1] = reached[at] && (matches(part, components[at].text) ||
                                        (is_including && matches_unpacked(part, components[at])));
    }
    reached[0] = false;
  }
  for (std::size_t at = 0; at < components.size(); ++at) {
    const bool may_end = is_including ? components[at].is_file : !components[at].is_typed;
    if (may_end && reached[at + 1]) return true;
  }
  return false;
}

bool any_names(const std::vector<std::string>& globs, std::string_view name,
               std::size_t typed_bytes, Purpose purpose) {
  const std::vector<Component> components = split_name(name, typed_bytes);
  return std::ranges::any_of(
      globs, [&](const std::string& glob) { return names(glob, components, purpose); });
}

}  // namespace

bool Selection::excludes(std::string_view name, std::size_t typed_bytes) const {
  return !exclude.empty() && any_names(exclude, name, typed_bytes, Purpose::exclude);
}

bool Selection::includes(std::string_view name, std::size_t typed_bytes) const {
  return include.empty() || name.size() <= typed_bytes ||
         any_names(include, name, typed_bytes, Purpose::include);
}

}  // namespace errkb::input
