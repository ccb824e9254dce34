#include <array>

#include "capi/fixture.hpp"

namespace {

using Texts = std::vector<std::string>;

struct Labelling : Fixture {
  Labelling() {
    import_json(R"json([
      {"id": "app/error", "signature": "any error", "regex": "AppError:", "general": true},
      {"id": "app/slow", "signature": "slow", "regex": "request was slow", "severity": "warning"},
      {"id": "app/dropped", "signature": "dropped", "regex": "a message was dropped"},
      {"id": "app/disk", "signature": "disk", "regex": "the spool disk failed",
       "transition_graph": {"leads_to": ["app/dropped"]}},
      {"id": "app/old", "signature": "old", "regex": "legacy handshake failed",
       "versions": [{"version": "app<2"}]},
      {"id": "app/version", "signature": "version", "regex": "app version (?P<version>[0-9.]+)",
       "severity": "info", "reveals": {"app": "{{version}}"}}])json");
    errkb_matcher_free(matcher);
    matcher = new_matcher();
  }

  errkb_status try_labelling(const Texts& messages) {
    std::string bytes;
    std::vector<std::uint64_t> offsets{0};
    for (const std::string& message : messages) offsets.push_back((bytes += message).size());
    labels.assign(messages.size(), 0);
    return errkb_matcher_label(matcher, &options, bytes.data(), offsets.data(), messages.size(),
                               labels.data(), &reports.emplace_back(), nullptr);
  }

  /// "" for no label.
  Texts ids_of(const Texts& messages) {
    REQUIRE(try_labelling(messages) == ERRKB_OK);
    Texts ids;
    for (const std::int32_t label : labels) {
      ids.emplace_back(label < 0 ? "" : errkb_report_match(reports.back(), label)->hit->id);
    }
    return ids;
  }

  std::string first_match_of(const std::string& message) {
    REQUIRE(feed(message) == ERRKB_OK);
    const errkb_match* first = errkb_report_match(result(), 0);
    return first == nullptr ? "" : first->hit->id;
  }

  errkb_scanner_options options = ERRKB_SCANNER_OPTIONS_INIT;
  std::vector<std::int32_t> labels;
};

}  // namespace

TEST_CASE_FIXTURE(Labelling, "labels index one match for each record, in order of first use") {
  REQUIRE(try_labelling({"fine", "AppError: x", "", "ok\nqueue a is full", "AppError: y"}) ==
          ERRKB_OK);
  CHECK(labels == std::vector<std::int32_t>{-1, 0, -1, 1, 0});
  REQUIRE(errkb_report_match_count(reports.back()) == 2);
  const errkb_match& general = *errkb_report_match(reports.back(), 0);
  CHECK(general.general == 1);
  CHECK(general.count == 2);
  CHECK(std::string(general.hit->text) == "AppError: x");
  const errkb_match& specific = *errkb_report_match(reports.back(), 1);
  CHECK(specific.general == 0);
  CHECK(specific.hit->line == 2);
  CHECK(std::string(errkb_match_workaround(&specific, 0)->detail) == "drain a");
}

TEST_CASE_FIXTURE(Labelling, "a message says nothing of the next") {
  const std::string both = "legacy handshake failed\nqueue a is full";
  CHECK(ids_of({"queue a is", " full", "app version 3.0", both, "app version 3.0\n" + both,
                "  File \"a.py\", line 1, in f", "    queue a is full"}) ==
        Texts{"", "", "", "app/old", "app/queue-full", "", "app/queue-full"});
}

TEST_CASE_FIXTURE(Labelling, "labels agree with lookups of any three lines, on any threads") {
  const Texts lines{"AppError: x\n",
                    "AppError: queue a is full\n",
                    "request was slow\r",
                    "a message was dropped\n",
                    "the spool disk failed\n",
                    "legacy handshake failed\n",
                    "app version 3.0\n",
                    "  File \"a.py\", line 1, in f\n    fail('the spool disk failed')\n",
                    "During handling of the above exception, another exception occurred:\n",
                    "Caused by: queue b is full\n",
                    "{\"msg\": \"a message \\u0077as dropped\"}\n"};
  Texts messages;
  Texts expected;
  start();
  for (const std::string& first : lines) {
    for (const std::string& second : lines) {
      for (const std::string& third : lines) {
        // The padding makes enough work for several threads.
        std::string& message = messages.emplace_back(std::string(2000, '.') + '\n');
        message.append(first).append(second).append(third).pop_back();
        expected.push_back(first_match_of(message));
      }
    }
  }
  for (const unsigned threads : {1U, 3U}) {
    options.threads = threads;
    CHECK(ids_of(messages) == expected);
  }
}

TEST_CASE_FIXTURE(Labelling, "labels go by the severity and versions that are given") {
  const Texts messages{"request was slow", "legacy handshake failed\nqueue a is full"};
  CHECK(ids_of(messages) == Texts{"app/slow", "app/old"});
  const char* const version = "app=2.1";
  options.environment = &version;
  options.environment_count = 1;
  options.least_severity = ERRKB_SEVERITY_ERROR;
  CHECK(ids_of(messages) == Texts{"", "app/queue-full"});
}

TEST_CASE_FIXTURE(Labelling, "labelling stops when asked, without a report") {
  options.on_progress = [](const errkb_progress* /*progress*/, void* /*data*/) { return 1; };
  CHECK(try_labelling({"queue a is full"}) == ERRKB_STOPPED);
  CHECK(reports.back() == nullptr);
}

TEST_CASE_FIXTURE(Labelling, "labelling refuses wrong arguments, and takes no messages") {
  const std::array<std::uint64_t, 2> rising{0, 2};
  const std::array<std::uint64_t, 2> falling{2, 1};
  std::int32_t label = 0;
  errkb_report* report = nullptr;
  const auto refuses = [](auto... arguments) {
    return errkb_matcher_label(arguments..., nullptr) == ERRKB_ERROR_ARGUMENT;
  };
  CHECK(refuses(nullptr, nullptr, "ab", rising.data(), 1, &label, &report));
  CHECK(refuses(matcher, nullptr, nullptr, rising.data(), 1, &label, &report));
  CHECK(refuses(matcher, nullptr, "ab", nullptr, 1, &label, &report));
  CHECK(refuses(matcher, nullptr, "ab", falling.data(), 1, &label, &report));
  CHECK(refuses(matcher, nullptr, "ab", rising.data(), SIZE_MAX, &label, &report));
  CHECK(refuses(matcher, nullptr, "ab", rising.data(), 1, nullptr, &report));
  CHECK(refuses(matcher, nullptr, "ab", rising.data(), 1, &label, nullptr));
  CHECK(errkb_matcher_label(matcher, nullptr, nullptr, nullptr, 0, nullptr, &reports.emplace_back(),
                            nullptr) == ERRKB_OK);
  SUBCASE("mode") { options.mode = ERRKB_MODE_SCAN; }
  SUBCASE("encoding") { options.encoding = "klingon"; }
  SUBCASE("redaction") { options.redact = 1; }
  CHECK(try_labelling({"ab"}) == ERRKB_ERROR_ARGUMENT);
}
