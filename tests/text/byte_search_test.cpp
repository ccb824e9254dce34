#include "text/byte_search.hpp"

#include <doctest/doctest.h>

#include <string>

#include "text/wrapping.hpp"

TEST_CASE("line feeds are counted at any length, however dense") {
  for (const std::size_t size : {0, 1, 63, 64, 65, 8127, 8128, 8129, 8192, 70'001}) {
    CHECK(errkb::text::count_line_feeds(std::string(size, '\n')) == size);
    CHECK(errkb::text::count_line_feeds(std::string(size, 'x') + "\n") == 1);
  }
}

TEST_CASE("what needs cleaning or unwrapping is found at any offset") {
  for (const char* notable : {"\x1b", "\xe4", "{\"", "{ ", "tdout "}) {
    for (std::size_t offset = 0; offset < 200; ++offset) {
      const std::string text = std::string(offset, '{') + "x" + notable + std::string(200, 't');
      CHECK(errkb::text::find_notable_byte(text, 0) == offset + 1);
    }
  }
}
