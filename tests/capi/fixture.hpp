#pragma once

#include <doctest/doctest.h>
#include <errkb.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

/// A store with two records of its own, and a matcher over it.
struct Fixture {
  Fixture() {
    REQUIRE(mkdtemp(folder.data()) != nullptr);
    const errkb_db_options options{sizeof options, 1, nullptr, "", nullptr, 0, 0};
    REQUIRE(errkb_db_open((folder + "/store.db").c_str(), &options, &db, nullptr) == ERRKB_OK);
    import_json(R"json([
      {"id": "app/queue-full", "signature": "queue mail is full", "signature_zh": "队列已满",
       "regex": "queue (?P<queue>\\w+) is full", "root_cause": "Nobody reads it.",
       "workarounds": [{"id": "drain", "action": "Drain it", "how": "drain {{queue}}", "success_rate": 0.7}],
       "dead_ends": [{"id": "retry", "action": "Retry", "why_fails": "It stays full.", "fail_rate": 0.9}]},
      {"id": "app/started", "signature": "started", "regex": "app started", "severity": "info"}])json");
    matcher = new_matcher();
  }
  Fixture(const Fixture&) = delete;
  Fixture& operator=(const Fixture&) = delete;
  ~Fixture() {
    errkb_db_close(db);
    errkb_matcher_free(matcher);
    errkb_scanner_free(scanner);
    for (errkb_report* report : reports) errkb_report_free(report);
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }

  void import_json(std::string_view text) const {
    const errkb_source source{"records", text.data(), text.size()};
    char* json = nullptr;
    REQUIRE(errkb_db_import(db, &source, 1, &json, nullptr) == ERRKB_OK);
    errkb_string_free(json);
  }

  [[nodiscard]] errkb_matcher* new_matcher() const {
    const errkb_matcher_options options = ERRKB_MATCHER_OPTIONS_INIT;
    errkb_matcher* made = nullptr;
    REQUIRE(errkb_matcher_new(db, &options, &made, nullptr) == ERRKB_OK);
    return made;
  }

  void start(errkb_hit_callback on_hit = nullptr, void* user_data = nullptr) {
    errkb_scanner_options options = ERRKB_SCANNER_OPTIONS_INIT;
    options.on_hit = on_hit;
    options.user_data = user_data;
    errkb_scanner_free(scanner);
    REQUIRE(errkb_scanner_new(matcher, &options, &scanner, nullptr) == ERRKB_OK);
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard): most tests go by the report alone.
  errkb_status feed(std::string_view bytes) const {
    return errkb_scanner_feed(scanner, bytes.data(), bytes.size(), nullptr);
  }

  const errkb_report* result(decltype(errkb_scanner_finish)* ask = errkb_scanner_finish) {
    REQUIRE(ask(scanner, &reports.emplace_back(), nullptr) == ERRKB_OK);
    return reports.back();
  }

  std::string folder = std::filesystem::temp_directory_path() / "errkb-test-XXXXXX";
  errkb_db* db = nullptr;
  errkb_matcher* matcher = nullptr;
  errkb_scanner* scanner = nullptr;
  std::vector<errkb_report*> reports;
};

inline std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}
