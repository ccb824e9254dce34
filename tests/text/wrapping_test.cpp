#include "text/wrapping.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "reading.hpp"
#include "text/cleaner.hpp"

using namespace errkb;
using namespace std::string_literals;
using reading::raw_of;
using reading::utf16;

namespace {

constexpr std::size_t part_bytes = std::size_t{16} * 1024;

std::string line_listing(std::string_view bytes) { return reading::read(bytes).listing(); }

std::string docker(const std::string& escaped, const std::string& stream = "stderr") {
  return R"({"log":")" + escaped + R"(","stream":")" + stream +
         R"(","time":"2024-03-05T10:00:00Z"})" + "\n";
}

std::string cri(const std::string& rest) { return "2024-03-05T10:00:00.5Z " + rest + "\n"; }

std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string mixed_log() {
  return "plain line\n" + docker(R"(\u001b[31mred \"x\" \ud83d\ude00\r\n)") + cri("stdout P 错") +
         cri("stdout P a\rb") + cri(R"(stdout F {"msg":"one\ntwo","n":[1,{"k":"v w"}]})") +
         docker(R"({\"msg\":\"in \\\"side\\\"\"}\n)") + R"({"MESSAGE":[104,105,10,255],"ts":1})" +
         "\r\nweb-1  | " + R"({"event":"up now","ok":true})" + "\n" + cri("stderr P open");
}

}  // namespace

TEST_CASE("Docker's and journald's lines give the message alone") {
  CHECK(line_listing(docker(R"(say \"hi\"\t\\ \/\n)") + "plain\n" + docker(R"(a\nb\r\n)")) ==
        "1:say \"hi\"\t\\ /\n2:plain\n3:a\n3:b\n");
  CHECK(line_listing(
            R"( { "time" : "t", "attrs": {"a": "b c"}, "stream" : "stdout", "log" : "x" })") ==
        "1:x\n");
  CHECK(line_listing(R"({"log":"x\n","time":"t"})") == "1:x\n");
  CHECK(line_listing(R"({"_CMDLINE":"sh -c x","MESSAGE":"it broke"})") == "1:it broke\n");
  CHECK(line_listing(R"({ "MESSAGE" : [ 27, 91, 109, 104, 105, 10, 180, 237, 206, 243 ] })") ==
        "1:hi\n1:错误\n");
}

TEST_CASE("decoded text is cleaned") {
  CHECK(
      line_listing(docker(R"(\u001b[1mb\u001b[0m\u0000c \u9519\ud83d\ude00\u00a0\ud83d.\udc00)")) ==
      "1:b c 错😀 \ufffd.\ufffd\n");
  CHECK(line_listing(docker(R"(C:\dir \u12 \u+123)")) == "1:C:\\dir \\u12 \\u+123\n");
  CHECK(line_listing(docker("caf\xe9 ok")) == "1:caf\ufffd ok\n");
  // The third character ends in the byte of a backslash.
  CHECK(line_listing(docker("\xb4\xed\xce\xf3\xd5\x5cn \\u9519")) == "1:错误誠n 错\n");
  CHECK(line_listing("\xef\xbb\xbf" + docker("a")) == "1:a\n");
  CHECK(line_listing("\xef\xbb\xbf" + cri("stdout F a\r") + cri("stdout F \x1b[1mb")) ==
        "1:a\n2:b\n");
}

TEST_CASE("UTF-16 gives the same segments") {
  CHECK(line_listing(utf16(mixed_log())) == line_listing(mixed_log()));
  CHECK(raw_of(utf16(docker(R"(上 \"a\" b)")), "\"a\"") == utf16(R"(\"a\")").substr(2));
}

TEST_CASE("any other object gives its message, its prose, and then itself") {
  const std::string line =
      R"({"level":"error","err":{"stack":"E: x\n  at f","why":["no disk"]},"msg":"failed"})";
  CHECK(line_listing(line) == "1:failed\n1:E: x\n1:  at f\n1:no disk\n1:" +
                                  R"({"level":"error","err":{"stack":"","why":["no disk"]},)"s +
                                  R"("msg":"failed"})" + "\n");
  const std::string words = repeated("word ", 30);
  const std::string token = repeated("token", 30);
  CHECK(line_listing(R"({"a":")" + words + R"(","b":")" + token + R"("})") ==
        "1:" + words + "\n1:" + R"({"a":"","b":")" + token + "\"}\n");
  CHECK(
      line_listing(R"({"log":"db","time":1,"error":"no disk"})").starts_with("1:db\n1:no disk\n"));
  CHECK(line_listing(R"({"n":1,"msg":"cut \"sho)").starts_with("1:cut \"sho\n"));
}

TEST_CASE("an object may follow a label") {
  for (const std::string label : {"web-1  | ", "\x1b[36mweb |\x1b[0m ", "[pod/web/app] ",
                                  "2024-03-05 10:00:00,1 INFO ", "Mar  5 10:00:00 h web[7]: "}) {
    CHECK(line_listing(label + R"({"msg":"a \"b\""})").starts_with("1:a \"b\"\n"));
  }
}

TEST_CASE("what only looks wrapped stays as it is") {
  for (const std::string line :
       {"{foo}", "{'a': 'b c'}", R"({"a": True, "b": "c d"})", R"({"a b", "c d"})", "{}", "{ ",
        R"({"a":"b c"} and more)", R"(KeyError: {"a":"b c"})", R"(    {"a": "b c"})",
        R"(  12 | {"a": "b c"})", "2024-03-05T10:00:00Z stdout Failed", "see stdout F x"}) {
    const reading::Result result = reading::read(line + "\n");
    CHECK(result.listing() == "1:" + line + "\n");
    CHECK(result.wrapped.empty());
  }
  CHECK(reading::read(R"({"a":)" + repeated("[", 5000)).wrapped.empty());
}

TEST_CASE("envelopes nest, to a limit") {
  CHECK(line_listing(cri(R"(stdout F {"log":"a\n","stream":"stdout"})")) == "1:a\n");
  std::string line = "core";
  for (int depth = 1; depth <= 6; ++depth) {
    std::string escaped;
    for (const char byte : line) escaped += (byte == '"' || byte == '\\' ? "\\"s : ""s) + byte;
    line = R"({"MESSAGE":")" + escaped + R"("})";
    CHECK((line_listing(line) == "1:core\n") == (depth <= 4));
  }
}

TEST_CASE("CRI parts of one stream are joined on their first line") {
  CHECK(line_listing(cri("stderr P a") + cri("stderr P b\r") + cri("stderr F c") + "next") ==
        "1:abc\n4:next\n");
  CHECK(line_listing(cri("stderr P a") + cri("stdout F b") + cri("stdout P c") + "d\n" +
                     cri("stdout F") + cri("stdout P e")) == "1:a\n2:b\n3:c\n4:d\n6:e\n");
  CHECK(line_listing(cri("stderr P 1%\r2%\r\xe9\x94") + cri("stderr F \x99!")) ==
        "1:1%\n1:2%\n1:错!\n");
  CHECK(line_listing("2024-03-05T18:00:00.123456789+08:00 stdout F  a") == "1: a\n");
}

TEST_CASE("Docker's parts are joined only where Docker splits") {
  const std::string part(part_bytes, 'x');
  CHECK(line_listing(docker("a") + docker("b\\n")) == "1:a\n2:b\n");
  CHECK(line_listing(docker(part) + docker(part) + docker("b\\n") + "c") ==
        "1:" + part + part + "b\n4:c\n");
  CHECK(line_listing(docker(part + "\\n") + docker("b")) == "1:" + part + "\n2:b\n");
  CHECK(line_listing(docker(part) + docker("b", "stdout")) == "1:" + part + "\n2:b\n");
}

TEST_CASE("a message of more parts than a block holds keeps its bytes and lines") {
  const std::string part(part_bytes, 'x');
  for (const std::string& line : {docker(part), cri("stdout P " + part)}) {
    const reading::Result result = reading::read("first\n" + repeated(line, 7) + "last");
    CHECK(result.listing() == "1:first\n2:" + repeated(part, 3) + "\n5:" + repeated(part, 3) +
                                  "\n8:" + part + "\n9:last\n");
  }
}

TEST_CASE("a file must not be cut after a part") {
  const auto continues = [](std::string line) {
    line.pop_back();
    return text::continues_on_next_line(line);
  };
  const std::string part(part_bytes, 'x');
  CHECK(continues(cri("stdout P a\rb\r")));
  CHECK(continues(docker(part)));
  CHECK(continues(docker(part + R"(\\n)")));
  CHECK_FALSE(continues(cri("stdout F a")));
  CHECK_FALSE(continues(docker("a")));
  CHECK_FALSE(continues(docker(part + R"(\n)")));
  CHECK_FALSE(continues(part + "\n"));
  CHECK_FALSE(continues("\n"));
}

TEST_CASE("a match leads back to its exact bytes") {
  CHECK(raw_of("x\n" + docker(R"(a\n\"b\u9519\" c)"), "\"b错") == R"(\"b\u9519)");
  CHECK(raw_of(docker(R"(\u001b[1ma\u001b[0mb\u001b[K)"), "ab") == R"(a\u001b[0mb)");
  CHECK(raw_of(docker(R"(\ud83d\ude00!)"), "😀") == R"(\ud83d\ude00)");
  CHECK(raw_of(docker(R"({\"msg\":\"a\\n\\\"q\\\"\"})"), "\"q\"") == R"(\\\"q\\\")");
  CHECK(raw_of(R"({"MESSAGE":[97,98, 99,100]})", "bc") == "98, 99");
  CHECK(raw_of(R"({"a":"x\ny","type":"gone"})", R"("type":"gone")") == R"("type":"gone")");
  CHECK(raw_of(docker("a \xb4\xed\xce\xf3"), "误") == "\xce\xf3");
  const std::string parts = cri("stdout P ab") + cri("stdout F cd") + "after\n";
  CHECK(raw_of(parts, "bc") == "b\n2024-03-05T10:00:00.5Z stdout F c");
  CHECK(raw_of(parts, "after") == "after");
  CHECK(raw_of(utf16(parts), "bc") == utf16(raw_of(parts, "bc")).substr(2));
}

TEST_CASE("wrapped lines are listed with their times") {
  const std::vector<reading::Wrapped> expected{
      {"a\rb", "2024-03-05T10:00:00Z", false},
      {"c\r"s + R"({"msg":"c","ts":2})", "2024-03-05T10:00:00.5Z", true},
      {R"({"ts":17.25,"in":{"time":"x"}})", "17.25", true},
      {"d", "1709632800000000", false},
      {"e", "", false}};
  CHECK(reading::read(docker(R"(a\nb\n)") + "plain\n" + cri(R"(stdout P {"msg":)") +
                      cri(R"(stdout F "c","ts":2})") + R"({"ts":17.25,"in":{"time":"x"}})" + "\n" +
                      R"({"MESSAGE":"d","__REALTIME_TIMESTAMP":"1709632800000000"})" + "\n" +
                      R"({"MESSAGE":"e"})")
            .wrapped == expected);
}

TEST_CASE("JSON longer than a block is cut at its line breaks, or read in windows") {
  for (const std::string filler :
       {R"(at \"f\"\n)", R"(no break. )", R"(\u9519\u8bef)", R"(\\n\\\\)", R"(odd\u000a)"}) {
    const std::string some = repeated(filler, 700) + R"(it \"broke\")";
    const std::string log = docker(repeated(some, 20) + R"(\nend\n)") + docker("next");
    for (const std::string& bytes : {log, utf16(log)}) {
      const reading::Result result = reading::read(bytes, {R"(it "broke")"});
      REQUIRE(result.found.size() == 20);
      const std::string raw = bytes == log ? R"(it \"broke\")" : utf16(R"(it \"broke\")").substr(2);
      for (const reading::Segment& found : result.found) {
        CHECK(bytes.substr(found.byte_offset, found.byte_length) == raw);
      }
      CHECK(result.listing().find("\n1:end\n") != std::string::npos);
      CHECK(result.listing().ends_with("\n2:next\n"));
    }
  }
}

TEST_CASE("a reader can start in the middle of a file") {
  text::BlockReader reader({}, text::Wrapping::by_line, 1000);
  std::uint64_t offset = 0;
  std::uint64_t next_line = 0;
  const text::BlockReader::Sink sink = [&](const text::Block& block) {
    next_line = block.first_line() + block.line_feeds();
    if (block.first_line() == 1) offset = block.origin_of({0, 1}).first;
  };
  reader.feed(docker("a") + cri("stdout P b"), sink);
  CHECK(offset == 1008);
  CHECK(next_line == 2);
  reader.feed(cri("stdout F c"), sink);
  CHECK(next_line == 4);
}

TEST_CASE("a wrapped line is noticed wherever it lies") {
  for (std::size_t length = 0; length < 150; ++length) {
    const std::string plain = std::string(length, 'x') + "\n";
    CHECK(reading::read(repeated(plain + docker("a"), 2)).wrapped.size() == 2);
    CHECK(reading::read(repeated(plain + cri("stdout F"), 2)).wrapped.size() == 2);
  }
}

TEST_CASE("the quick way of removing colours agrees with the thorough one") {
  std::mt19937 random(1);
  text::Cleaner cleaner({});
  for (int round = 0; round < 3000; ++round) {
    std::string raw = reading::damaged("\x1b[1;31merror\x1b[0m:\t✗ it \x1b[Kbroke\x1b[", random);
    std::erase_if(raw, [](char byte) { return byte == '\r' || byte == '\n'; });
    std::string thorough;
    cleaner.append_cleaned(raw, thorough);
    text::TracedText quick;
    cleaner.append_cleaned({raw}, quick);
    REQUIRE(quick.view().bytes == thorough);
  }
}

TEST_CASE("damaged lines give clean text and the right line numbers, however they are chunked") {
  std::mt19937 random(2);
  const std::string part = repeated(R"(a \"b\n)", part_bytes / 7) + "cut here";
  const std::string large = repeated(docker(part), 5) + mixed_log() +
                            repeated(cri("stdout P " + repeated("1%...\r", 2700)), 5) +
                            docker(repeated(part, 5)) + mixed_log();
  for (int round = 0; round < 1500; ++round) {
    const std::string log = reading::damaged(round % 150 < 2 ? large : mixed_log(), random);
    const std::string whole = "first line\n" + log + "\n\nlast";
    const reading::Result result = reading::read(round % 5 == 0 ? utf16(whole) : whole);
    REQUIRE(result.segments.back().line == 1 + std::ranges::count(whole, '\n'));
  }
}
