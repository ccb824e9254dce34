// Text whose bytes can carry their origins through any number of rewritings. A log is read without
// them; the same code runs again with them on the few lines that have a hit.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace errkb::text {

/// The raw bytes behind one byte of text.
struct Origin {
  std::uint32_t begin;
  std::uint32_t end;
};

struct TracedView {
  std::string_view bytes;
  const Origin* origins = nullptr;  ///< One for each byte, or none at all.

  [[nodiscard]] TracedView slice(std::size_t begin, std::size_t end) const {
    return {bytes.substr(begin, end - begin), origins == nullptr ? nullptr : origins + begin};
  }
  [[nodiscard]] TracedView from(std::size_t begin) const { return slice(begin, bytes.size()); }
};

class TracedText {
 public:
  [[nodiscard]] TracedView view() const {
    return {bytes_, origins_.empty() ? nullptr : origins_.data()};
  }
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  void clear() {
    bytes_.clear();
    origins_.clear();
  }
  void truncate(std::size_t size) {
    bytes_.resize(size);
    if (!origins_.empty()) origins_.resize(size);
  }
  void append(TracedView text) {
    bytes_ += text.bytes;
    if (text.origins == nullptr) return;
    origins_.insert(origins_.end(), text.origins, text.origins + text.bytes.size());
  }
  /// `source` is not empty.
  void append_in_place_of(TracedView source, char byte) {
    bytes_ += byte;
    if (source.origins == nullptr) return;
    origins_.push_back({source.origins[0].begin, source.origins[source.bytes.size() - 1].end});
  }
  /// Appends the character in UTF-8.
  void append_character(TracedView source, char32_t character);

 private:
  std::string bytes_;
  std::vector<Origin> origins_;
};

}  // namespace errkb::text
