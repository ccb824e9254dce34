#include <nlohmann/json.hpp>
#include <thread>
#include <utility>

#include "capi/fixture.hpp"

using namespace std::string_view_literals;

namespace {

int keep_json(const errkb_hit* hit, void* list) {
  static_cast<std::vector<std::string>*>(list)->emplace_back(errkb_hit_json(hit));
  return 0;
}

nlohmann::json json_of(const errkb_report* report) {
  return nlohmann::json::parse(errkb_report_json(report));
}

}  // namespace

TEST_CASE_FIXTURE(Fixture, "typed getters give the hit, its span and its fixes") {
  const std::string log =
      "app started\r\n错 \x1b[31mqueue \x1b[1mmail is full\x1b[0m!\nqueue b is full";
  start();
  feed(log);
  const errkb_report* report = result();
  REQUIRE(errkb_report_match_count(report) == 1);
  CHECK(errkb_report_match(report, 1) == nullptr);
  const errkb_match& match = *errkb_report_match(report, 0);
  const errkb_hit& hit = *match.hit;
  CHECK(hit.id == "app/queue-full"sv);
  CHECK(hit.severity == ERRKB_SEVERITY_ERROR);
  CHECK(hit.file == nullptr);
  CHECK(hit.line == 2);
  CHECK(match.count == 2);
  CHECK(std::string(hit.text + hit.span_begin, hit.text + hit.span_end) == "queue mail is full");
  CHECK(log.substr(hit.byte_offset, hit.byte_length) == "queue \x1b[1mmail is full");
  CHECK(errkb_hit_capture_name(&hit, 0) == "queue"sv);
  CHECK(errkb_hit_capture_value(&hit, 0) == "mail"sv);
  CHECK(errkb_hit_capture_name(&hit, 1) == nullptr);
  CHECK(errkb_match_workaround(&match, 0)->detail == "drain mail"sv);
  CHECK(errkb_match_workaround(&match, 1) == nullptr);
  CHECK(errkb_match_dead_end(&match, 0)->rate == 0.9);
  CHECK(json_of(report)["matches"][0]["workarounds"][0]["how"] == "drain mail");
}

TEST_CASE_FIXTURE(Fixture, "peeking at every byte changes nothing") {
  const std::string log = "app started\nqueue a is full\rqueue b is full\nqueue c is full";
  std::vector<std::string> plain;
  start(keep_json, &plain);
  feed(log);
  const nlohmann::json expected = json_of(result());

  std::vector<std::string> peeked;
  start(keep_json, &peeked);
  for (const char byte : log) {
    feed({&byte, 1});
    CHECK(json_of(result(errkb_scanner_peek))["partial"] == true);
  }
  CHECK(errkb_report_match(reports.back(), 0)->count == 2);  // The unfinished line counts.
  CHECK(json_of(result()) == expected);
  CHECK(peeked == plain);
}

TEST_CASE_FIXTURE(Fixture, "the hits given and those peeked at are those of the input so far") {
  // An empty first line leaves the encoding in doubt, so whole lines are held back too.
  for (const std::string first : {"\n", "app started\n"}) {
    const std::string log =
        first + "queue a is full\nqueue b is full\rqueue c is full\nqueue d is full";
    std::vector<std::string> given;
    for (std::size_t length = 1; length <= log.size(); ++length) {
      std::vector<std::string> expected;
      start(keep_json, &expected);
      feed(log.substr(0, length));
      result();

      given.clear();
      std::vector<std::string> held;
      start(keep_json, &given);
      for (const char byte : log.substr(0, length)) {
        feed({&byte, 1});
        held = given;
        REQUIRE(errkb_scanner_peek_hits(scanner, keep_json, &held, nullptr) == ERRKB_OK);
      }
      CHECK(held == expected);
      result();
      CHECK(given == expected);
    }
    CHECK(given.size() == 3);
  }
  start();
  CHECK(errkb_scanner_peek_hits(scanner, keep_json, nullptr, nullptr) == ERRKB_ERROR_ARGUMENT);
}

TEST_CASE_FIXTURE(Fixture, "a problem can be read without JSON") {
  start();
  const char* path = "absent.log";
  REQUIRE(errkb_scanner_feed_paths(scanner, &path, 1, nullptr) == ERRKB_OK);
  const errkb_report* report = result();
  CHECK(json_of(report)["problems"][0]["message"] == errkb_report_problem(report, 0));
  CHECK(errkb_report_problem(report, 1) == nullptr);
}

TEST_CASE_FIXTURE(Fixture, "a callback stops the scan, and finishing makes the scanner new") {
  int calls = 0;
  start([](const errkb_hit*, void* count) { return ++*static_cast<int*>(count) == 1 ? 1 : 0; },
        &calls);
  CHECK(feed("queue a is full\nqueue b is full\n\n") == ERRKB_STOPPED);
  CHECK(feed("queue c is full\n") == ERRKB_STOPPED);
  CHECK(json_of(result())["partial"] == true);
  CHECK(calls == 1);

  CHECK(feed("queue d is full\n") == ERRKB_OK);
  const nlohmann::json second = json_of(result());
  CHECK(second["partial"] == false);
  CHECK(second["matches"][0]["line"] == 1);
  CHECK(second["matches"][0]["count"] == 1);
}

TEST_CASE_FIXTURE(Fixture, "each input has its own name, lines and encoding") {
  std::vector<std::string> hits;
  start(keep_json, &hits);
  feed("queue a is full");
  CHECK(errkb_scanner_start_input(scanner, "second", nullptr) == ERRKB_OK);
  feed("\xff\xfe");
  for (const char byte : "queue b is full"sv) feed(std::string{byte, '\0'});
  result();
  REQUIRE(hits.size() == 2);
  const auto second = nlohmann::json::parse(hits[1]);
  CHECK(second["file"] == "second");
  CHECK(second["line"] == 1);
  CHECK(second["byte_offset"] == 2);
}

TEST_CASE_FIXTURE(Fixture,
                  "a hit is explained from the callback, which cannot reenter the scanner") {
  start(
      [](const errkb_hit* hit, void* self) {
        auto& fixture = *static_cast<Fixture*>(self);
        CHECK(fixture.feed("more") == ERRKB_ERROR_ARGUMENT);
        return static_cast<int>(errkb_hit_explain(hit, &fixture.reports.emplace_back(), nullptr));
      },
      static_cast<Fixture*>(this));
  CHECK(feed("queue a is full\nqueue b is full\n\n") == ERRKB_OK);
  REQUIRE(reports.size() == 2);
  CHECK(errkb_match_workaround(errkb_report_match(reports[1], 0), 0)->detail == "drain b"sv);
}

TEST_CASE_FIXTURE(Fixture, "handles are released in any order") {
  start();
  errkb_db_close(std::exchange(db, nullptr));
  errkb_matcher_free(std::exchange(matcher, nullptr));
  feed("queue a is full");
  const errkb_report* report = result();
  errkb_scanner_free(std::exchange(scanner, nullptr));
  CHECK(errkb_report_match(report, 0)->hit->id == "app/queue-full"sv);
}

TEST_CASE_FIXTURE(Fixture, "an import during a scan reaches only later matchers") {
  start();
  feed("queue a is ");
  import_json(
      R"({"id": "app/queue-full", "signature": "s", "regex": "other words", "root_cause": "New."})");
  feed("full");
  CHECK(errkb_report_match(result(), 0)->root_cause == "Nobody reads it."sv);
  errkb_matcher_free(std::exchange(matcher, new_matcher()));
  start();
  feed("queue a is full\nother words");
  CHECK(errkb_report_match(result(), 0)->hit->line == 2);
}

TEST_CASE_FIXTURE(Fixture, "a fix's rate and whether it applies follow the outcomes and the log") {
  import_json(R"({"id": "app/stalled", "signature": "s", "regex": "app stalled", "workarounds": [
      {"id": "wait", "action": "Wait", "success_rate": 0.4, "when": {"seen": "app/started"}}]})");
  char* json = nullptr;
  REQUIRE(errkb_db_add_outcome(db, "app/stalled", "wait", 1, nullptr, 0, &json, nullptr) ==
          ERRKB_OK);
  errkb_string_free(json);
  errkb_matcher_free(std::exchange(matcher, new_matcher()));
  start();
  const auto fix_in = [](const errkb_report* report) {
    return *errkb_match_workaround(errkb_report_match(report, 0), 0);
  };
  feed("app stalled\n");
  CHECK(fix_in(result(errkb_scanner_peek)).applies == 0);
  feed("app started\n");
  const errkb_fix fix = fix_in(result());
  CHECK(fix.applies == 1);
  CHECK(fix.reports == 1);
  CHECK(fix.rate == 0.5);
  CHECK(fix.rate_low == doctest::Approx(1 - fix.rate_high));
}

TEST_CASE_FIXTURE(Fixture, "threads share a matcher") {
  std::vector<std::uint64_t> counts(8);
  {
    std::vector<std::jthread> threads;
    threads.reserve(counts.size());
    for (std::uint64_t& count : counts) {
      threads.emplace_back([this, &count] {
        errkb_scanner* own = nullptr;
        errkb_report* report = nullptr;
        const std::string_view lines = "queue a is full\nqueue 邮件 is full\n";
        errkb_scanner_new(matcher, nullptr, &own, nullptr);
        for (int round = 0; round < 500; ++round) {
          errkb_scanner_feed(own, lines.data(), lines.size(), nullptr);
        }
        errkb_scanner_finish(own, &report, nullptr);
        count = errkb_report_match(report, 0)->count;
        errkb_report_free(report);
        errkb_scanner_free(own);
      });
    }
  }
  CHECK(counts == std::vector<std::uint64_t>(8, 1000));
}
