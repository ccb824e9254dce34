#include "capi/fixture.hpp"

namespace {

errkb_scanner_options diagnosis() {
  errkb_scanner_options options = ERRKB_SCANNER_OPTIONS_INIT;
  options.mode = ERRKB_MODE_DIAGNOSE;
  return options;
}

std::string job_log() {
  std::string log;
  for (int line = 0; line < 400; ++line) log += "[rank0]: app started\n";
  return log + "[rank1]: Traceback (most recent call last):\n[rank1]: queue mail is full";
}

}  // namespace

TEST_CASE_FIXTURE(Fixture, "a verdict does not depend on the cuts, or on peeking") {
  const errkb_scanner_options options = diagnosis();
  REQUIRE(errkb_scanner_new(matcher, &options, &scanner, nullptr) == ERRKB_OK);
  const std::string log = job_log();
  feed(log);
  const errkb_report* whole = result();
  REQUIRE(errkb_report_match_count(whole) == 1);
  CHECK(errkb_report_match(whole, 0)->hit->line == 402);
  CHECK(std::string_view(errkb_report_json(whole)).find(R"("ranks":[1])") !=
        std::string_view::npos);

  for (const std::size_t size : {7U, 1000U, 5000U}) {
    for (std::size_t at = 0; at < log.size(); at += size) {
      feed(std::string_view(log).substr(at, size));
      if (size > 7) result(errkb_scanner_peek);
    }
    CHECK(errkb_report_json(result()) == std::string_view(errkb_report_json(whole)));
  }
}

TEST_CASE_FIXTURE(Fixture, "the warning of wrapped lines does not depend on the cuts") {
  const errkb_scanner_options options = diagnosis();
  REQUIRE(errkb_scanner_new(matcher, &options, &scanner, nullptr) == ERRKB_OK);
  std::string log;
  for (int line = 0; line < 4000; ++line) log += "[rank0]: app started\r\n";
  log += "[rank1]:   File \"/opt/app/trainer/loops/\r\nstep.py\", line 7, in run";
  feed(log);
  const std::string whole = errkb_report_json(result());
  CHECK(whole.find("4001: lines look wrapped at about 40 columns") != std::string::npos);

  for (const std::size_t size : {1U, 5000U}) {
    for (std::size_t at = 0; at < log.size(); at += size) {
      feed(std::string_view(log).substr(at, size));
      if (size > 1) result(errkb_scanner_peek);
    }
    CHECK(errkb_report_json(result()) == whole);
  }
}

TEST_CASE_FIXTURE(Fixture, "options and reports of the wrong mode are refused") {
  errkb_scanner_options options = diagnosis();
  options.on_hit = [](const errkb_hit*, void*) { return 0; };
  CHECK(errkb_scanner_new(matcher, &options, &scanner, nullptr) == ERRKB_ERROR_ARGUMENT);
  options.mode = ERRKB_MODE_SCAN;
  options.since = "2025-03-06";
  CHECK(errkb_scanner_new(matcher, &options, &scanner, nullptr) == ERRKB_ERROR_ARGUMENT);

  start();
  const errkb_report* lookup = result();
  char* json = nullptr;
  CHECK(errkb_reports_recurring(&lookup, 1, &json, nullptr) == ERRKB_ERROR_ARGUMENT);
}
