#include "summary/error_lines.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

using errkb::model::Span;
using Spans = std::vector<Span>;

namespace {

Spans found_in(std::string_view text) {
  Spans segments;
  errkb::summary::ErrorLineFinder().find(text, segments);
  return segments;
}

void check_all(std::initializer_list<std::string_view> lines, bool are_errors) {
  for (const std::string_view line : lines) {
    CAPTURE(std::string(line));
    CHECK(found_in(line).size() == (are_errors ? 1 : 0));
  }
}

}  // namespace

TEST_CASE("an error level is enough, however the logger writes it") {
  check_all(
      {"2031-04-05 10:00:01,5 ERROR ledger is sealed", "FATAL: ledger is sealed",
       "2031-04-05 10:00:01 - books - CRITICAL - ledger is sealed", "SEVERE: ledger is sealed",
       "2031/04/05 10:00:01 [emerg] 7#7: ledger is sealed", "[10:00:01 ERR] ledger is sealed",
       "[Sat Apr 05 10:00:01 2031] [core:crit] ledger is sealed", "ERROR:root:ledger is sealed",
       "ts=1 level=error msg=sealed", R"({"level":"fatal","msg":"sealed"})",
       R"({"level":50,"msg":"sealed"})", R"({"t":1,"s":"E","msg":"sealed"})",
       "E0306 10:00:01.5 7 a.cc:9] sealed", "[rank3]:[E306 10:00:01.5 a.cpp:9] sealed",
       "04-05 10:00:01.500  812  813 E Books: sealed", "E/Books( 812): sealed",
       "npm ERR! code E404", "2031-04-05T10:00:01Z stderr F E0306 10:00:01.5 7 a.go:9] sealed"},
      true);
}

TEST_CASE("exceptions and statements of failure need no level") {
  check_all({"KeyError: 'x'",
             "java.io.EOFException",
             "KeyError: 0",
             "db.errors.DuplicateTable: a",
             "ld: error: undefined symbol: seal",
             "cc fatal   : no input",
             "socket.gaierror: [Errno -2] no name",
             "panic: ledger is sealed",
             "thread 'main' panicked at a.rs:1:2:",
             "a.c:1:2: error: no ledger",
             "error[E0382]: use of moved value",
             "fatal: not a ledger",
             "rank 0 failed",
             "Apr  5 10:00:02 web1 app[9]: unable to seal",
             "open ledger: permission denied",
             "WARN sealing timed out",
             "app[9]: segfault at 0 ip 7f",
             "3 errors generated.",
             "done: ok=4 failed=2",
             "error: null pointer in ledger",
             "test_a.py::test_b FAILED [ 9%]",
             "连接账本失败",
             "错误：无法打开账本",
             "INFO retrying after java.io.IOException: sealed",
             R"({"msg":"sealing","error":"no ledger"})"},
            true);
}

TEST_CASE("frames, names, counts of nothing and routine levels are not errors") {
  check_all({"Traceback (most recent call last):",
             "  File \"a.py\", line 3, in fail",
             "    raise ValueError(\"cannot seal\")",
             "\tat a.b.Ledger.fail(Ledger.java:3)",
             "ERROR 04-05 10:00:01 [a.py:9]   File \"a.py\", line 3, in seal",
             "   12 |   puts(\"failed\");",
             "    log.warn(\"cannot seal\")",
             "0 errors, 2 warnings",
             "ok=4 failed=0",
             "sealed, error: none",
             R"({"error":null,"n":1})",
             "error rate 0.2",
             "val error: 0.031",
             "cc -Werror a.c",
             "tail error.log",
             "Setting up libgpg-error0",
             "test_failed_login PASSED",
             "2031-04-05 10:00:01 INFO sealing failed, will retry",
             "level=debug msg=\"cannot seal\"",
             R"({"level":30,"msg":"sealing failed"})",
             "I0306 10:00:01.5 7 a.cc:9] sealing failed",
             "WARN ledger is large",
             "plan e is ready",
             "处理完成，失败 0 条",
             "错误率 0.1",
             "Restart on failure is enabled"},
            false);
}

TEST_CASE("segments end at carriage returns and line feeds, and are appended in order") {
  CHECK(found_in("").empty());
  CHECK(found_in("ok\r\nit failed, error\r\n5%\rfatal: x") == Spans{{4, 20}, {25, 33}});
}

TEST_CASE("healthy logs stay nearly quiet") {
  std::string alarms;
  for (const auto& entry : std::filesystem::directory_iterator(ERRKB_SOURCE_DIR "/kb/healthy")) {
    std::ifstream file(entry.path());
    for (std::string line; std::getline(file, line);) {
      if (!found_in(line).empty()) alarms += line + "\n";
    }
  }
  CAPTURE(alarms);
  CHECK(std::ranges::count(alarms, '\n') <= 3);
}
