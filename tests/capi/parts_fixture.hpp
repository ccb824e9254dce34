// One file, to scan whole by its path and in parts through a callback.
#pragma once

#include <utime.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <memory>
#include <utility>

#include "capi/fixture.hpp"

using Cuts = std::vector<std::uint64_t>;

constexpr std::int64_t february_2021 = 1'613'000'000;

struct PartsResult {
  std::string hits;
  std::string summary;

  [[nodiscard]] std::ptrdiff_t hit_count() const { return std::ranges::count(hits, '\n'); }
};

struct Parts : Fixture {
  Parts() {
    import_json(R"({"id": "app/slow", "signature": "slow", "regex": "disk \\d is slow",
                    "severity": "warning"})");
    errkb_matcher_free(std::exchange(matcher, new_matcher()));
    options.mode = ERRKB_MODE_SUMMARY;
    options.threads = 1;
    options.user_data = this;
    options.on_output = [](const char* text, std::size_t length, void* self) {
      static_cast<Parts*>(self)->output.append(text, length);
      return 0;
    };
    file.stream = this;
    file.modified = february_2021;
    file.read = [](void* buffer, std::size_t capacity, std::uint64_t offset, std::size_t* length,
                   void* stream) {
      Parts& self = *static_cast<Parts*>(stream);
      if (offset >= self.fails_at) return self.failure;
      capacity = std::min({capacity, self.most_per_read, self.fails_at - offset});
      *length = self.content.copy(static_cast<char*>(buffer), capacity,
                                  std::min(offset, self.content.size()));
      self.bytes_read += *length;
      return 0;
    };
  }

  void write(std::string bytes) {
    content = std::move(bytes);
    std::filesystem::create_directory(logs);
    std::ofstream(path, std::ios::binary) << content;
    const utimbuf times{february_2021, february_2021};
    REQUIRE(utime(path.c_str(), &times) == 0);
    file.name = path.c_str();
    file.size = content.size();
    renew();
  }

  void renew() {
    errkb_scanner_free(scanner);
    REQUIRE(errkb_scanner_new(matcher, &options, &scanner, nullptr) == ERRKB_OK);
  }

  PartsResult finish() {
    std::string summary = errkb_report_json(result());
    errkb_report_free(std::exchange(reports.back(), nullptr));
    return {std::exchange(output, {}), std::move(summary)};
  }

  PartsResult whole() {
    const char* asked = file.folder != nullptr ? file.folder : file.name;
    REQUIRE(errkb_scanner_feed_paths(scanner, &asked, 1, nullptr) == ERRKB_OK);
    return finish();
  }

  static std::string owned(char* text) {
    return std::unique_ptr<char, void (*)(char*)>(text, errkb_string_free).get();
  }

  std::string search(std::uint64_t begin, std::uint64_t end) {
    char* part = nullptr;
    REQUIRE(errkb_scanner_search_part(scanner, &file, begin, end, &part, nullptr) == ERRKB_OK);
    return owned(part);
  }

  /// The last first, to show that order is free.
  std::vector<std::string> search(const Cuts& cuts) {
    std::vector<std::string> parts(cuts.size() + 1);
    for (std::size_t at = parts.size(); at-- > 0;) {
      parts[at] = search(at == 0 ? 0 : cuts[at - 1], at == cuts.size() ? file.size : cuts[at]);
    }
    return parts;
  }

  void add(const std::string& part) {
    REQUIRE(errkb_scanner_add_part(scanner, part.c_str(), nullptr) == ERRKB_OK);
  }

  PartsResult added(const std::vector<std::string>& parts) {
    for (const std::string& part : parts) add(part);
    return finish();
  }

  /// Each part in a scan of its own, after a stand-in for those before it.
  std::string hits_apart(const std::vector<std::string>& parts) {
    std::string hits;
    std::string earlier;
    for (const std::string& part : parts) {
      if (!earlier.empty()) add(earlier);
      hits += added({part}).hits;
      char* stand_in = nullptr;
      REQUIRE(errkb_part_skip(earlier.empty() ? nullptr : earlier.c_str(), part.c_str(), &stand_in,
                              nullptr) == ERRKB_OK);
      earlier = owned(stand_in);
    }
    return hits;
  }

  [[nodiscard]] Cuts every(std::uint64_t step) const {
    Cuts cuts;
    for (std::uint64_t cut = step; cut < content.size(); cut += step) cuts.push_back(cut);
    return cuts;
  }

  void check(const Cuts& cuts, const PartsResult& expected) {
    CAPTURE(cuts.size());
    CAPTURE(cuts.empty() ? 0 : cuts.front());
    const std::vector<std::string> parts = search(cuts);
    const PartsResult found = added(parts);
    REQUIRE(found.hits == expected.hits);
    REQUIRE(found.summary == expected.summary);
    REQUIRE(hits_apart(parts) == expected.hits);
  }

  /// With one cut at each multiple of `step`, and with many cuts at once.
  PartsResult check_cuts(std::uint64_t step = 1) {
    PartsResult expected = whole();
    check({}, expected);
    for (const std::uint64_t cut : every(step)) check({cut}, expected);
    for (const std::uint64_t times : {1, 7, 45}) check(every(step * times), expected);
    return expected;
  }

  std::string refusal(errkb_status status) {
    CHECK(status == ERRKB_ERROR_ARGUMENT);
    REQUIRE(error != nullptr);
    std::string message = errkb_error_message(error, nullptr);
    errkb_error_free(std::exchange(error, nullptr));
    return message;
  }

  std::string logs = folder + "/logs";
  std::string path = logs + "/job.log";
  std::string content;
  std::string output;
  errkb_scanner_options options = ERRKB_SCANNER_OPTIONS_INIT;
  errkb_file file = ERRKB_FILE_INIT;
  errkb_error* error = nullptr;
  std::size_t most_per_read = SIZE_MAX;
  std::size_t fails_at = SIZE_MAX;
  int failure = EIO;
  std::size_t bytes_read = 0;
};
