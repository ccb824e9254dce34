#include <cstring>
#include <fstream>
#include <functional>
#include <set>

#include "capi/fixture.hpp"
#include "capi/sweep.hpp"

using namespace std::string_view_literals;
using namespace sweep;

namespace {

constexpr std::string_view log_line = "queue mail is full\n";

int go_on(const errkb_hit* /*hit*/, void* /*data*/) { return 0; }
int stop(const errkb_progress* /*progress*/, void* /*data*/) { return 1; }

int read_nothing(void* /*buffer*/, size_t /*capacity*/, size_t* length, void* /*stream*/) {
  *length = 0;
  return 0;
}

int read_line_at(void* buffer, size_t capacity, uint64_t offset, size_t* length, void* /*stream*/) {
  *length = log_line.copy(static_cast<char*>(buffer), capacity, std::min(offset, log_line.size()));
  return 0;
}

std::set<std::string> declared_functions() {
  std::set<std::string> names;
  std::ifstream header(ERRKB_SOURCE_DIR "/include/errkb.h");
  for (std::string text; std::getline(header, text, '(');) {
    if (text.find("\nERRKB_API ") == std::string::npos) continue;
    names.insert(text.substr(text.find_last_of(" \n*") + 1));
  }
  return names;
}

#define TRIED(function) (tried.insert(#function), function)
#define VARY(function, ...) vary(#function, TRIED(function), __VA_ARGS__)

struct EntryPoints : Fixture {
  void restart(errkb_mode mode, errkb_progress_callback on_progress = nullptr) {
    errkb_scanner_options chosen = ERRKB_SCANNER_OPTIONS_INIT;
    chosen.mode = mode;
    chosen.on_progress = on_progress;
    errkb_scanner_free(scanner);
    REQUIRE(errkb_scanner_new(matcher, &chosen, &scanner, nullptr) == ok);
  }

  const errkb_report* report_in(errkb_mode mode) {
    restart(mode);
    REQUIRE(feed(log_line) == ok);
    return result();
  }

  static Argument<const errkb_source*> source_of(std::string_view good, errkb_status unreadable,
                                                 errkb_status empty = ok) {
    static std::deque<errkb_source> kept;
    const auto with = [](errkb_source source) { return &kept.emplace_back(source); };
    return {with({"good", good.data(), good.size()}),
            {{"null", nullptr, refused},
             {"nameless", with({nullptr, good.data(), good.size()}), refused},
             {"a long name", with({long_text(), good.data(), good.size()}), ok},
             {"a long path", with({long_text(), nullptr, 0}), unreadable},
             {"an empty path", with({"", nullptr, 0}), unreadable},
             {"no bytes", with({"empty", "", 0}), empty},
             {"SIZE_MAX bytes", with({"huge", "", SIZE_MAX}), refused}}};
  }

  void try_opening() {
    const std::string path = folder + "/other.db";
    REQUIRE(setenv("ERRKB_DB", path.c_str(), 1) == 0);
    const Argument<const char*> store{
        path.c_str(),
        {{"null", nullptr, ok}, {"empty", "", refused}, {"long", long_text(), ERRKB_ERROR_IO}}};
    VARY(errkb_db_open, store,
         options(errkb_db_options{0, 1, nullptr, "", nullptr, UINT32_MAX, 0}));
    unsetenv("ERRKB_DB");
    VARY(errkb_matcher_new, needed(db), options(errkb_matcher_options{0, -1}));
    VARY(errkb_scanner_new, needed(matcher), scanner_options);
  }

  void try_reading() {
    VARY(errkb_db_check, needed(db), source_of(record, ok), size(1), language);
    VARY(errkb_db_export, needed(db), texts(id.good, not_found, not_found), size(1));
    VARY(errkb_db_export_all, needed(db));
    VARY(errkb_db_list, needed(db), language);
    VARY(errkb_db_describe, needed(db), id, language);
    VARY(errkb_db_search, needed(db), text("queue", refused, ok, ok), any_number<size_t>(1),
         language);
    VARY(errkb_db_graph, needed(db), id, any_number(1U), choice(ERRKB_GRAPH_SVG), language);
    VARY(errkb_db_about, needed(db), text("nccl", ok, not_found, not_found), language);
    VARY(errkb_db_runbook, needed(db), text("nccl-timeout", ok, not_found, not_found), language);
    VARY(errkb_db_export_outcomes, needed(db), text(id.good, ok, ok, not_found));
    VARY(errkb_record_draft, bytes, size(log_line.size(), refused), any_text("app/new"));
  }

  void try_writing() {
    VARY(errkb_db_import, needed(db), source_of(record, ERRKB_ERROR_RECORD), size(1));
    VARY(errkb_db_remove, needed(db), text("app/other", refused, not_found, not_found));
    VARY(errkb_db_add_outcome, needed(db), id, text("drain", refused, not_found, not_found),
         any_number(1), texts("torch=2.4", refused, refused), size(1));
    import_json(R"({"outcome": "o1", "record": "app/queue-full", "fix": "drain", "worked": true,
                    "time": "2025-03-06T17:42:19Z"})");
    VARY(errkb_db_withdraw_outcome, needed(db), text("o1", refused, not_found, not_found));
    VARY(errkb_db_learn, needed(db), paths, size(1), scanner_options);
    VARY(errkb_db_forget, needed(db));
  }

  void try_feeding() {
    for (const errkb_mode mode :
         {ERRKB_MODE_MATCH, ERRKB_MODE_SCAN, ERRKB_MODE_DIAGNOSE, ERRKB_MODE_SUMMARY}) {
      CAPTURE(mode);
      restart(mode);
      VARY(errkb_scanner_feed, needed(scanner), bytes, size(log_line.size()));
      CHECK(errkb_scanner_feed(scanner, nullptr, 0, nullptr) == ok);
      VARY(errkb_scanner_start_input, needed(scanner), any_text("name"));
      VARY(errkb_scanner_feed_paths, needed(scanner), paths, size(1));
      VARY(errkb_scanner_feed_stream, needed(scanner), any_text("name"), needed(&read_nothing),
           no_data);
      VARY(errkb_scanner_peek, needed(scanner));
      VARY(errkb_scanner_finish, needed(scanner));
    }
    start(go_on);
    VARY(errkb_scanner_peek_hits, needed(scanner), needed(&go_on), no_data);

    const std::array<uint64_t, 2> offsets{0, log_line.size()};
    const std::array<uint64_t, 2> huge{0, INT64_MAX};
    const std::array<uint64_t, 2> falling{UINT64_MAX, 0};
    auto odd_offsets = needed(offsets.data());
    odd_offsets.odd.push_back({"huge", huge.data(), refused});
    odd_offsets.odd.push_back({"falling", falling.data(), refused});
    int32_t label = 0;
    VARY(errkb_matcher_label, needed(matcher), scanner_options, bytes, odd_offsets, size(1),
         needed(&label));
  }

  /// It ends only by a stop, so it has no call that gives ERRKB_OK.
  void try_following() {
    const auto check = [&](const char* const* list, size_t count, errkb_status status) {
      restart(ERRKB_MODE_SUMMARY, stop);
      check_call(TRIED(errkb_scanner_follow), status == ok ? ERRKB_STOPPED : status, scanner, list,
                 count);
    };
    check_call(errkb_scanner_follow, refused, nullptr, paths.good, 1);
    for (const auto& odd : paths.odd) check(odd.value, 1, odd.status);
    for (const auto& odd : size(1).odd) check(paths.good, odd.value, odd.status);
  }

  void try_adding() {
    const char* summary = errkb_report_json(report_in(ERRKB_MODE_SUMMARY));
    VARY(errkb_scanner_add_summary, needed(scanner), source_of(summary, ERRKB_ERROR_IO, refused));
    const errkb_file file{sizeof file, "a.log", nullptr, log_line.size(), 0, read_line_at, nullptr};
    VARY(errkb_scanner_search_part, needed(scanner), options(file, refused),
         Argument<uint64_t>{0, {{"past the end", UINT64_MAX, refused}}},
         Argument<uint64_t>{file.size, {{"0", 0, refused}, {"greatest", UINT64_MAX, ok}}});
    char* part = nullptr;
    REQUIRE(errkb_scanner_search_part(scanner, &file, 0, file.size, &part, nullptr) == ok);
    VARY(errkb_scanner_add_part, needed(scanner), text(part, refused, refused, refused));
    VARY(errkb_part_skip, text(nullptr, ok, refused, refused),
         text(part, refused, refused, refused));
    errkb_string_free(part);
  }

  void try_results() {
    const errkb_report* report = report_in(ERRKB_MODE_DIAGNOSE);
    const errkb_report* absent = nullptr;
    auto list = needed(&report);
    list.odd.push_back({"a list of null", &absent, refused});
    VARY(errkb_reports_recurring, list, size(1));
    VARY(errkb_render, text(errkb_report_json(report), refused, refused, refused),
         choice(ERRKB_FORMAT_HTML_BRIEF), language);
    const errkb_report* found = report_in(ERRKB_MODE_MATCH);
    const errkb_match* match = errkb_report_match(found, 0);
    VARY(errkb_hit_explain, needed(match->hit));

    const auto check_indexed = [](auto* getter, const auto* owner, size_t count) {
      CHECK(getter(nullptr, 0) == nullptr);
      CHECK(getter(owner, count) == nullptr);
      CHECK(getter(owner, SIZE_MAX) == nullptr);
    };
    check_indexed(TRIED(errkb_report_match), found, 1);
    check_indexed(TRIED(errkb_report_problem), found, 0);
    check_indexed(TRIED(errkb_match_workaround), match, 1);
    check_indexed(TRIED(errkb_match_dead_end), match, 1);
    check_indexed(TRIED(errkb_hit_capture_name), match->hit, 1);
    check_indexed(TRIED(errkb_hit_capture_value), match->hit, 1);
  }

  void try_null_handles() {
    CHECK(TRIED(errkb_version)() == std::string_view(ERRKB_VERSION));
    CHECK(TRIED(errkb_matcher_is_current)(nullptr) == 0);
    CHECK(TRIED(errkb_report_match_count)(nullptr) == 0);
    CHECK(TRIED(errkb_report_problem_count)(nullptr) == 0);
    CHECK(TRIED(errkb_report_json)(nullptr) == nullptr);
    CHECK(TRIED(errkb_hit_json)(nullptr) == nullptr);
    CHECK(TRIED(errkb_error_message)(nullptr, long_text()) == ""sv);
    CHECK(TRIED(errkb_error_json)(nullptr, "") == "null"sv);
    TRIED(errkb_string_free)(nullptr);
    TRIED(errkb_error_free)(nullptr);
    TRIED(errkb_db_close)(nullptr);
    TRIED(errkb_matcher_free)(nullptr);
    TRIED(errkb_scanner_free)(nullptr);
    TRIED(errkb_report_free)(nullptr);
  }

  std::set<std::string> tried;
  std::string log_path = folder + "/a.log";
  std::string_view record = R"({"id": "app/other", "signature": "s", "regex": "other words"})";
  Argument<const char*> id = text("app/queue-full", refused, not_found, not_found);
  Argument<const char*> language = any_text("zh");
  Argument<const char*> bytes = needed(&log_line.front());
  Argument<const char* const*> paths = texts(log_path.c_str(), ok, ok);
  Argument<void*> no_data{nullptr};
  Argument<const errkb_scanner_options*> scanner_options = options([] {
    errkb_scanner_options chosen = ERRKB_SCANNER_OPTIONS_INIT;
    chosen.threads = UINT32_MAX;
    return chosen;
  }());
};

}  // namespace

TEST_CASE_FIXTURE(EntryPoints, "every function of errkb.h takes null, empty and huge arguments") {
  std::ofstream(log_path) << log_line;
  try_opening();
  try_reading();
  try_writing();
  try_feeding();
  try_following();
  try_adding();
  try_results();
  try_null_handles();
  const std::set<std::string> declared = declared_functions();
  for (const std::string& name : declared) CHECK_MESSAGE(tried.contains(name), name);
  CHECK(declared.size() == tried.size());
}

TEST_CASE_FIXTURE(Fixture, "every option of a scanner may be null, empty or huge") {
  using Options = errkb_scanner_options;
  Options good = ERRKB_SCANNER_OPTIONS_INIT;
  const auto try_field = [&](const char* name, auto field, const auto& argument) {
    for (const auto& odd : argument.odd) {
      INFO((name + (": " + odd.label)));
      Options chosen = good;
      static_assert(sizeof(chosen.*field) == sizeof odd.value);
      std::memcpy(static_cast<void*>(&(chosen.*field)), static_cast<const void*>(&odd.value),
                  sizeof odd.value);
      errkb_scanner_free(scanner);
      CHECK(errkb_scanner_new(matcher, &chosen, &scanner, nullptr) == odd.status);
      if (scanner == nullptr) continue;
      const char* path = folder.c_str();
      CHECK(errkb_scanner_feed_paths(scanner, &path, 1, nullptr) == ok);
      CHECK(feed(log_line) == ok);
      CHECK(errkb_report_json(result()) != nullptr);
    }
  };
  const auto try_list = [&](const char* name, auto list, auto count, const auto& argument) {
    good.*list = argument.good;
    good.*count = 1;
    try_field(name, list, argument);
    try_field(name, count, size(1));
    good.*count = 0;
  };
  for (const errkb_mode mode : {ERRKB_MODE_MATCH, ERRKB_MODE_SUMMARY, ERRKB_MODE_DIAGNOSE}) {
    CAPTURE(mode);
    good.mode = mode;
    try_field("mode", &Options::mode, choice(ERRKB_MODE_SUMMARY));
    try_field("least_severity", &Options::least_severity, choice(ERRKB_SEVERITY_ERROR));
    try_field("output_format", &Options::output_format, choice(ERRKB_FORMAT_SARIF));
    try_field("threads", &Options::threads, any_number(1U));
    try_field("language", &Options::language, any_text(""));
    try_field("encoding", &Options::encoding, text("", ok, ok, refused));
    try_list("environment", &Options::environment, &Options::environment_count,
             texts("os=linux", refused, refused));
    try_list("tried", &Options::tried, &Options::tried_count, texts("drain", ok, ok));
    try_list("include", &Options::include, &Options::include_count, texts("*", ok, ok));
    try_list("exclude", &Options::exclude, &Options::exclude_count, texts("*", ok, ok));
  }
  try_field("since", &Options::since, text("", ok, ok, refused));
  try_field("until", &Options::until, text("", ok, ok, refused));
  try_field("nodes", &Options::nodes, any_text(""));
}

TEST_CASE_FIXTURE(Fixture, "a file's size and time may be any numbers") {
  errkb_scanner_options options = ERRKB_SCANNER_OPTIONS_INIT;
  options.mode = ERRKB_MODE_SUMMARY;
  REQUIRE(errkb_scanner_new(matcher, &options, &scanner, nullptr) == ok);
  const auto read = [](void* buffer, size_t capacity, uint64_t offset, size_t* length, void*) {
    constexpr std::string_view line = "Mar  6 17:42:19 queue mail is full\n";
    *length = line.copy(static_cast<char*>(buffer), capacity, std::min(offset, line.size()));
    return 0;
  };
  for (const uint64_t bytes : {uint64_t{0}, uint64_t{INT64_MAX}, UINT64_MAX}) {
    for (const int64_t modified : {INT64_MIN, int64_t{-1}, int64_t{1} << 50U, INT64_MAX}) {
      CAPTURE(bytes);
      CAPTURE(modified);
      const errkb_file file{sizeof file, "a.log", nullptr, bytes, modified, read, nullptr};
      char* part = nullptr;
      REQUIRE(errkb_scanner_search_part(scanner, &file, 0, UINT64_MAX, &part, nullptr) == ok);
      CHECK(errkb_scanner_add_part(scanner, part, nullptr) == ok);
      errkb_string_free(part);
      CHECK(errkb_report_match_count(result()) == 1);
    }
  }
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
