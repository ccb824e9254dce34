// Paths, streams, summaries, following and learning, through the C API.

#include <fstream>
#include <functional>
#include <nlohmann/json.hpp>
#include <thread>

#include "capi/fixture.hpp"
#include "capi/sweep.hpp"

using namespace std::string_view_literals;
using nlohmann::json;

namespace {

constexpr std::string_view full = "queue mail is full\n";

/// Gives its bytes a few at a time, and then the end or a stop.
struct Stream {
  std::string_view rest;
  bool stops = false;

  static int read(void* buffer, std::size_t capacity, std::size_t* length, void* self) {
    Stream& stream = *static_cast<Stream*>(self);
    *length = stream.rest.copy(static_cast<char*>(buffer), std::min<std::size_t>(capacity, 7));
    stream.rest.remove_prefix(*length);
    return *length == 0 && stream.stops ? 1 : 0;
  }
};

/// A summary's scanner, which keeps what its callbacks are given.
struct Summarising : Fixture {
  Summarising() {
    options.mode = ERRKB_MODE_SUMMARY;
    options.user_data = this;
  }

  static Summarising& called(void* self) {
    auto& fixture = *static_cast<Summarising*>(self);
    CHECK(std::this_thread::get_id() == fixture.caller);
    return fixture;
  }

  void keep_hits() {
    options.on_hit = [](const errkb_hit* hit, void* self) {
      CHECK(json::parse(errkb_hit_json(hit))["time"] == (hit->time ? json(hit->time) : json()));
      called(self).hits.push_back(json::parse(errkb_hit_json(hit)));
      return 0;
    };
  }

  void keep_output(errkb_format format) {
    options.output_format = format;
    options.on_output = [](const char* text, std::size_t length, void* self) {
      called(self).parts.emplace_back(text, length);
      return called(self).parts.size() == called(self).stop_at_part ? 1 : 0;
    };
  }

  void watch(std::function<bool(const errkb_progress&)> goes_on) {
    watcher = std::move(goes_on);
    options.on_progress = [](const errkb_progress* progress, void* self) {
      return called(self).watcher(*progress) ? 0 : 1;
    };
  }

  errkb_status open() {
    errkb_scanner_free(scanner);
    return errkb_scanner_new(matcher, &options, &scanner, nullptr);
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard): the path is not always needed again.
  std::string append(const std::string& name, std::string_view content) const {
    std::string path = folder + "/" + name;
    std::filesystem::create_directories(std::filesystem::path(path).parent_path());
    std::ofstream(path, std::ios::app) << content;
    return path;
  }

  errkb_status give(const std::string& path,
                    decltype(errkb_scanner_follow)* call = errkb_scanner_feed_paths) {
    const char* const text = path.c_str();
    return call(scanner, &text, 1, nullptr);
  }

  json summary() { return json::parse(errkb_report_json(result())); }

  /// Null after a stop.
  json learn(const std::string& path, errkb_status expected = ERRKB_OK) {
    const char* const text = path.c_str();
    char* answer = nullptr;
    CHECK(errkb_db_learn(db, &text, 1, &options, &answer, nullptr) == expected);
    const json parsed = answer == nullptr ? json() : json::parse(answer);
    errkb_string_free(answer);
    return parsed;
  }

  errkb_scanner_options options = ERRKB_SCANNER_OPTIONS_INIT;
  std::thread::id caller = std::this_thread::get_id();
  std::vector<json> hits;
  std::vector<std::string> parts;
  std::size_t stop_at_part = 0;
  std::function<bool(const errkb_progress&)> watcher;
};

}  // namespace

TEST_CASE_FIXTURE(Summarising, "paths give their hits in order, on the calling thread") {
  append("logs/a.log", repeated(std::string(full) + std::string(2000, '.') + "\n", 600));
  append("logs/b.log", full);
  append("logs/c.txt", full);
  const char* const glob = "*.log";
  options.include = &glob;
  options.include_count = 1;
  options.threads = 4;
  keep_hits();
  REQUIRE(open() == ERRKB_OK);
  CHECK(give(folder + "/logs") == ERRKB_OK);
  CHECK(give(folder + "/missing") == ERRKB_OK);
  REQUIRE(hits.size() == 601);
  for (std::size_t index = 0; index < 600; ++index) REQUIRE(hits[index]["line"] == 2 * index + 1);
  CHECK(hits.back()["file"] == folder + "/logs/b.log");
  const errkb_report* report = result();
  CHECK(errkb_report_problem_count(report) == 1);
  CHECK(errkb_report_match(report, 0)->count == 601);
  CHECK(summary()["files"] == 0);
}

TEST_CASE_FIXTURE(Summarising, "a hit has a time in a scan, and none in a match") {
  keep_hits();
  for (const errkb_mode mode : {ERRKB_MODE_SCAN, ERRKB_MODE_SUMMARY, ERRKB_MODE_MATCH}) {
    options.mode = mode;
    hits.clear();
    REQUIRE(open() == ERRKB_OK);
    for (const std::string_view part : {full, "2025-03-06 17:4"sv, "2:19 up\n"sv, full}) feed(part);
    result();
    REQUIRE(hits.size() == 2);
    CHECK(hits[0]["time"] == nullptr);
    CHECK(hits[1]["time"] == (mode == ERRKB_MODE_MATCH ? json() : json("2025-03-06T17:42:19")));
  }
}

TEST_CASE_FIXTURE(Summarising, "a stream is unpacked, and fed bytes are not") {
  // A zstd frame with one raw block.
  const std::string packed = std::string("\x28\xb5\x2f\xfd\x20\x13\x99\0\0"sv).append(full);
  keep_hits();
  REQUIRE(open() == ERRKB_OK);
  Stream stream{packed};
  CHECK(errkb_scanner_feed_stream(scanner, "s.zst", Stream::read, &stream, nullptr) == ERRKB_OK);
  REQUIRE(hits.size() == 1);
  CHECK(hits[0]["file"] == "s.zst");
  CHECK(hits[0]["text"] == "queue mail is full");
  CHECK(errkb_report_problem_count(result()) == 0);
  feed(packed);
  CHECK(errkb_report_problem_count(result()) == 1);
  CHECK(hits.size() == 1);
}

TEST_CASE_FIXTURE(Summarising, "a stream that stops leaves a partial report") {
  REQUIRE(open() == ERRKB_OK);
  const std::string log = repeated(full, 3);
  Stream stream{log, true};
  CHECK(errkb_scanner_feed_stream(scanner, nullptr, Stream::read, &stream, nullptr) ==
        ERRKB_STOPPED);
  CHECK(feed(full) == ERRKB_STOPPED);
  const json stopped = summary();
  CHECK(stopped["partial"] == true);
  CHECK(stopped["hits"] == 3);
  CHECK(feed(full) == ERRKB_OK);
  CHECK(summary()["partial"] == false);
}

TEST_CASE_FIXTURE(Summarising, "output is one whole document, also after a stop") {
  const std::string path = append("a.log", repeated(std::string(full) + repeated(".\n", 999), 600));
  keep_output(ERRKB_FORMAT_SARIF);
  REQUIRE(open() == ERRKB_OK);
  for (const bool stops : {true, false}) {
    parts.clear();
    stop_at_part = stops ? 1 : 0;
    CHECK(give(path) == (stops ? ERRKB_STOPPED : ERRKB_OK));
    result();
    std::string document;
    for (const std::string& part : parts) document += part;
    const json run = json::parse(document)["runs"][0];
    CHECK(run["properties"]["partial"] == stops);
    CHECK((run["results"].size() == 600) == !stops);
  }
}

TEST_CASE_FIXTURE(Summarising, "the parts of output end between hits") {
  keep_output(ERRKB_FORMAT_JSONL);
  REQUIRE(open() == ERRKB_OK);
  for (const std::string_view part : {"queue a is"sv, " full\nqueue b is full"sv}) feed(part);
  result();
  REQUIRE(parts.size() == 2);
  CHECK(json::parse(parts[0])["captures"]["queue"] == "a");
  CHECK(json::parse(parts[1])["captures"]["queue"] == "b");
}

TEST_CASE_FIXTURE(Summarising, "progress tells the total, and can cancel") {
  const std::string log = repeated(std::string(full) + std::string(2000, '.') + "\n", 2000);
  const std::string path = append("a.log", log);
  errkb_progress last{};
  watch([&](const errkb_progress& progress) { return (last = progress).bytes_read == 0; });
  // So that the scan outlasts the time between two calls.
  options.on_hit = [](const errkb_hit*, void*) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return 0;
  };
  options.threads = 1;
  REQUIRE(open() == ERRKB_OK);
  CHECK(give(path) == ERRKB_STOPPED);
  CHECK(last.bytes_total == log.size());
  CHECK(last.bytes_read < log.size());
  CHECK(summary()["partial"] == true);
}

TEST_CASE_FIXTURE(Summarising, "following gives what is added, until it is stopped") {
  const std::string path = append("a.log", full);
  keep_hits();
  std::size_t written = 1;
  watch([&, calls = 0](const errkb_progress&) mutable {
    if (hits.size() == written && written++ < 3) append("a.log", full);
    return hits.size() < 3 && ++calls < 600;
  });
  REQUIRE(open() == ERRKB_OK);
  CHECK(give(path, errkb_scanner_follow) == ERRKB_STOPPED);
  REQUIRE(hits.size() == 3);
  CHECK(hits.back()["line"] == 3);
  CHECK(summary()["hits"] == 3);
}

TEST_CASE_FIXTURE(Summarising, "a summary that is added counts as if scanned here") {
  const std::string first = append("a.log", "2025-03-06 17:42:19 queue a is full\nFATAL no van\n");
  const std::string second = append("b.log", "2025-04-01 08:00:00 queue b is full\n");
  REQUIRE(open() == ERRKB_OK);
  give(first);
  give(second);
  const json whole = summary();
  give(first);
  const std::string saved = errkb_report_json(result());

  const errkb_source broken{"broken", saved.data(), saved.size() / 2};
  errkb_error* error = nullptr;
  CHECK(errkb_scanner_add_summary(scanner, &broken, &error) == ERRKB_ERROR_ARGUMENT);
  CHECK(json::parse(errkb_error_json(error, nullptr))["problems"][0]["file"] == "broken");
  errkb_error_free(error);
  give(second);
  const errkb_source source{"saved", saved.data(), saved.size()};
  CHECK(errkb_scanner_add_summary(scanner, &source, nullptr) == ERRKB_OK);
  CHECK(summary() == whole);

  options.baseline = &source;
  REQUIRE(open() == ERRKB_OK);
  give(second);
  CHECK(summary()["baseline"]["gone"][0]["template"] == "FATAL no van");
}

TEST_CASE_FIXTURE(Summarising, "learning stores an edge once, and nothing after a stop") {
  import_json(R"({"id": "app/jam", "signature": "jam", "regex": "the sorter has jammed"})");
  const std::string incident = repeated("sent\n", 200) + "the sorter has jammed\n";
  const std::string path = append("a.log", repeated(incident + std::string(full), 20));
  watch([](const errkb_progress&) { return false; });
  CHECK(learn(path, ERRKB_STOPPED) == nullptr);
  options.on_progress = nullptr;
  const json learned = learn(path);
  CHECK(learned["logs_added"] == 1);
  REQUIRE(learned["edges"].size() == 1);
  CHECK(learned["edges"][0]["from"] == "app/jam");
  CHECK(learn(path)["edges"] == learned["edges"]);
  for (const int logs : {1, 0}) {
    char* answer = nullptr;
    REQUIRE(errkb_db_forget(db, &answer, nullptr) == ERRKB_OK);
    CHECK(json::parse(answer)["logs_forgotten"] == logs);
    errkb_string_free(answer);
  }
}

TEST_CASE_FIXTURE(Summarising, "wrong calls about summaries are refused") {
  using sweep::refused;
  const std::string path = append("a.log", full);
  const char* const no_path = nullptr;
  REQUIRE(open() == ERRKB_OK);
  CHECK(errkb_scanner_feed_paths(scanner, nullptr, 1, nullptr) == refused);
  CHECK(errkb_scanner_feed_paths(scanner, &no_path, 1, nullptr) == refused);
  CHECK(errkb_scanner_feed_stream(scanner, "s", nullptr, nullptr, nullptr) == refused);
  CHECK(errkb_scanner_add_summary(scanner, nullptr, nullptr) == refused);
  CHECK(give(path, errkb_scanner_follow) == refused);  // Nothing could stop it.
  CHECK(errkb_db_forget(db, nullptr, nullptr) == refused);
  CHECK(give(path) == ERRKB_OK);
  const std::string saved = errkb_report_json(result());
  const errkb_read_callback overfill = [](void*, std::size_t capacity, std::size_t* length, void*) {
    *length = capacity + 1;
    return 0;
  };
  CHECK(errkb_scanner_feed_stream(scanner, "s", overfill, nullptr, nullptr) == refused);

  const errkb_source source{"saved", saved.data(), saved.size()};
  options.mode = ERRKB_MODE_SCAN;
  watch([](const errkb_progress&) { return false; });
  REQUIRE(open() == ERRKB_OK);
  CHECK(give(path, errkb_scanner_follow) == refused);
  CHECK(errkb_scanner_add_summary(scanner, &source, nullptr) == refused);
  options.baseline = &source;
  CHECK(open() == refused);
  options.baseline = nullptr;
  keep_output(ERRKB_FORMAT_HTML);
  CHECK(open() == refused);
  CHECK(learn(path, refused) == nullptr);
}
