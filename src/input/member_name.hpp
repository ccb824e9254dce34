// The names of archive members, the same under any locale.
#pragma once

#include <clocale>
#include <string>
#include <string_view>

namespace errkb::input {

/// libarchive converts names to the thread's locale and loses those that do not fit it.
/// This makes that locale UTF-8 while it lives.
class Utf8Locale {
 public:
  Utf8Locale();
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale();

 private:
  locale_t previous_;
};

/// Drops a leading "./" or "/", turns GBK into UTF-8, and cuts an absurdly long name.
/// Other bytes that are not UTF-8 stay, as they do in the names of files.
std::string member_name(std::string_view stored);

}  // namespace errkb::input
