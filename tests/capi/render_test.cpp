#include <array>
#include <nlohmann/json.hpp>

#include "capi/fixture.hpp"

namespace {

using nlohmann::json;

constexpr std::array views{ERRKB_FORMAT_HTML, ERRKB_FORMAT_HTML_FRAGMENT, ERRKB_FORMAT_HTML_BRIEF,
                           ERRKB_FORMAT_MARKDOWN};

struct Rendered {
  errkb_status status;
  std::string text;  // Or the error's message.
};

Rendered render(const std::string& result, errkb_format format, const char* language = nullptr) {
  char* text = nullptr;
  errkb_error* error = nullptr;
  const errkb_status status = errkb_render(result.c_str(), format, language, &text, &error);
  REQUIRE((text != nullptr) == (status == ERRKB_OK));
  Rendered rendered{status, text != nullptr ? text : errkb_error_message(error, language)};
  errkb_string_free(text);
  errkb_error_free(error);
  return rendered;
}

bool has(const Rendered& rendered, std::string_view part) {
  return rendered.text.find(part) != std::string::npos;
}

struct Results : Fixture {
  json report_in(errkb_mode mode) {
    errkb_scanner_options options = ERRKB_SCANNER_OPTIONS_INIT;
    options.mode = mode;
    errkb_scanner_free(scanner);
    REQUIRE(errkb_scanner_new(matcher, &options, &scanner, nullptr) == ERRKB_OK);
    feed("2025-03-01 10:00:00 ERROR queue mail is full\n2025-03-01 10:05:00 ERROR flux failed\n");
    return json::parse(errkb_report_json(result()));
  }

  std::vector<json> of_every_kind() {
    char* record = nullptr;
    REQUIRE(errkb_db_describe(db, "app/queue-full", nullptr, &record, nullptr) == ERRKB_OK);
    const json described = json::parse(record);
    errkb_string_free(record);
    const json matches = report_in(ERRKB_MODE_MATCH);
    return {matches, matches["matches"][0], described, report_in(ERRKB_MODE_DIAGNOSE),
            report_in(ERRKB_MODE_SUMMARY)};
  }
};

void add_places(const json& value, const json::json_pointer& place,
                std::vector<json::json_pointer>& places) {
  if (!value.is_structured()) return;
  for (const auto& item : value.items()) {
    places.push_back(place / item.key());
    add_places(item.value(), place / item.key(), places);
  }
}

}  // namespace

TEST_CASE_FIXTURE(Results, "every kind of result shows its record and first fix in every view") {
  for (const json& result : of_every_kind()) {
    for (const errkb_format format : views) {
      const Rendered rendered = render(result.dump(), format);
      CAPTURE(rendered.text);
      CHECK(rendered.status == ERRKB_OK);
      CHECK(has(rendered, "app/queue-full"));
      CHECK(has(rendered, "Drain it"));
      CHECK(has(render(result.dump(), format, "zh_CN"), "建议"));
    }
  }
}

TEST_CASE_FIXTURE(Results, "only a summary renders as rows, and nothing as SARIF") {
  for (const json& result : of_every_kind()) {
    const errkb_status expected = result.contains("signatures") ? ERRKB_OK : ERRKB_ERROR_ARGUMENT;
    CHECK(render(result.dump(), ERRKB_FORMAT_CSV).status == expected);
    CHECK(render(result.dump(), ERRKB_FORMAT_JSONL).status == expected);
    CHECK(render(result.dump(), ERRKB_FORMAT_SARIF).status == ERRKB_ERROR_ARGUMENT);
  }
}

TEST_CASE("JSON that is no result is refused with the place and the cause") {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"", "malformed at byte 1"},
      {R"({"matches": [)", "malformed at byte 14"},
      {"\"\xff\"", "malformed at byte 2"},
      {"1e999", "too large"},
      {"[]", "not errkb's JSON"},
      {R"({"id": "a/b", "regex": "x", "workarounds": []})", "not errkb's JSON"},
      {std::string(1'000'000, '['), "nested over 64 deep"},
      {R"({"matches": [{"span": [0, -1]}], "similar": []})", "`.matches[0].span[1]` should be"}};
  for (const auto& [text, cause] : cases) {
    const Rendered rendered = render(text, ERRKB_FORMAT_MARKDOWN);
    CAPTURE(rendered.text);
    CHECK(rendered.status == ERRKB_ERROR_ARGUMENT);
    CHECK(has(rendered, cause));
  }
  char* text = nullptr;
  CHECK(errkb_render(nullptr, ERRKB_FORMAT_HTML, nullptr, &text, nullptr) == ERRKB_ERROR_ARGUMENT);
  CHECK(errkb_render("{}", ERRKB_FORMAT_HTML, nullptr, nullptr, nullptr) == ERRKB_ERROR_ARGUMENT);
}

TEST_CASE_FIXTURE(Results, "a result with any one value damaged is rendered or refused") {
  const json others =
      json::parse(R"([null, -1, 18446744073709551615, 1e300, "<i>", [], {}, [{}]])");
  for (const json& result : of_every_kind()) {
    std::vector<json::json_pointer> places;
    add_places(result, json::json_pointer(), places);
    REQUIRE(places.size() > 30);
    for (const json::json_pointer& place : places) {
      for (const json& other : others) {
        json damaged = result;
        damaged[place] = other;
        const std::string text = damaged.dump();
        CAPTURE(text);
        for (const auto format : {ERRKB_FORMAT_HTML, ERRKB_FORMAT_MARKDOWN, ERRKB_FORMAT_CSV}) {
          const Rendered rendered = render(text, format);
          REQUIRE((rendered.status == ERRKB_OK || rendered.status == ERRKB_ERROR_ARGUMENT));
          if (format == ERRKB_FORMAT_HTML) REQUIRE(!has(rendered, "<i>"));
        }
      }
    }
  }
}

TEST_CASE_FIXTURE(Results, "all fragments have the same styles, and none in their elements") {
  const std::string empty =
      render(R"({"matches":[],"similar":[]})", ERRKB_FORMAT_HTML_FRAGMENT).text;
  const std::string styles = empty.substr(0, empty.find("</style>")) + "</style>";
  for (const json& result : of_every_kind()) {
    for (const errkb_format format : {ERRKB_FORMAT_HTML_FRAGMENT, ERRKB_FORMAT_HTML_BRIEF}) {
      const std::string fragment = render(result.dump(), format).text;
      REQUIRE(fragment.starts_with(styles + "<div class=\"errkb\""));
      for (const char* forbidden : {"<style", " style=", "<script", "<button", "<h3"}) {
        CHECK(fragment.find(forbidden, styles.size()) == std::string::npos);
      }
    }
  }
}

TEST_CASE_FIXTURE(Results, "a cell too long for a spreadsheet is cut between characters") {
  json summary = report_in(ERRKB_MODE_SUMMARY);
  std::string text;
  while (text.size() < 40'000) text += "满";
  summary["signatures"][0]["samples"][0]["text"] = text;
  CHECK(has(render(summary.dump(), ERRKB_FORMAT_CSV), "," + text.substr(0, 31'998) + "…,"));
}
