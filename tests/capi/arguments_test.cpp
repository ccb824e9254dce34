#include <cstring>

#include "capi/fixture.hpp"

using namespace std::string_view_literals;

TEST_CASE_FIXTURE(Fixture, "a missing argument is refused") {
  start();
  char* text = nullptr;
  errkb_matcher* no_matcher = nullptr;
  errkb_scanner* no_scanner = nullptr;
  errkb_report* no_report = nullptr;
  const errkb_source nameless{nullptr, nullptr, 0};
  const char* no_id = nullptr;
  for (const errkb_status status : {
           errkb_db_open(nullptr, nullptr, nullptr, nullptr),
           errkb_db_import(nullptr, nullptr, 0, &text, nullptr),
           errkb_db_import(db, nullptr, 1, &text, nullptr),
           errkb_db_import(db, &nameless, 1, &text, nullptr),
           errkb_db_check(nullptr, nullptr, 0, nullptr, &text, nullptr),
           errkb_db_export(db, nullptr, 1, &text, nullptr),
           errkb_db_export(db, &no_id, 1, &text, nullptr),
           errkb_db_remove(db, nullptr, nullptr),
           errkb_db_list(db, nullptr, nullptr, nullptr),
           errkb_db_describe(db, nullptr, nullptr, &text, nullptr),
           errkb_db_search(db, nullptr, 0, nullptr, &text, nullptr),
           errkb_db_graph(db, nullptr, 0, ERRKB_GRAPH_DOT, nullptr, &text, nullptr),
           errkb_db_about(nullptr, nullptr, nullptr, &text, nullptr),
           errkb_db_runbook(nullptr, nullptr, nullptr, &text, nullptr),
           errkb_reports_recurring(nullptr, 1, &text, nullptr),
           errkb_record_draft(nullptr, 1, nullptr, &text, nullptr),
           errkb_db_add_outcome(db, "app/queue-full", nullptr, 1, nullptr, 0, &text, nullptr),
           errkb_db_add_outcome(db, "app/queue-full", "drain", 1, nullptr, 1, &text, nullptr),
           errkb_db_withdraw_outcome(db, nullptr, nullptr),
           errkb_db_outcomes(nullptr, nullptr, &text, nullptr),
           errkb_matcher_new(nullptr, nullptr, &no_matcher, nullptr),
           errkb_scanner_new(nullptr, nullptr, &no_scanner, nullptr),
           errkb_scanner_feed(nullptr, "x", 1, nullptr),
           errkb_scanner_feed(scanner, nullptr, 1, nullptr),
           errkb_scanner_feed(scanner, "x", SIZE_MAX, nullptr),
           errkb_scanner_start_input(nullptr, "x", nullptr),
           errkb_scanner_feed_paths(scanner, nullptr, 1, nullptr),
           errkb_scanner_peek(nullptr, &no_report, nullptr),
           errkb_scanner_finish(scanner, nullptr, nullptr),
           errkb_hit_explain(nullptr, &no_report, nullptr),
       }) {
    CHECK(status == ERRKB_ERROR_ARGUMENT);
  }
  CHECK(errkb_scanner_feed(scanner, nullptr, 0, nullptr) == ERRKB_OK);
}

TEST_CASE("getters take NULL") {
  CHECK(errkb_report_match_count(nullptr) == 0);
  CHECK(errkb_report_problem_count(nullptr) == 0);
  CHECK(errkb_report_problem(nullptr, 0) == nullptr);
  CHECK(errkb_report_match(nullptr, 0) == nullptr);
  CHECK(errkb_report_json(nullptr) == nullptr);
  CHECK(errkb_match_workaround(nullptr, 0) == nullptr);
  CHECK(errkb_match_dead_end(nullptr, 0) == nullptr);
  CHECK(errkb_hit_json(nullptr) == nullptr);
  CHECK(errkb_hit_capture_value(nullptr, 0) == nullptr);
  CHECK(errkb_error_message(nullptr, nullptr) == ""sv);
  CHECK(errkb_version() == std::string_view(ERRKB_VERSION));
}

TEST_CASE_FIXTURE(Fixture, "a failure clears the output and speaks both languages") {
  char stale = 0;
  char* text = &stale;
  errkb_error* error = nullptr;
  CHECK(errkb_db_describe(db, "app/none", nullptr, &text, &error) == ERRKB_ERROR_NOT_FOUND);
  CHECK(text == nullptr);
  CHECK(errkb_error_message(error, "fr") == R"(no record has the id "app/none")"sv);
  CHECK(errkb_error_message(error, "zh_CN.UTF-8") == "没有 id 为“app/none”的记录"sv);
  errkb_error_free(error);
}

TEST_CASE_FIXTURE(Fixture, "options from older and newer headers work") {
  const auto status_with = [this](const errkb_scanner_options& options) {
    errkb_scanner* made = nullptr;
    const errkb_status status = errkb_scanner_new(matcher, &options, &made, nullptr);
    errkb_scanner_free(made);
    return status;
  };
  struct {
    errkb_scanner_options options;
    std::size_t later;
  } newer{};
  CHECK(status_with(newer.options) == ERRKB_OK);
  newer.options.encoding = "klingon";
  CHECK(status_with(newer.options) == ERRKB_ERROR_ARGUMENT);
  newer.options.struct_size = offsetof(errkb_scanner_options, encoding);
  CHECK(status_with(newer.options) == ERRKB_OK);
  newer.options.encoding = nullptr;
  newer.options.struct_size = sizeof newer;
  CHECK(status_with(newer.options) == ERRKB_OK);
  newer.later = 1;
  CHECK(status_with(newer.options) == ERRKB_ERROR_ARGUMENT);
  newer.later = 0;
  const int no_such_mode = 9;
  std::memcpy(&newer.options.mode, &no_such_mode, sizeof no_such_mode);
  CHECK(status_with(newer.options) == ERRKB_ERROR_ARGUMENT);
}
