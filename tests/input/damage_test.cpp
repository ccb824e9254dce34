// Input that is damaged, unreadable or hostile.
#include <doctest/doctest.h>

#include "input/fixture.hpp"

using namespace errkb;
using namespace errkb::input;
using namespace errkb::input::fixture;
using Contents = std::vector<std::string>;

namespace {

std::string first_half(const std::string& bytes) { return bytes.substr(0, bytes.size() / 2); }

/// Members "a" and "b", with `packed` in place of a's deflated data.
std::string streamed_zip(const std::string& text, char method, const std::string& packed) {
  std::string zip = pack("zip", {{"a", text}, {"b", "two\n"}});
  const std::size_t start = 30 + little_endian(zip, 26, 2) + little_endian(zip, 28, 2);
  const std::size_t descriptor = zip.find("PK\7\10");
  zip.replace(descriptor + 8, 4, field(packed.size()));
  zip.replace(start, descriptor - start, packed);
  zip.replace(14, 12, 12, '\0');  // The checksum and both sizes.
  zip[6] |= 2;                    // LZMA data has an end mark.
  zip[8] = method;
  return zip;
}

}  // namespace

TEST_CASE("a truncated file gives what comes before the cut, and one problem") {
  const std::string text = log_lines(40'000);
  const std::string tar = pack("pax", {{"a", text}});
  for (const std::string& bytes :
       {compress("gzip", text), compress("zstd", text), compress("xz", text),
        compress("bzip2", text), tar, pack("zip", {{"a", text}}), compress("gzip", tar),
        pack("zip", {{"a.tgz", compress("gzip", tar)}}, "compression=store")}) {
    const Result result = unpack(first_half(bytes));
    REQUIRE(result.contents.size() == 1);
    CHECK(text.starts_with(result.contents[0]));
    CHECK(result.contents[0].size() > text.size() / 4);
    CHECK(result.complains("f", "truncated"));
  }
}

TEST_CASE("a cut at any byte is named once") {
  const std::string text = log_lines(20);
  const std::string zip = pack("zip", {{"a", text}, {"b.gz", compress("gzip", text)}});
  const std::string tar = pack("pax", {{"a.zip", zip}, {"节点.xz", compress("xz", text)}});
  for (const std::string& bytes : {zip, compress("gzip", tar), compress("zstd", tar),
                                   compress("xz", zip), compress("bzip2", text)}) {
    for (std::size_t size = 10; size < bytes.size(); ++size) {
      CAPTURE(size);
      REQUIRE(unpack(bytes.substr(0, size)).complains("f", "truncated"));
    }
  }
  for (std::size_t size = 512; size < tar.size() - 512; size += 64) {
    CAPTURE(size);
    REQUIRE(unpack(tar.substr(0, size)).complains("f", "truncated"));
  }
}

TEST_CASE("a change to any byte neither throws nor hangs") {
  const std::string text = log_lines(20);
  const std::string zip = pack("zip", {{"a", text}, {"b.zst", compress("zstd", text)}});
  const std::string tar = pack("pax", {{"a.zip", zip}, {"节点.xz", compress("xz", text)}});
  for (const std::string& bytes : {tar, compress("gzip", tar)}) {
    for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
      CHECK_NOTHROW(unpack(flipped(bytes, offset)));
    }
  }
}

TEST_CASE("a wrong checksum or trailing garbage is named after all the content") {
  const std::string text = log_lines(100);
  const std::string tgz = compress("gzip", pack("pax", {{"a", text}}));
  const Result checksum = unpack(flipped(tgz, tgz.size() - 6));
  CHECK(checksum.contents == Contents{text});
  CHECK(checksum.complains("f", "checksum"));
  for (const std::string filter : {"gzip", "zstd", "xz", "bzip2", "lz4"}) {
    const Result garbage = unpack(compress(filter, text) + text);
    CHECK(garbage.contents == Contents{text});
    CHECK(garbage.complains("f", "something else"));
  }
}

TEST_CASE("gzip gives all that comes before an invalid block") {
  const std::string text = log_lines(1000);
  const auto size = static_cast<std::uint16_t>(text.size());
  std::string bytes = compress("gzip", "").substr(0, 10) + '\0';
  for (const int half : {size + 0, size >> 8, ~size, ~size >> 8}) bytes += static_cast<char>(half);
  const Result result = unpack(bytes + text + std::string(20, '\xff'));
  CHECK(result.contents == Contents{text});
  CHECK(result.complains("f", "damaged"));
}

TEST_CASE("a gzip match that reaches before the start gives no invented bytes") {
  // A fixed block that opens with a match of length 3 at distance 1.
  const std::string header = compress("gzip", "").substr(0, 10);
  const Result result = unpack(header + "\3\2" + std::string(600, '\0'));
  CHECK(result.entries.empty());
  CHECK(result.complains("f", "damaged"));
}

TEST_CASE("members after a damaged one are still read") {
  const std::string cut = first_half(compress("gzip", log_lines(1000)));
  const Result inner = unpack(pack("pax", {{"a.gz", cut}, {"b", "two\n"}}));
  CHECK(inner.names() == "f!a.gz f!b");
  CHECK(inner.complains("f!a.gz", "truncated"));

  const Result header = unpack(flipped(pack("ustar", {{"a"}, {"b", "two\n"}, {"c"}}), 512));
  CHECK(header.names() == "f!a f!c");
  CHECK(header.complains("f", "near byte 512"));

  const std::string zip = pack("zip", {{"a", "one\n"}, {"b", "two\n"}, {"c"}});
  const Result checksum = unpack(flipped(zip, zip.find("PK\7\10") + 4));
  CHECK(checksum.contents == Contents{"one\n", "two\n", ""});
  CHECK(checksum.complains("f!a", "checksum"));

  const Result hidden = unpack(flipped(zip, zip.find("PK\3\4", 1)));
  CHECK(hidden.names() == "f!a f!c");
  CHECK(hidden.complains("f", "lists 3 members"));
}

TEST_CASE("each encrypted member is named") {
  for (const std::string options : {"encryption=zipcrypt", "encryption=aes256"}) {
    const Result result = unpack(pack("zip", {{"a", "one\n"}, {"b", "two\n"}}, options));
    CHECK(result.entries.empty());
    REQUIRE(result.problems.size() == 2);
    CHECK(result.problems[1].file == "f!b");
    CHECK(result.problems[1].message.en == "not read: it is encrypted");
  }
}

TEST_CASE("a member in an unknown method or format is named, and the rest is read") {
  const Result method = unpack(flipped(pack("zip", {{"a", "one\n"}, {"b", "two\n"}}), 8));
  CHECK(method.names() == "f!b");
  CHECK(method.complains("f!a", "Unsupported"));

  const Result format = unpack(pack("pax", {{"a", pack("7zip", {{"x", "one\n"}})}, {"b"}}));
  CHECK(format.names() == "f!b");
  CHECK(format.complains("f!a", "7z archives are not read"));
}

TEST_CASE("a bzip2 or LZMA member whose size follows it is never called damaged") {
  const std::string text = log_lines(20);
  const std::string lzma = std::string("\5\4\5\0", 4) + compress("lzma", text).erase(5, 8);
  for (const auto& [method, zip] :
       {std::pair{"bzip2", streamed_zip(text, 12, compress("bzip2", text))},
        std::pair{"lzma", streamed_zip(text, 14, lzma)}}) {
    const Result result = unpack(zip);
    // Whether it can be read depends on the version of libarchive.
    if (result.problems.empty()) {
      CHECK(result.contents == Contents{text, "two\n"});
    } else {
      CHECK(result.contents == Contents{"two\n"});
      CHECK(result.complains("f!a", fmt::format("not read: its method, {},", method)));
    }
  }
}

TEST_CASE("a read error is one problem, after the bytes before it") {
  const std::string text = log_lines(5000);
  for (const std::string& bytes : {text, compress("gzip", pack("pax", {{"a", text}}))}) {
    MemorySource source(first_half(bytes));
    source.at_end = [] { throw model::Error(model::Fault::io, {"Input/output error", {}}); };
    const Result result = unpack(source);
    REQUIRE(result.contents.size() == 1);
    CHECK(result.contents[0].size() > text.size() / 3);
    CHECK(result.complains("f", "Input/output error"));
  }
}

TEST_CASE("nesting ends at the limit") {
  std::string bytes = "core\n";
  for (std::size_t depth = 0; depth < Limits{}.depth; ++depth) bytes = compress("zstd", bytes);
  CHECK(unpack(bytes).contents == Contents{"core\n"});
  CHECK(unpack(compress("zstd", bytes)).complains("f", "nested"));
}

TEST_CASE("expansion is refused only past both the floor and the ratio") {
  const Limits limits{.expansion_floor_bytes = 1 << 20};
  const std::string text(4 << 20, 'x');
  CHECK(unpack(compress("gzip", text), {}, limits).problems.empty());
  CHECK(unpack(compress("zstd", text)).problems.empty());
  CHECK(unpack(compress("zstd", text), {}, limits).complains("f", "bomb"));

  const std::string skipped = compress("xz", pack("zip", {{"a", text}, {"b", text}}));
  CHECK(unpack(skipped, {.exclude = {"*"}}, limits).complains("f", "bomb"));
  const std::string idle = compress("zstd", repeat(compress("gzip", ""), 20'000));
  CHECK(unpack(idle, {}, limits).complains("f", "bomb"));
}

TEST_CASE("a huge hole spoils only its member") {
  const std::string tar = pack("pax", {{.name = "a", .bytes = "x", .hole_bytes = 16 << 20}, {"b"}});
  const Result result = unpack(tar, {}, {.expansion_floor_bytes = 1 << 20});
  CHECK(result.names() == "f!b");
  CHECK(result.complains("f!a", "sparse"));
}

TEST_CASE("a flood of members is refused, though they are skipped") {
  const std::string tar = pack("ustar", std::vector<Item>(500, {"a"}));
  const Limits limits{.members_floor = 100};
  CHECK(unpack(tar, {}, limits).entries.size() == 500);
  CHECK(unpack(compress("gzip", tar), {.exclude = {"a"}}, limits).complains("f", "members"));
}

TEST_CASE("memory is bounded for windows, headers and problems") {
  for (const std::string filter : {"xz", "zstd"}) {
    CHECK(unpack(compress(filter, "x"), {}, {.window_bytes = 1024}).complains("f", "memory"));
  }
  const std::string tar = pack("gnutar", {{std::string(500'000, 'n')}});
  CHECK(unpack(tar, {}, {.header_bytes = 1000}).complains("f", "headers"));
  const std::string rars = pack("ustar", std::vector<Item>(9, {"a", "Rar!\x1a\x07"}));
  CHECK(unpack(rars, {}, {.problems = 3}).problems.size() == 4);
}
