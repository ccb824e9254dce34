// Turns one segment of raw bytes into the UTF-8 text that a person would have seen.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "text/encoding.hpp"
#include "text/traced_text.hpp"

struct UConverter;

namespace errkb::text {

/// A character, and the raw bytes that it came from.
struct Character {
  char32_t value;
  std::uint32_t begin;
  std::uint32_t end;
};

class Cleaner {
 public:
  explicit Cleaner(Encoding encoding)
      : encoding_(std::move(encoding)),
        may_be_utf8_(encoding_.name.empty() || encoding_.name == "UTF-8") {}

  [[nodiscard]] const Encoding& encoding() const { return encoding_; }
  /// Whether cleaning would leave this segment as it is.
  [[nodiscard]] bool is_clean(std::string_view raw) const;
  void append_cleaned(std::string_view raw, std::string& text);
  void append_cleaned(TracedView raw, TracedText& text);

 private:
  /// The quick way, for a segment with nothing to clean but colour codes. False for any other.
  bool append_uncoloured(TracedView raw, TracedText& text) const;
  const std::vector<Character>& clean(std::string_view raw);
  void decode_utf8(std::string_view raw);
  void decode_with_icu(std::string_view raw);

  Encoding encoding_;
  bool may_be_utf8_;
  std::unique_ptr<UConverter, void (*)(UConverter*)> converter_{nullptr, nullptr};
  std::vector<Character> characters_;
  std::string cleaned_;
  std::u16string units_;
  std::vector<std::int32_t> unit_offsets_;
};

}  // namespace errkb::text
