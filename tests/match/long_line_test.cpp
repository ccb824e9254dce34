#include <doctest/doctest.h>

#include "match/oracle.hpp"
#include "text/block_reader.hpp"

using namespace errkb;

namespace {

std::unique_ptr<match::Matcher> matcher_for(const std::vector<std::string>& patterns) {
  oracle::Records records(patterns.size());
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    records[index].id = std::to_string(index);
    records[index].patterns = {patterns[index]};
  }
  return oracle::compile(records);
}

std::string repeated(const std::string& unit, std::size_t bytes) {
  std::string text;
  while (text.size() < bytes) text += unit;
  return text;
}

}  // namespace

TEST_CASE("a message is found once, whole, wherever the windows of a long line fall") {
  const auto matcher = matcher_for({R"(port (?P<port>\d+))"});
  const std::string message = "port 1234567890";
  std::mt19937 random(1);
  const std::size_t handover = text::max_block_bytes - text::window_overlap_bytes;
  for (const std::string filler : {"x", "错", "\xb4\xed", "\x1b[1mx"}) {
    for (const std::size_t edge : {handover - 768, handover - 256, text::max_block_bytes}) {
      for (std::size_t before = edge - 24; before < edge + 8; before += 3) {
        const std::string start = "first line\n" + repeated(filler, before);
        const std::string log =
            fmt::format("{0}{1}{2}\n{1}", start, message, repeated(filler, 70'000));
        const oracle::Hits hits = oracle::fast_hits(*matcher, log, 40'000, random);
        INFO(filler, " ", before);
        REQUIRE(hits.size() == 2);
        CHECK(hits[0].line == 2);
        CHECK(hits[0].captures.at(0).second == "1234567890");
        CHECK(hits[0].byte_offset == start.size());
        CHECK(hits[0].byte_length == message.size());
        CHECK(hits[0].text.size() < 500);
        CHECK(hits[1].line == 3);
      }
    }
  }
}

TEST_CASE("the edge of a window is not the edge of its line") {
  const auto matcher = matcher_for({"^xx", "xx$", R"(\bxx)", "^start", "end$"});
  std::mt19937 random(1);
  const std::string line = "start" + repeated("x", 300'000) + "end\n";
  const oracle::Hits hits = oracle::fast_hits(*matcher, line, 1 << 20, random);
  REQUIRE(hits.size() == 2);
  CHECK(hits[0].record == 3);
  CHECK(hits[1].record == 4);
  CHECK(oracle::fast_hits(*matcher, line, 7, random) == hits);
}

TEST_CASE("a pattern that gives up does not hide another's hits") {
  const auto matcher = matcher_for({"(a+)+(?<!a)b", "disk full"});
  std::mt19937 random(1);
  const oracle::Hits hits =
      oracle::fast_hits(*matcher, repeated("a", 500'000) + "b disk full", 1 << 20, random);
  REQUIRE(hits.size() == 1);
  CHECK(hits[0].record == 1);
}

TEST_CASE("every branch of a very wide pattern is found") {
  std::string source = "never";
  std::string log = "first line\n";
  for (int branch = 0; branch < 100; ++branch) {
    source += "|left" + std::to_string(branch) + "x.*right" + std::to_string(branch) + "x";
    log += "left" + std::to_string(branch) + "x right" + std::to_string(branch) + "x\n";
  }
  std::mt19937 random(1);
  CHECK(oracle::check_agreement(*matcher_for({source}), log, random) == 100);
}
