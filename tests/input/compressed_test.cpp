// zstd, xz, bzip2 and lz4: what lies between streams, and what is left of a damaged one.
#include <doctest/doctest.h>

#include <array>

#include "input/fixture.hpp"

using namespace errkb::input;
using namespace errkb::input::fixture;
using namespace std::string_literals;
using Contents = std::vector<std::string>;

namespace {

constexpr std::array filters{"zstd", "xz", "bzip2", "lz4"};

/// Unpacks the bytes both at once and one by one, which must make no difference.
Result unpack_both_ways(const std::string& bytes) {
  Result result = unpack(bytes);
  MemorySource source(bytes);
  source.step_bytes = 1;
  const Result slow = unpack(source);
  CHECK(slow.contents == result.contents);
  CHECK(slow.problems.size() == result.problems.size());
  return result;
}

/// A frame that is left open after one stored block.
std::string open_zstd_frame(const std::string& text) {
  return std::string(zstd_magic) + "\0\x50"s + field(text.size() << 3U).substr(0, 3) + text;
}

/// An lz4 block, after its size, that holds a text of under 15 bytes as literals.
std::string lz4_block(const std::string& text) {
  return field(text.size() + 1) + static_cast<char>(text.size() << 4U) + text;
}

}  // namespace

TEST_CASE("zeros between and after streams are passed over") {
  for (const std::string filter : filters) {
    for (const std::size_t size : {1, 4, 7, 140'000}) {
      CAPTURE(filter);
      const Result result =
          unpack_both_ways(repeat(compress(filter, "one\n") + std::string(size, '\0'), 2));
      CHECK(result.contents == Contents{"one\none\n"});
      CHECK(result.problems.empty());
    }
  }
}

TEST_CASE("skippable frames may come before, between and after frames") {
  const std::string skippable = "\x50\x2a\x4d\x18\4\0\0\0skip\x5f\x2a\x4d\x18\0\0\0\0"s;
  for (const std::string filter : {"zstd", "lz4"}) {
    CAPTURE(filter);
    const std::string rest = repeat(compress(filter, "one\n") + skippable, 2);
    const Result result = unpack_both_ways(skippable + rest);
    CHECK(result.contents == Contents{"one\none\n"});
    CHECK(result.problems.empty());
  }
}

TEST_CASE("even one stray byte after a stream is told from a cut") {
  for (const std::string filter : filters) {
    CAPTURE(filter);
    const std::string stream = compress(filter, "one\n");
    const Result stray = unpack_both_ways(stream + "\n");
    CHECK(stray.contents == Contents{"one\n"});
    CHECK(stray.complains("f", fmt::format("from byte {}, is something else", stream.size())));
    const Result cut = unpack_both_ways(stream + stream.substr(0, 2));
    CHECK(cut.contents == Contents{"one\n"});
    CHECK(cut.complains("f", "truncated"));
  }
}

TEST_CASE("a stream whose last bytes are cut or wrong gives all its content") {
  for (const std::string filter : filters) {
    for (const int lines : {3, 9000}) {
      CAPTURE(filter);
      const std::string text = log_lines(lines);
      const std::string stream = compress(filter, text);
      // libarchive may write zstd without a checksum, so that the content is the last thing.
      if (filter == "zstd" && (stream[4] & 4) == 0) continue;
      const Result cut = unpack_both_ways(stream.substr(0, stream.size() - 2));
      CHECK(cut.contents == Contents{text});
      CHECK(cut.complains("f", "truncated"));
      const Result wrong = unpack_both_ways(flipped(stream, stream.size() - 2));
      CHECK(wrong.contents == Contents{text});
      CHECK(wrong.complains("f", "damaged"));
    }
  }
}

TEST_CASE("a small xz file gives its lines up to the cut") {
  const std::string text = log_lines(200);
  const std::string stream = compress("xz", text);
  const Result result = unpack_both_ways(stream.substr(0, stream.size() - 40));
  REQUIRE(result.contents.size() == 1);
  CHECK(text.starts_with(result.contents[0]));
  CHECK(result.contents[0].size() > text.size() * 3 / 4);
  CHECK(result.complains("f", "truncated"));
}

TEST_CASE("the block before an invalid or missing one is given") {
  const std::string lz4_header = compress("lz4", "x").substr(0, 7);
  for (const std::string& start : {open_zstd_frame("one\n"), lz4_header + lz4_block("one\n"),
                                   lz4_header + field(0x80000004) + "one\n"}) {
    const Result invalid = unpack_both_ways(start + std::string(20, '\xff'));
    CHECK(invalid.contents == Contents{"one\n"});
    CHECK(invalid.complains("f", "damaged"));
    const Result missing = unpack_both_ways(start);
    CHECK(missing.contents == Contents{"one\n"});
    CHECK(missing.complains("f", "truncated"));
  }
}

TEST_CASE("a wrong zstd checksum is named after the content") {
  std::string frame = open_zstd_frame("one\n");
  frame[4] = 4;   // It has a checksum.
  frame[6] |= 1;  // The block is the last.
  const Result result = unpack_both_ways(frame + "oops");
  CHECK(result.contents == Contents{"one\n"});
  CHECK(result.complains("f", "checksum"));
}

TEST_CASE("a window past the limit is refused, even in a later frame") {
  std::string greedy = open_zstd_frame("two\n");
  greedy[5] = '\x90';  // 256 MiB.
  const Result zstd = unpack(compress("zstd", "one\n") + greedy);
  CHECK(zstd.contents == Contents{"one\n"});
  CHECK(zstd.complains("f", "more than 128 MiB of memory"));

  const std::string xz = compress("xz", "one\n");
  CHECK(unpack(xz, {}, {.window_bytes = 1 << 20}).problems.empty());
  CHECK(unpack(xz, {}, {.window_bytes = 1 << 19}).complains("f", "memory"));
}

TEST_CASE("zstd that needs a dictionary is not called damaged") {
  CHECK(unpack(std::string(zstd_magic) + "\1\x50\7\1\0\0"s).complains("f", "dictionary"));
}

TEST_CASE("legacy lz4 is read when joined, padded or cut") {
  const std::string stream = std::string(legacy_lz4_magic) + lz4_block("a\n") + lz4_block("b\n");
  for (const std::size_t zeros : {0, 2, 9}) {
    const Result result = unpack_both_ways(repeat(stream, 2) + std::string(zeros, '\0'));
    CHECK(result.contents == Contents{"a\nb\na\nb\n"});
    CHECK(result.problems.empty());
  }
  const Result cut = unpack_both_ways(stream.substr(0, stream.size() - 1));
  CHECK(cut.contents == Contents{"a\n"});
  CHECK(cut.complains("f", "truncated"));
  CHECK(unpack(stream + "garbage").complains("f", "damaged"));
}

TEST_CASE("a change to any byte of a stream is at most one problem") {
  for (const std::string filter : filters) {
    const std::string bytes = repeat(compress(filter, log_lines(20)), 2);
    for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
      REQUIRE(unpack(flipped(bytes, offset)).problems.size() <= 1);
    }
  }
}
