#include "summary/line_shape.hpp"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <random>
#include <vector>

#include "draft/draft.hpp"
#include "pattern/pattern.hpp"
#include "summary/error_lines.hpp"

namespace {

struct Case {
  std::string line;
  std::string shape;
};

std::string shape_of(std::string_view line) {
  std::string shape;
  errkb::summary::append_shape(line, shape);
  return shape;
}

/// Also that a record drafted from the shape finds the line again.
void check_all(std::initializer_list<Case> cases) {
  for (const auto& [line, shape] : cases) {
    CHECK(shape_of(line) == shape);
    const std::string source = errkb::draft::draft_record(shape, "").at("regex");
    CAPTURE(source);
    CHECK(errkb::pattern::Pattern(source).matches(line));
  }
}

}  // namespace

TEST_CASE("the logger's prefix is dropped, and the speaker's name kept") {
  check_all({
      {"2031-04-05 10:00:01,5 ERROR [pool 3] a.b.Books: ledger sealed", "a.b.Books: ledger sealed"},
      {"2031-04-05 10:00:01 - books - ERROR - ledger sealed", "ledger sealed"},
      {"2031-04-05T10:00:01Z ERROR 812 --- [main] ledger sealed", "ledger sealed"},
      {"Apr  5 10:00:02 gate books[9]: ledger sealed", "books[<*>]: ledger sealed"},
      {"E0306 10:00:01.5 7 a.cc:9] ledger sealed", "ledger sealed"},
      {"3: [rank3]: KeyError: 'x'", "KeyError: '<*>'"},
      {"web  | (Worker pid=8) ERROR 04-05 10:00:01 [a.py:9] ledger sealed", "ledger sealed"},
      {"2031/04/05 10:00:01 [error] 7#7: *31 ledger sealed", "ledger sealed"},
      {"2031-04-05 10:00:01 UTC [7] FATAL:  ledger sealed", "FATAL: ledger sealed"},
      {"Sealing failed at 10:00:01 again", "Sealing failed at <*> again"},
      {"2031-04-05 10:00:01 ERROR 17", "<*> ERROR <*>"},
  });
}

TEST_CASE("values are replaced, and words and error codes kept") {
  check_all({
      {"lost 10.0.0.1:80 and fe80::a:1 after 1.5 s (0x1f).", "lost <*> and <*> after <*> (<*>)."},
      {"no /a/b.txt or C:\\x\\y at https://h.test/p?q=a, I/O", "no <*> or <*> at <*>, I/O"},
      {"job 123e4567-e89b-12d3-a456-426614174000 on gpu-7 died", "job <*> on <*> died"},
      {"ranks [1, 2, 3] can't join \"blue\" as user=ann",
       "ranks [<*>] can't join \"<*>\" as user=<*>"},
      {"error[E0382]: ORA-00942 and TS2304 in utf-8",
       "error[E0382]: ORA-00942 and TS2304 in utf-8"},
      {"urllib3.exceptions.PoolError: 3 left", "urllib3.exceptions.PoolError: <*> left"},
      {"订单1234支付失败：文件“账本”不在/数据/a.db中", "订单<*>支付失败：文件“<*>”不在<*>中"},
  });
}

TEST_CASE("a structured line keeps its keys and its message") {
  check_all({
      {R"({"ts":1,"level":"error","msg":"lost ledger 7","who":"ann lee","n":3})",
       R"("msg":"lost ledger <*>","who":"<*>","n":<*>})"},
      {R"(time=1 level=error msg="lost \"a\" again" who="ann lee")",
       R"(msg="lost \"<*>\" again" who="<*>")"},
  });
}

TEST_CASE("a shape is short, whole characters, and empty only for an empty line") {
  std::string line = "x";
  for (int count = 0; count < 500; ++count) line += "错";
  CHECK(shape_of(line) == line.substr(0, 298));
  CHECK(shape_of("").empty());
  CHECK(shape_of(" \t") == "<*>");
  CHECK(shape_of(std::string(100'000, 'x')) == "<*>");
}

TEST_CASE("any mixture of punctuation and header words has a shape") {
  const std::vector<std::string> parts{
      "[",      "]",   "(",        ")",     "\"",  "'", "`", "\\",   ":",  "=",     " ",
      " ",      "-",   ".",        "/",     "|",   "{", "7", "a",    "E",  "ERROR", "error",
      "failed", "Apr", "10:00:01", "level", "msg", "“", "”", "失败", "://"};
  std::mt19937 chance(1);
  errkb::summary::ErrorLineFinder finder;
  std::vector<errkb::model::Span> segments;
  for (int round = 0; round < 50'000; ++round) {
    std::string line;
    for (int part = 0; part <= round % 12; ++part) line += parts[chance() % parts.size()];
    CAPTURE(line);
    REQUIRE_NOTHROW(finder.find(line, segments));
    REQUIRE_FALSE(shape_of(line).empty());
  }
}
