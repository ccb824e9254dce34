#include <nlohmann/json.hpp>

#include "capi/fixture.hpp"

TEST_CASE_FIXTURE(Fixture, "a wrapped paste reads alike however it is cut, and peeked at") {
  const std::string paste =
      "app started\n"
      "> after a long and busy night the queue mail\r\n"
      "> is full, and nobody reads it\r\n"
      "\n"
      "\"first\\nqueue news is\\u0020full\"\n"
      "after another long night, the queue post is fu\n"
      "ll";
  const auto keep = [](const errkb_hit* hit, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(errkb_hit_json(hit));
    return 0;
  };
  std::vector<std::string> whole;
  start(keep, &whole);
  feed(paste);
  const std::string expected = errkb_report_json(result());
  std::vector<std::string> matched;
  for (const std::string& text : whole) {
    const auto hit = nlohmann::json::parse(text);
    matched.push_back(hit["line"].dump() + " " +
                      paste.substr(hit["byte_offset"], hit["byte_length"]));
  }
  CHECK(matched == std::vector<std::string>{"2 queue mail\r\n> is full",
                                            "5 queue news is\\u0020full",
                                            "6 queue post is fu\nll"});

  for (const std::size_t step : {1, 2, 7, 50}) {
    std::vector<std::string> cut;
    start(keep, &cut);
    for (std::size_t at = 0; at < paste.size(); at += step) {
      feed(std::string_view(paste).substr(at, step));
      result(errkb_scanner_peek);
    }
    CHECK(errkb_report_json(result()) == expected);
    CHECK(cut == whole);
  }
}
