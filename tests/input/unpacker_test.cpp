// Sound input of every format.
#include <doctest/doctest.h>

#include <array>
#include <stdexcept>

#include "input/fixture.hpp"

using namespace errkb::input;
using namespace errkb::input::fixture;
using namespace std::string_literals;
using Contents = std::vector<std::string>;

TEST_CASE("plain input is one leaf, even if it is empty or starts like a magic") {
  for (const std::string& text : {""s, "x"s, "BZh is a word\n"s, "BZh91AY&SY is the magic\n"s,
                                  "PKG failed\n"s, log_lines(1000)}) {
    const Result result = unpack(text);
    REQUIRE(result.contents == Contents{text});
    CHECK(result.names() == "f");
    CHECK(!result.entries[0].is_binary);
    CHECK(!result.entries[0].is_member);
    CHECK(result.problems.empty());
  }
}

TEST_CASE("a plain file is sniffed by one page and not read further unasked") {
  MemorySource source(log_lines(1000));
  const Selection all;
  Unpacker unpacker("f", 0, source, all);
  CHECK(source.position == 0);
  CHECK(unpacker.next());
  CHECK(!unpacker.next());
  CHECK(source.position == 4096);
}

TEST_CASE("the first line of a live pipe is given without waiting") {
  for (const std::string& bytes : {"ok\n"s, compress("gzip", "ok\n")}) {
    MemorySource source(bytes);
    source.at_end = [] { FAIL("waited for more"); };
    const Selection all;
    Unpacker unpacker("f", 0, source, all);
    std::array<char, 100> buffer{};
    CHECK(unpacker.next());
    CHECK(unpacker.read(buffer) == 3);
  }
}

TEST_CASE("what follows a leading run of NULs decides between text and binary") {
  const std::string zeros(100'000, '\0');
  for (const bool is_binary : {false, true}) {
    const std::string bytes = zeros + (is_binary ? noise(9000) : log_lines(500));
    const Result result = unpack(bytes);
    REQUIRE(result.contents == Contents{bytes});
    CHECK(result.entries[0].is_binary == is_binary);
  }
}

TEST_CASE("compressed streams are read when joined, empty or fed byte by byte") {
  const std::string text = log_lines(9000);
  for (const std::string filter : {"gzip", "zstd", "xz", "bzip2", "lz4"}) {
    CAPTURE(filter);
    MemorySource source(compress(filter, text) + compress(filter, "end\n"));
    source.step_bytes = 1;
    const Result result = unpack(source);
    CHECK(result.contents == Contents{text + "end\n"});
    CHECK(result.names() == "f");
    CHECK(result.problems.empty());

    if (filter == "lz4") continue;  // libarchive 3.6 crashes when it writes an empty one.
    const Result empty = unpack(compress(filter, ""));
    CHECK(empty.contents == Contents{""});
    CHECK(empty.problems.empty());
  }
}

TEST_CASE("gzip's header fields and zero padding are passed over") {
  std::string bytes = compress("gzip", "one\n");
  bytes[3] = 0x1e;
  bytes.insert(10, "\3\0abcname\0comment\0cc"s);
  const Result result = unpack(bytes + std::string(700, '\0') + bytes + std::string(3, '\0'));
  CHECK(result.contents == Contents{"one\none\n"});
  CHECK(result.problems.empty());
}

TEST_CASE("an archive gives its regular files, under UTF-8 names") {
  for (const std::string format : {"ustar", "pax", "gnutar", "v7tar", "zip"}) {
    CAPTURE(format);
    const Result result =
        unpack(pack(format, {{"./d/"}, {"./d/a", "one\n"}, {"节点", "two\n", 0}, {"empty"}}));
    REQUIRE(result.contents == Contents{"one\n", "two\n", ""});
    CHECK(result.names() == "f!d/a f!节点 f!empty");
    CHECK(result.entries[0].is_member);
    CHECK(result.entries[0].modified_s == member_time_s);
    CHECK(result.entries[1].modified_s == file_time_s);
    CHECK(result.problems.empty());
  }
}

TEST_CASE("names in GBK become UTF-8, and others stay") {
  const std::string gbk = "\xc8\xd5\xd6\xbe";
  CHECK(unpack(pack("pax", {{gbk}, {"M\xfcller"}})).names() == "f!日志 f!M\xfcller");
  CHECK(unpack(pack("zip", {{"日志"}}, "hdrcharset=GBK")).names() == "f!日志");
}

TEST_CASE("a tar's links are skipped, its long names kept and its holes filled") {
  const std::string name(300, 'n');
  const Result result = unpack(pack("pax", {{.name = name, .bytes = "x\n", .hole_bytes = 9000},
                                            {.name = "hard", .hard_link = name},
                                            {.name = "soft", .soft_link = name}}));
  CHECK(result.names() == "f!" + name);
  CHECK(result.contents == Contents{std::string(9000, '\0') + "x\n"});
}

TEST_CASE("joined tars are all read") {
  CHECK(unpack(pack("ustar", {{"a"}}) + pack("ustar", {{"b"}})).names() == "f!a f!b");
}

TEST_CASE("an empty zip has no leaves and no problems") {
  const Result result = unpack(pack("zip", {}));
  CHECK(result.entries.empty());
  CHECK(result.problems.empty());
}

TEST_CASE("containers nest, and a selection applies to what is in them") {
  const std::string inner = pack("zip", {{"c.log", "one\n"}, {"d.txt", "two\n"}}, "zip64");
  const std::string tar = pack("pax", {{"e.log.gz", compress("gzip", "three\n")}});
  const std::string bytes =
      pack("zip", {{"a.zip", inner}, {"b.txz", compress("xz", tar)}}, "compression=store");
  CHECK(unpack(bytes).contents == Contents{"one\n", "two\n", "three\n"});
  CHECK(unpack(bytes, {.include = {"*.log"}}).names() == "f!a.zip!c.log f!b.txz!e.log.gz");
  CHECK(unpack(bytes, {.include = {"a.zip"}}).names() == "f!a.zip!c.log f!a.zip!d.txt");
  const Result without = unpack(bytes, {.exclude = {"*.zip"}});
  CHECK(without.names() == "f!b.txz!e.log.gz");
  CHECK(without.problems.empty());
}

TEST_CASE("an exception of the source's own passes through every format") {
  const std::string text = noise(300'000);
  const std::string tar = pack("pax", {{"a", text}});
  for (const std::string& bytes : {text, tar, compress("gzip", tar), compress("zstd", tar),
                                   compress("xz", pack("zip", {{"a", text}}))}) {
    for (const std::size_t size : {100, 5000, 200'000}) {
      MemorySource source(bytes.substr(0, size));
      source.at_end = [] { throw std::domain_error("cancelled"); };
      CHECK_THROWS_AS(unpack(source), std::domain_error);
    }
  }
}
