#include "input/content.hpp"

#include <doctest/doctest.h>

#include "input/fixture.hpp"

using namespace errkb::input;
using namespace errkb::input::fixture;
using namespace std::string_literals;

namespace {

std::string widened(std::u32string_view text, unsigned unit_bytes, bool big_endian) {
  std::string bytes;
  for (const char32_t unit : text) {
    for (unsigned index = 0; index < unit_bytes; ++index) {
      bytes += static_cast<char>(unit >> (8 * (big_endian ? unit_bytes - 1 - index : index)));
    }
  }
  return bytes;
}

}  // namespace

TEST_CASE("logs are text in any encoding and with stray bytes") {
  const std::string lines = log_lines(20);
  const std::string with_gap = lines + std::string(3000, '\0') + lines;
  for (const std::string& text :
       {"错误：内存不足\n"s, "\xb4\xed\xce\xf3\n"s, "caf\xe9\n"s, "\x83\x47\x83\x89\x81\x5b\n"s,
        "\x1b[31mred\x1b[0m\x0f\r\b\n"s, "one\0two\1\n"s, "8=FIX\1a=1\1b=2\1\n"s,
        "\2\0\0\0\0\0\0\x15the container failed\n"s, with_gap}) {
    CAPTURE(text);
    CHECK(!is_binary(text));
    CHECK(!is_binary(repeat(text, 50)));
  }
}

TEST_CASE("UTF-16 and UTF-32 are text without a BOM") {
  for (const std::u32string_view text : {U"an error occurred", U"错误：内存不足，请稍后重试。\n"}) {
    for (const unsigned unit_bytes : {2, 4}) {
      CHECK(!is_binary(repeat(widened(text, unit_bytes, false), 20)));
      CHECK(!is_binary(repeat(widened(text, unit_bytes, true), 20)));
    }
  }
}

TEST_CASE("known formats, noise and login records are binary") {
  std::string login(384, '\0');
  login.replace(0, 13, "\7\0\0\0\x12\x0a\0\0pts/0"s);
  login.replace(40, 8, "ts/0root");
  login.replace(76, 11, "192.0.2.100");
  login.replace(340, 12, "\x10\x9c\x54\x65\x91\x3a\x03\0\xc0\0\2\x64"s);
  for (const std::string& bytes : {"\177ELF\2\1\1"s, "%PDF-1.7\n1 0 obj\n"s, "SQLite format 3\0"s,
                                   "\x80\x04N."s, "LPKSHHRH"s, login, repeat(login, 10)}) {
    CHECK(is_binary(bytes));
  }
  for (std::size_t size = 1024; size < 1300; ++size) CHECK(is_binary(noise(size)));
}
