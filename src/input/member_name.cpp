#include "input/member_name.hpp"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>

namespace errkb::input {
namespace {

constexpr std::size_t longest_name_bytes = 4096;

/// Null where the system has no such locale, which leaves the thread's own in place.
locale_t utf8_locale() {
  static const std::unique_ptr<std::remove_pointer_t<locale_t>, void (*)(locale_t)> locale(
      ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr), ::freelocale);
  return locale.get();
}

std::optional<std::string> to_utf8(std::string bytes, const char* encoding) {
  iconv_t converter = ::iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string converted(bytes.size() * 2, '\0');
  char* from = bytes.data();
  char* to = converted.data();
  std::size_t from_left = bytes.size();
  std::size_t to_left = converted.size();
  ::iconv(converter, &from, &from_left, &to, &to_left);
  ::iconv_close(converter);
  if (from_left > 0) return std::nullopt;
  converted.resize(converted.size() - to_left);
  return converted;
}

/// An accent in Latin-1 and the letter after it may be valid GBK, but accents seldom come in twos.
bool has_high_pair(std::string_view name) {
  return std::ranges::adjacent_find(name, [](unsigned char first, unsigned char second) {
           return first >= 0x80 && second >= 0x80;
         }) != name.end();
}

}  // namespace

Utf8Locale::Utf8Locale() : previous_(::uselocale(utf8_locale())) {}

Utf8Locale::~Utf8Locale() { ::uselocale(previous_); }

std::string member_name(std::string_view stored) {
  while (stored.starts_with("./") || stored.starts_with('/')) stored.remove_prefix(1);
  std::string name(stored.substr(0, longest_name_bytes));
  if (!has_high_pair(name) || to_utf8(name, "UTF-8")) return name;
  return to_utf8(name, "GB18030").value_or(name);
}

}  // namespace errkb::input
