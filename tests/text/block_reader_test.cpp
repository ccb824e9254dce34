#include "text/block_reader.hpp"

#include <doctest/doctest.h>

#include "model/error.hpp"
#include "text/byte_search.hpp"

using namespace errkb;
using namespace std::string_literals;

namespace {

std::string cleaned(std::string_view bytes, const std::string& encoding = {}) {
  std::string text;
  const text::BlockReader::Sink sink = [&](const text::Block& block) { text += block.text(); };
  text::BlockReader reader(encoding.empty() ? "" : text::canonical_encoding(encoding));
  for (const char byte : bytes) reader.feed({&byte, 1}, sink);
  reader.flush(sink);
  return text;
}

}  // namespace

TEST_CASE("terminal escapes are removed") {
  CHECK(cleaned("\x1b[1;31mer\x1b[0m\x1b[Kror\x1b(B\n") == "error\n");
  CHECK(cleaned("\x1b]8;;file:///a\x1b\\link\x1b]8;;\a!") == "link!");
  CHECK(cleaned("\x1b]never ends\nnext\x1b[") == "never ends\nnext");
  CHECK(cleaned("\x1b"
                "Error") == "Error");
}

TEST_CASE("a NUL parts words, unless it is UTF-16 appended to an 8-bit log") {
  CHECK(cleaned("first line\n\0\0one\0\0two \0three\0\n"s) == "first line\none two three\n");
  CHECK(cleaned("first line\nb\0a\0d\0\r\0\n\0"s) == "first line\nbad\r\n");
}

TEST_CASE("UTF-8 and GB18030 are told apart line by line") {
  CHECK(cleaned("错误 one\n\xb4\xed\xce\xf3 two\n") == "错误 one\n错误 two\n");
  CHECK(cleaned("\xb4\xed\xce\xf3\x94\x39\xfc\x36") == "错误😀");
  CHECK(cleaned("没有\xff那个文件") == "没有\ufffd那个文件");
  CHECK(cleaned("caf\xe9"
                "Error") == "caf\ufffdError");
}

TEST_CASE("wide encodings are known by their mark or their zeros") {
  CHECK(cleaned("\xff\xfe\x0a\x4e\n\0a\0"s) == "上\na");
  CHECK(cleaned("\xfe\xff\x4e\x0a\0\n\xd8\x3d\xde\x00"s) == "上\n😀");
  CHECK(cleaned("\xff\xfe\0\0a\0\0\0"s) == "a");
  CHECK(cleaned("a\0b\0\n\0\x19\x95"s) == "ab\n错");
  CHECK(cleaned("\0a\0b\0\n\x95\x19"s) == "ab\n错");
  CHECK(cleaned("\xff\xfe"
                "a\0b"s) == "a\ufffd");
}

TEST_CASE("a named encoding overrides detection") {
  CHECK(cleaned("\xb4\xed", "latin1") == "´í");
  CHECK(cleaned("\xb4\xed", "utf8") == "\ufffd\ufffd");
  CHECK(cleaned("\xcf\xb5\xcd\xb3", "gbk") == "系统");
  CHECK(cleaned("\x19\x95", "utf-16") == "错");
  CHECK(cleaned("\xfe\xff\x95\x19", "utf-16") == "错");
  CHECK_THROWS_AS(text::canonical_encoding("klingon"), model::Error);
  CHECK_THROWS_AS(text::canonical_encoding("ibm-37"), model::Error);
}

TEST_CASE("an encoding whose state outlasts a line, or hides in ASCII, is refused") {
  for (const char* name : {"utf-7", "hz", "scsu", "iso-2022-kr"}) {
    CHECK_THROWS_AS(text::canonical_encoding(name), model::Error);
  }
  CHECK(cleaned("a\x1b$B$\"\x1b(B\nb", "iso-2022-jp") == "aあ\nb");
}

TEST_CASE("a bad byte becomes U+FFFD in every encoding") {
  for (const char* name : {"shift_jis", "euc-jp", "euc-kr", "gb2312", "gb18030"}) {
    CAPTURE(name);
    CHECK(cleaned("a\xff b", name) == "a\ufffd b");
  }
}

TEST_CASE("a live log's first line is passed on at once") {
  std::string text;
  text::BlockReader().feed("first line\nsecond",
                           [&](const text::Block& block) { text += block.text(); });
  CHECK(text == "first line\n");
}

TEST_CASE("the vector passes agree with plain ones at every length") {
  for (std::size_t length = 0; length < 9000; length += length < 200 ? 1 : 331) {
    CHECK(text::count_line_feeds(std::string(length, '\n')) == length);
    const std::string line = "\n" + std::string(length, 'x') + "Z\x1b\r" + std::string(80, 'y');
    CHECK(text::find_special_byte(line, 0) == length + 2);
    CHECK(text::segment_begin(line, length + 2) == 1);
    CHECK(text::segment_end(line, 1) == length + 3);
    text::FoldedLine folded;
    folded.assign(line);
    CHECK(folded.contains("z\x1b"));
    folded.assign(line.substr(0, length + 2));
    CHECK_FALSE(folded.contains("z\x1b"));
  }
}
