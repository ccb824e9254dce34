// What errkb.h lets threads share. A race shows under ERRKB_SANITIZE=thread; the results are
// checked in every build.
#include <array>
#include <atomic>
#include <fstream>
#include <latch>
#include <memory>
#include <mutex>
#include <thread>

#include "capi/fixture.hpp"

namespace {

using Matcher = std::shared_ptr<errkb_matcher>;
using Report = std::shared_ptr<errkb_report>;

constexpr std::array modes{ERRKB_MODE_MATCH, ERRKB_MODE_SCAN, ERRKB_MODE_DIAGNOSE,
                           ERRKB_MODE_SUMMARY};
constexpr std::size_t reader_count = 2 * modes.size();
constexpr int reloads = 4;
constexpr int least_rounds = 2;

constexpr std::string_view log_text =
    "2025-03-06 17:42:19 [rank1]: Traceback (most recent call last):\n"
    "2025-03-06 17:42:19 [rank1]: torch.OutOfMemoryError: CUDA out of memory. Tried to allocate "
    "2.00 GiB\n"
    "srun: error: gpu07: task 1: Exited with exit code 1\n"
    "ERROR the sprocket failed, password=hunter22\n"
    "\x1b[31m错误\x1b[0m queue mail is full\n";

/// Relaxed, or the test itself would order the threads and hide their races.
constexpr auto unordered = std::memory_order_relaxed;

template <class Function, class... Arguments>
std::string text_from(Function function, Arguments... arguments) {
  char* text = nullptr;
  errkb_error* error = nullptr;
  const errkb_status status = function(arguments..., &text, &error);
  std::string result = status == ERRKB_OK ? text : errkb_error_message(error, nullptr);
  if (status != ERRKB_OK) FAIL_CHECK(result);
  errkb_string_free(text);
  errkb_error_free(error);
  return result;
}

Matcher matcher_of(const errkb_db* db) {
  errkb_matcher* matcher = nullptr;
  CHECK(errkb_matcher_new(db, nullptr, &matcher, nullptr) == ERRKB_OK);
  return {matcher, errkb_matcher_free};
}

/// Of the log as bytes, then of the folder.
Report report_of(const Matcher& matcher, errkb_mode mode, const char* folder = nullptr) {
  errkb_scanner_options options = ERRKB_SCANNER_OPTIONS_INIT;
  options.mode = mode;
  options.threads = 3;
  options.redact = mode == ERRKB_MODE_SUMMARY ? 1 : 0;
  errkb_scanner* scanner = nullptr;
  errkb_report* report = nullptr;
  errkb_scanner_new(matcher.get(), &options, &scanner, nullptr);
  errkb_scanner_feed(scanner, log_text.data(), log_text.size(), nullptr);
  if (folder != nullptr) errkb_scanner_feed_paths(scanner, &folder, 1, nullptr);
  CHECK(errkb_scanner_finish(scanner, &report, nullptr) == ERRKB_OK);
  errkb_scanner_free(scanner);
  return {report, errkb_report_free};
}

/// The readers' view of the world. They first use all that is built lazily at the same moment.
struct Sharing : Fixture {
  Sharing() {
    const std::string cache = folder + "/cache";
    const errkb_db_options options{sizeof options, 0, nullptr, cache.c_str(), nullptr, 0, 0};
    errkb_db_close(db);
    REQUIRE(errkb_db_open((folder + "/store.db").c_str(), &options, &db, nullptr) == ERRKB_OK);
    std::filesystem::create_directory(logs);
    std::ofstream(logs + "/rank0.log") << log_text;
    // Enough for several threads of one scanner.
    std::ofstream long_log(logs + "/rank1.log");
    for (int line = 1; line <= 1500; ++line) {
      long_log << std::string(400, '.') << '\n' << (line % 500 == 0 ? log_text : "");
    }
  }

  void write() {
    for (int round = 0; round < reloads; ++round) {
      const std::string name = "new" + std::to_string(round);
      std::string record = R"({"id": "app/)" + name;
      record += R"(", "signature": "s", "regex": "the )" + name + R"( fell"})";
      const errkb_source source{"records", record.data(), record.size()};
      text_from(errkb_db_import, db, &source, std::size_t{1});
      text_from(errkb_db_add_outcome, db, "app/queue-full", "drain", 1, nullptr, std::size_t{0});
      const Matcher fresh = matcher_of(db);
      const std::scoped_lock lock(newest_mutex);
      newest = fresh;
    }
    is_writing.store(false, unordered);
  }

  /// Gives all that must not depend on the other threads.
  std::string read(errkb_mode mode) {
    const errkb_match* match = errkb_report_match(shared_report.get(), 0);
    errkb_report* explained = nullptr;
    errkb_hit_explain(match->hit, &explained, nullptr);
    std::string seen = errkb_report_json(Report(explained, errkb_report_free).get());
    seen += errkb_hit_json(match->hit);
    seen +=
        text_from(errkb_render, errkb_report_json(shared_report.get()), ERRKB_FORMAT_HTML, "zh");
    seen += errkb_report_json(report_of(first, mode, logs.c_str()).get());

    const std::array<std::uint64_t, 2> offsets{0, log_text.size()};
    std::int32_t label = -1;
    errkb_matcher_label(first.get(), nullptr, log_text.data(), offsets.data(), 1, &label,
                        &explained, nullptr);
    seen += errkb_report_json(Report(explained, errkb_report_free).get());
    errkb_matcher_is_current(first.get());
    return seen + text_from(errkb_db_describe, db, "cuda/out-of-memory", "en");
  }

  bool newest_finds_the_error() {
    std::unique_lock lock(newest_mutex);
    const Matcher current = newest;
    lock.unlock();
    return errkb_report_match_count(report_of(current, ERRKB_MODE_SCAN).get()) >= 2 &&
           text_from(errkb_db_search, db, "queue mail is full", std::size_t{1}, "en")
                   .find("app/queue-full") != std::string::npos;
  }

  std::string logs = folder + "/logs";
  Matcher first;
  Report shared_report;
  std::mutex newest_mutex;
  Matcher newest;
  std::atomic<bool> is_writing = true;
};

}  // namespace

TEST_CASE_FIXTURE(Sharing, "many scanners share a matcher while the store changes") {
  shared_report = report_of(matcher_of(db), ERRKB_MODE_MATCH);
  REQUIRE(errkb_report_match_count(shared_report.get()) >= 2);
  newest = first = matcher_of(db);

  std::array<std::vector<std::string>, reader_count> seen;
  std::latch gate(reader_count + 1);
  std::vector<std::jthread> threads;
  threads.emplace_back([&] {
    gate.arrive_and_wait();
    write();
  });
  for (std::size_t reader = 0; reader < reader_count; ++reader) {
    threads.emplace_back([&, reader] {
      gate.arrive_and_wait();
      for (int round = 0; round < least_rounds || is_writing.load(unordered); ++round) {
        seen.at(reader).push_back(read(modes.at(reader % modes.size())));
        CHECK(newest_finds_the_error());
      }
    });
  }
  threads.clear();

  for (std::size_t reader = 0; reader < reader_count; ++reader) {
    const std::string alone = read(modes.at(reader % modes.size()));
    for (const std::string& together : seen.at(reader)) CHECK(together == alone);
  }
  CHECK(errkb_matcher_is_current(first.get()) == 0);
  CHECK(errkb_matcher_is_current(newest.get()) == 1);
}
