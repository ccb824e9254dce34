#include "pattern/pattern.hpp"

#include <doctest/doctest.h>

#include "model/error.hpp"
#include "pattern/wording.hpp"

using namespace errkb;
using pattern::Pattern;

namespace {

/// What matched, or "-".
std::string first_match(std::string_view source, std::string_view line) {
  pattern::Found found;
  if (Pattern(source).search(line, pattern::alphabet_of(line), 0, found) !=
      pattern::Result::match) {
    return "-";
  }
  return std::string(line.substr(found.span.begin, found.span.end - found.span.begin));
}

std::string refusal(const std::string& source) {
  try {
    Pattern(source).validate();
  } catch (const model::Error& error) {
    return error.what();
  }
  return "accepted";
}

bool wording_finds(const std::string& wording, std::string_view line,
                   const std::string& regex = "elsewhere") {
  model::Outline record;
  record.patterns = {regex};
  const auto source = pattern::pattern_for_wording(record, wording);
  return source && Pattern(*source).matches(line);
}

struct Case {
  const char* source;
  const char* line;
  const char* expected;
};

}  // namespace

TEST_CASE("Python and PCRE syntax mean what they mean there") {
  for (const Case& test : std::initializer_list<Case>{
           {"disk FULL", "Disk full", "Disk full"},
           {"(?-i:OOM) kill", "oom kill, OOM KILL", "OOM KILL"},
           {"ab{,2}c", "abbbc abbc", "abbc"},
           {"a{x}", "a{x}", "a{x}"},
           {R"(\u9519\U00008befx\x41\N{DIGIT ONE}\101)", "错误xa1a", "错误xa1a"},
           {"a.{1,2}b", "a错误b", "a错误b"},
           {"a[错误]+b", "a误错b", "a误错b"},
           {"ошибка", "ОШИБКА", "ОШИБКА"},
           {R"(name (\w+))", "name 变量1!", "name 变量1"},
           {R"((?a)name \w+)", "name 变量", "-"},
           {R"(\b错误\b)", "无错误 错误", "错误"},
           {R"([^\W\d]+)", "12变量3", "变量"},
           {"x[^a]", "xA xb", "xb"},
           {"[]a-]+", "b]-a", "]-a"},
           {"[[:digit:]]+", "ab12", "12"},
           {R"(\p{Han}+)", "a错误b", "错误"},
           {R"(\Qa.b\E+)", "axb a.bb", "a.bb"},
           {"(?x) a \\  b # note", "a b", "a b"},
           {R"(\Aab\Z)", "ab", "ab"},
           {"a.{0,2000}z", "a-z", "a-z"},
           {"(?<!not )found", "not found, FOUND", "FOUND"},
           {"fail(?!ed)", "failed FAILs", "FAIL"},
           {R"((\w+) \1)", "a b go GO", "go GO"},
           {"(?P<q>['`])x(?P=q)", "'x` `x`", "`x`"},
           {"(<)?a(?(1)>|;)", "<a a;", "a;"},
           {"a++a", "aaa", "-"},
           {R"(key=\Kv\d)", "key=v1", "v1"}}) {
    CAPTURE(std::string(test.source));
    CHECK(first_match(test.source, test.line) == test.expected);
  }
}

TEST_CASE("named groups are captured by both engines, in every spelling") {
  for (const std::string ending : {"", "(?!x)"}) {
    pattern::Found found;
    const Pattern pattern(
        "(a)(?P<one>b)(?<two>c)(?'three'd)(?P<absent>x)?(?:(?P<dup>y)|(?P<dup>e))" + ending);
    REQUIRE(pattern.search("abcde", pattern::Alphabet::ascii, 0, found) == pattern::Result::match);
    CHECK(found.captures ==
          model::Captures{{"one", "b"}, {"two", "c"}, {"three", "d"}, {"dup", "e"}});
  }
}

TEST_CASE("a mistake is named with its place") {
  CHECK(refusal("ab(c") == "missing ), at character 4 of the pattern");
  CHECK(refusal("ab)c") == "unmatched ), at character 3 of the pattern");
  for (const auto& [source, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"[ab", "missing ]"},
           {"*a", "nothing to repeat"},
           {"a{3,2}", "out of order"},
           {"[z-a]", "bad character range"},
           {R"(C:\Users)", "incomplete escape"},
           {R"(\q)", "unknown escape"},
           {R"(a\2)", "no earlier group"},
           {"(?R)", "not supported"},
           {"(?<=a+)b", "does not compile"},
           {"a*", "empty text"},
           {"error|", "empty text"},
           {R"(\p{Nope})", "unknown property"},
           {std::string(5000, '('), "nested"}}) {
    CAPTURE(refusal(source));
    CHECK(refusal(source).find(cause) != std::string::npos);
  }
}

TEST_CASE("a search that runs away gives up, also where PCRE2 counts no steps") {
  const std::string run(60'000, 'a');
  for (const auto& [source, line] : std::initializer_list<std::pair<const char*, std::string>>{
           {"(a+)+(?<!a)b", run + "b"},
           {R"(\w++(?<!a)!)", run + "!"},
           {R"((?=\w+)(?<!^)(?<!a).)", run},
           {"(?-i).*x(?<!ax)", run + "x"},
           {R"(^(a{1000})a*?\1(?<!a)!)", run + "!"},
           {R"(\w{5000}!)", run.substr(0, 4999) + "!" + run.substr(0, 4999) + "!"}}) {
    CAPTURE(source);
    pattern::Found found;
    CHECK(Pattern(source).search(line, pattern::Alphabet::ascii, 0, found) ==
          pattern::Result::gave_up);
  }
}

TEST_CASE("a line that could not match is decided, however the search would run away") {
  for (const char* source : {R"((a+)+\1b\d)", R"(^(\w+\s?)+(?=\d))", R"((?>a|aa)*a*b{3000})"}) {
    CAPTURE(source);
    pattern::Found found;
    CHECK(Pattern(source).search(std::string(5000, 'a') + "b", pattern::Alphabet::ascii, 0,
                                 found) == pattern::Result::no_match);
  }
}

TEST_CASE("an ordinary search of the longest line stays within its limits") {
  const std::string run(60'000, 'a');
  for (const char* source :
       {R"(^(?:a|b)+ (?!ok)\w+)", R"(^(?!.*(?:one|two|three)).*\bfailed)", R"(^(?=.*a)(?=.*fail))",
        R"((?P<q>a).*?(?P=q) failed)", ".{0,500}failed.{0,500}", R"(^a{50000,}+ failed)"}) {
    CAPTURE(source);
    CHECK(Pattern(source).matches(run + " failed"));
  }
}

TEST_CASE("long fixed text, and one character repeated, keep their meaning in PCRE2") {
  std::string text;
  for (int number = 0; text.size() < 3000; ++number) text += std::to_string(number) + "x";
  CHECK(Pattern(text + "!").matches("see " + text + "!"));
  CHECK(!Pattern(text + "!").matches("see " + text + "x!"));
  CHECK(Pattern("(?<!a)é{2}k{1,65535}!").matches("éÉkK!"));
  CHECK(!Pattern("(?-i)(?<!a)é{2}!").matches("éÉ!"));
  CHECK(Pattern(R"((?<!a)\^+\]+-+)").matches("^^]]--"));
}

TEST_CASE("a byte that is not UTF-8 is one character to every engine") {
  for (const char* source : {"^a..$", "^a(?!b)..$", R"(^a\b..$)"}) {
    CAPTURE(source);
    CHECK(Pattern(source).matches("a\xff\xf0"));
  }
}

TEST_CASE("only a pattern that would match nearly any line has no fixed bytes") {
  for (const char* source : {".+", R"(\w)", R"(\d+)", "e", R"(\S+ \S+)", "^.{20}"}) {
    CAPTURE(source);
    CHECK(Pattern(source).fixed_bytes_in("e 1") == 0);
  }
  CHECK(Pattern(R"([a-z]{3}\d{5})").fixed_bytes_in("abc12345") == 1);
  CHECK(Pattern("the").fixed_bytes_in("the") == 3);
}

TEST_CASE("a long wording is found within a line and with other numbers") {
  const std::string wording = "the ledger of shard 12 was sealed after 300 writes.";
  CHECK(wording_finds(wording, "10:01 The ledger of  shard 7 was sealed after 1 writes"));
  CHECK_FALSE(wording_finds(wording, "the ledger of shard 7 was opened after 1 writes"));
  CHECK(wording_finds("分片 12 的账本在 300 次写入后被封存。", "分片7的账本在 1 次写入后被封存"));
}

TEST_CASE("a short wording must be the whole line") {
  CHECK(wording_finds("GPU OOM", " gpu oom? "));
  CHECK_FALSE(wording_finds("GPU OOM", "no GPU OOM this time"));
  CHECK_FALSE(wording_finds("exit 137", "exit 1"));
}

TEST_CASE("a number that the pattern spells out is kept") {
  const std::string wording = "the container has exited with code 137";
  CHECK(wording_finds(wording, wording, "ExitCode: 137"));
  CHECK_FALSE(wording_finds(wording, "the container has exited with code 1", "ExitCode: 137"));
  CHECK_FALSE(wording_finds(wording, "the container has exited with code 1370", "ExitCode: 137"));
}

TEST_CASE("a wording that a pattern covers is left to the pattern") {
  CHECK_FALSE(wording_finds("quota exceeded on the volume named",
                            "quota exceeded on the volume named tmp", "volume named(?! tmp)"));
}
