// A file that is scanned in parts must give what errkb_scanner_feed_paths gives for all of it.

#include <nlohmann/json.hpp>

#include "capi/parts_fixture.hpp"

namespace {

using Json = nlohmann::json;

/// Text is UTF-8 with no character beyond U+FFFF.
std::string widened(std::string_view text, std::size_t unit_bytes, bool big_endian) {
  std::string wide;
  for (std::size_t at = 0; at < text.size();) {
    std::uint32_t value = static_cast<unsigned char>(text[at++]);
    if (value >= 0xe0) {
      value = ((value & 0xfU) << 12U) | ((text[at] & 0x3fU) << 6U) | (text[at + 1] & 0x3fU);
      at += 2;
    }
    for (std::size_t index = 0; index < unit_bytes; ++index) {
      wide += static_cast<char>(value >> (8 * (big_endian ? unit_bytes - 1 - index : index)));
    }
  }
  return wide;
}

/// As gzip stores a short text without compressing it.
std::string gzipped(std::string_view text) {
  std::uint32_t crc = ~0U;
  for (const unsigned char byte : text) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) * 0xedb88320U);
  }
  std::string packed("\x1f\x8b\x08\0\0\0\0\0\0\x03\x01", 11);
  const auto add = [&](std::size_t value, unsigned bytes) {
    for (unsigned at = 0; at < bytes; ++at) packed += static_cast<char>(value >> (8 * at));
  };
  add(text.size(), 2);
  add(~text.size(), 2);
  packed += text;
  add(~crc, 4);
  add(text.size(), 4);
  return packed;
}

const char* const plain_log =
    "queue early is full\n"
    "ERROR could not open the ledger 1\n"
    "Dec 31 23:59:58 node1 app started\n"
    "\n"
    "queue a is full\r\n"
    "ERROR could not open the ledger 22\n"
    "10%\r20%\rqueue b is full\r30%\n"
    "Jan  1 00:00:07 node1 password=hunter2x queue c is full\n"
    "  queue d is full and disk 7 is slow\n"
    "ERROR could not open the ledger 333\n"
    "2020-06-01 10:00:00 FATAL the pump has failed\n"
    "\x1b[31mqueue e is full\x1b[0m\n"
    "上一个 queue f is full\n"  // U+4E0A has the byte of an LF.
    "queue last is full";

const char* const cri_log =
    "2024-03-05T10:00:00.123456789Z stderr F app started\n"
    "2024-03-05T10:00:01.123456789Z stderr P que\n"
    "2024-03-05T10:00:02.123456789Z stderr P ue mail is\n"
    "2024-03-05T10:00:03.123456789Z stderr F  full\n"
    "2024-03-05T10:01:04.123456789Z stdout P queue sms \r\n"
    "2024-03-05T10:01:05.123456789Z stdout F is full\r\n"
    "disk 3 is slow\n"
    "2024-03-05T10:02:06.123456789Z stdout P queue cut is full\n";

bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

}  // namespace

TEST_CASE_FIXTURE(Parts, "lines, times, samples and templates do not depend on the cuts") {
  SUBCASE("with hits") {}
  SUBCASE("redacted") { options.redact = 1; }
  SUBCASE("with context") { options.least_severity = ERRKB_SEVERITY_INFO; }
  SUBCASE("from short reads") { most_per_read = 3; }
  write(plain_log);
  const PartsResult result = check_cuts();
  CHECK(has(result.hits, R"("line":5,"time":"2020-12-31T23:59:58")"));
  CHECK(has(result.hits, R"("line":9,"time":"2021-01-01T00:00:07")"));
  CHECK(has(result.hits, "hunter2x") == (options.redact == 0));
  CHECK(Json::parse(result.summary)["unknown_lines"] == 4);
}

TEST_CASE_FIXTURE(Parts, "a part of a summary alone does not grow with its hits") {
  options.on_output = nullptr;
  write(repeated(std::string(plain_log) + "\n", 2000));
  CHECK(search(1000, file.size).size() < 4000);
  CHECK(Json::parse(check_cuts(50'021).summary)["hits"] == 18'000);
}

TEST_CASE_FIXTURE(Parts, "the timeline takes the unit of the whole file") {
  std::string log;
  for (int minute = 0; minute < 1600; ++minute) {
    const auto two = [](int value) { return std::to_string(100 + value).substr(1); };
    log += "2020-06-" + two(1 + (minute / 1440)) + " " + two(minute / 60 % 24) + ":" +
           two(minute % 60) + ":00 tick\nqueue a is full\n";
  }
  write(log);
  CHECK(Json::parse(check_cuts(9973).summary)["timeline_unit"] == "hour");
}

TEST_CASE_FIXTURE(Parts, "a message in several records is never cut") {
  SUBCASE("CRI") {
    write(cri_log);
    CHECK(check_cuts().hit_count() == 4);
  }
  SUBCASE("CRI in UTF-16") {
    write(widened(cri_log, 2, false));
    CHECK(check_cuts().hit_count() == 4);
  }
  SUBCASE("CRI in UTF-16, longer than the pieces of a whole scan") {
    write(widened(repeated(cri_log, 4000), 2, true));
    CHECK(check_cuts(400'009).hit_count() == 16'000);
  }
  SUBCASE("Docker") {
    const auto line = [](const std::string& text) {
      return R"({"log":")" + text + R"(","stream":"stderr","time":"2024-03-05T10:00:00.1Z"})" +
             "\n";
    };
    write(repeated(line(repeated("x ", 8188) + "queue ma") + line("il is full\\n"), 4));
    CHECK(check_cuts(1009).hit_count() == 4);
  }
}

TEST_CASE_FIXTURE(Parts, "every part is read in the encoding that the file's head shows") {
  std::string log;
  SUBCASE("UTF-16LE") { log = "\xff\xfe" + widened(plain_log, 2, false); }
  SUBCASE("UTF-16BE without a mark, cut short") { log = widened(plain_log, 2, true) + "x"; }
  SUBCASE("UTF-32") { log = widened(std::string("\xef\xbb\xbf") + plain_log, 4, false); }
  SUBCASE("GB18030") { log = repeated("\xb6\xd3\xc1\xd0 queue a is full\r\n", 9); }
  SUBCASE("as the user says") {
    options.encoding = "latin1";
    log = repeated("\xb6\xd3\xc1\xd0 queue a is full\r\n", 9);
  }
  write(log);
  CHECK(check_cuts().hit_count() == 9);
}

TEST_CASE_FIXTURE(Parts, "a warning has the whole file's line") {
  write(repeated("a plain line of the log\n", 30) +
        widened("错误 in another encoding\n", 2, false) + "\n" +
        repeated("a plain line of the log\n", 3));
  CHECK(Json::parse(check_cuts(5).summary)["warnings"].at(0)["line"] == 31);
}

TEST_CASE_FIXTURE(Parts, "very long lines are read once, and whole") {
  const std::string line = repeated("word ", 300'000) + "queue far is full " + repeated("x ", 999);
  write("2020-06-01 10:00:00 start\n" + line + "\n" + line + "\nqueue a is full\nok\n" + line);
  CHECK(check_cuts(700'001).hit_count() == 4);
  bytes_read = 0;
  search(every(500'000));
  CHECK(bytes_read < 3 * content.size());
}

TEST_CASE_FIXTURE(Parts, "parts read little beyond their own range") {
  write(repeated(std::string(plain_log) + "\n", 20'000));
  search(every(2'000'000));
  CHECK(bytes_read >= content.size());
  CHECK(bytes_read < content.size() * 11 / 10);
  CHECK(search(0, 2'000'000).size() < search(0, file.size).size() / 3);
}

TEST_CASE_FIXTURE(Parts, "what cannot be cut goes to the first part") {
  SUBCASE("compressed") {
    write(gzipped(plain_log));
    CHECK(check_cuts(3).hit_count() == 9);
  }
  SUBCASE("damaged") {
    write(gzipped(plain_log).substr(0, 200));
    CHECK(Json::parse(check_cuts(3).summary)["problems"].size() == 1);
  }
  SUBCASE("a notebook") {
    write(R"({"cells": [{"cell_type": "code",
      "source": [
        "queue quoted is full"
      ],
      "outputs": [{"output_type": "stream",
        "text": [
          "queue real is full\n"
        ]}]}]})");
    CHECK(check_cuts().hit_count() == 1);
  }
}

TEST_CASE_FIXTURE(Parts, "a file in a folder is chosen as in a scan of that folder") {
  const char* const glob = "*.log";
  const std::string binary = std::string("\177ELF\n") + plain_log;
  file.folder = logs.c_str();
  SUBCASE("a binary one is skipped, and counted once") {
    write(binary);
    CHECK(Json::parse(check_cuts(3).summary)["binary_files"] == 1);
  }
  SUBCASE("one that is excluded is not opened") {
    options.exclude = &glob;
    options.exclude_count = 1;
    write(plain_log);
    CHECK(Json::parse(check_cuts(9).summary)["files"] == 0);
    CHECK(bytes_read == 0);
  }
  SUBCASE("one that is not included") {
    options.include = &glob;
    options.include_count = 1;
    path = logs + "/job.txt";
    write(plain_log);
    CHECK(Json::parse(check_cuts(9).summary)["files"] == 0);
  }
  SUBCASE("by name, it is read all the same") {
    options.exclude = &glob;
    options.exclude_count = 1;
    file.folder = nullptr;
    write(binary);
    CHECK(check_cuts(3).hit_count() == 9);
  }
}

TEST_CASE_FIXTURE(Parts, "odd files") {
  SUBCASE("an empty one") {
    write("");
    CHECK(Json::parse(check_cuts().summary)["files"] == 1);
  }
  SUBCASE("NULs left by copytruncate") {
    write(std::string(10'000, '\0') + plain_log);
    CHECK(check_cuts(101).hit_count() == 9);
  }
  SUBCASE("a name that is not UTF-8") {
    path = logs + "/\xff 1 2.log";
    write(plain_log);
    CHECK(check_cuts(50).hit_count() == 9);
  }
  SUBCASE("of unknown size") {
    write(plain_log);
    file.size = 0;
    check({}, whole());
  }
  SUBCASE("one that has grown since its size was taken") {
    write(plain_log);
    const Cuts cuts = every(40);
    content += " and more\nqueue new is full\n";
    check(cuts, whole());
  }
}

TEST_CASE_FIXTURE(Parts, "a failure to read is one problem, and ends the file") {
  write(repeated(std::string(plain_log) + "\n", 40));
  for (const std::size_t offset : {0, 1, 100, 4096, 5000, 9999}) {
    CAPTURE(offset);
    fails_at = offset;
    const PartsResult expected = added(search(Cuts()));
    const Json problems = Json::parse(expected.summary)["problems"];
    REQUIRE(problems.size() == 1);
    CHECK(has(problems[0]["cause"], "Input/output error"));
    for (const std::uint64_t step : {333, 5000}) check(every(step), expected);
  }
}

TEST_CASE_FIXTURE(Parts, "lines that cannot be numbered are left out, with a problem") {
  write(repeated(std::string(plain_log) + "\n", 40));
  std::vector<std::string> parts = search({5000, 10'000});
  const std::string first_hits = added({parts[0]}).hits;
  std::string cause = "reading failed at byte 5000: Input/output error";
  SUBCASE("after a part that alone could not be read") { fails_at = 0; }
  SUBCASE("once the file is another") {
    content.insert(0, "\n");
    cause = "the file changed during the scan, which ends near byte 5000";
  }
  parts[1] = search(5000, 10'000);
  const PartsResult result = added(parts);
  CHECK(result.hits == first_hits);
  CHECK(hits_apart(parts) == first_hits);
  const Json problems = Json::parse(result.summary)["problems"];
  REQUIRE(problems.size() == 1);
  CHECK(problems[0]["cause"] == cause);
}

TEST_CASE_FIXTURE(Parts, "a file left unfinished makes the report partial") {
  write(plain_log);
  const std::vector<std::string> parts = search(Cuts{100});
  CHECK(Json::parse(added({parts[0]}).summary)["partial"] == true);
  const Json twice = Json::parse(added({parts[0], parts[0], parts[1]}).summary);
  CHECK(twice["partial"] == true);
  CHECK(twice["files"] == 2);
}

TEST_CASE_FIXTURE(Parts, "a record is known by its id, whatever else a matcher has") {
  write(plain_log);
  const PartsResult expected = whole();
  const std::vector<std::string> parts = search(every(100));
  import_json(R"({"id": "aaa/first", "signature": "first", "regex": "never in this log"})");
  errkb_matcher_free(std::exchange(matcher, new_matcher()));
  renew();
  CHECK(added(parts).hits == expected.hits);

  REQUIRE(errkb_db_remove(db, "app/queue-full", nullptr) == ERRKB_OK);
  errkb_matcher_free(std::exchange(matcher, new_matcher()));
  renew();
  CHECK(errkb_scanner_add_part(scanner, parts[0].c_str(), nullptr) == ERRKB_ERROR_NOT_FOUND);
}

TEST_CASE_FIXTURE(Parts, "a search can be stopped") {
  SUBCASE("by reading") {
    fails_at = 50;
    failure = ECANCELED;
  }
  SUBCASE("by progress") {
    options.on_progress = [](const errkb_progress* /*progress*/, void* /*self*/) { return 1; };
  }
  write(plain_log);
  char* part = content.data();
  CHECK(errkb_scanner_search_part(scanner, &file, 9, 99, &part, nullptr) == ERRKB_STOPPED);
  CHECK(part == nullptr);
  CHECK(Json::parse(finish().summary)["partial"] == true);
}

TEST_CASE_FIXTURE(Parts, "misuse of parts is refused, and does no harm") {
  write(plain_log);
  const PartsResult expected = whole();
  const std::vector<std::string> parts = search({100, 200});
  char* text = nullptr;
  const auto searching = [&](const errkb_file* asked, std::uint64_t begin, std::uint64_t end) {
    return refusal(errkb_scanner_search_part(scanner, asked, begin, end, &text, &error));
  };
  const auto adding = [&](const char* part) {
    return refusal(errkb_scanner_add_part(scanner, part, &error));
  };
  const auto skipping = [&](const char* earlier, const char* part) {
    return refusal(errkb_part_skip(earlier, part, &text, &error));
  };
  add(parts[0]);
  CHECK(has(searching(nullptr, 0, 1), "`file`"));
  CHECK(has(searching(&file, 5, 5), "no byte from 5 to 5"));
  CHECK(has(searching(&file, file.size, file.size + 1), "no byte"));
  errkb_file wrong = file;
  wrong.folder = "/elsewhere";
  CHECK(has(searching(&wrong, 0, 1), "`folder`"));
  wrong.read = nullptr;
  CHECK(has(searching(&wrong, 0, 1), "`read`"));
  wrong.name = nullptr;
  CHECK(has(searching(&wrong, 0, 1), "`name`"));
  CHECK(has(refusal(errkb_scanner_search_part(scanner, &file, 0, 1, nullptr, &error)), "output"));
  CHECK(has(adding(nullptr), "`part`"));
  CHECK(has(adding(parts[2].c_str()), "from byte 200 must follow"));
  for (std::size_t length = 0; length < parts[1].size(); length += 7) {
    CHECK(has(adding(parts[1].substr(0, length).c_str()), "damaged"));
  }
  CHECK(has(skipping(nullptr, nullptr), "`part`"));
  CHECK(has(skipping("{}", parts[1].c_str()), "damaged"));
  CHECK(has(skipping(nullptr, parts[1].c_str()), "must follow"));
  CHECK(has(skipping(parts[0].c_str(), parts[2].c_str()), "must follow"));
  CHECK(has(skipping(parts[0].c_str(), parts[0].c_str()), "nothing is earlier"));
  CHECK(text == nullptr);
  CHECK(added({parts[1], parts[2]}).summary == expected.summary);

  options.no_unknown = 1;
  renew();
  CHECK(has(adding(parts[0].c_str()), "other options"));
  options.mode = ERRKB_MODE_SCAN;
  renew();
  CHECK(has(adding(parts[0].c_str()), "ERRKB_MODE_SUMMARY"));
  CHECK(has(searching(&file, 0, 1), "ERRKB_MODE_SUMMARY"));
}
