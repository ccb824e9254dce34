#include "text/wrap_gauge.hpp"

#include <doctest/doctest.h>

namespace {

errkb::text::WrapGauge gauge_of(const std::vector<std::string>& lines, std::size_t cut_width) {
  errkb::text::WrapGauge gauge;
  std::uint64_t number = 0;
  for (const std::string_view line : lines) {
    for (std::size_t at = 0; at < line.size(); at += cut_width) {
      gauge.add(line.substr(at, cut_width), ++number);
    }
  }
  return gauge;
}

std::vector<std::string> gauged_log(std::size_t steps) {
  std::vector<std::string> lines(steps, "step 1 done");
  lines.insert(lines.end(), {"opening shard 17 of the corpus under /data/shards for reading",
                             "worker 3 has registered with the coordinator on port 29500",
                             "saved 12 tensors in /scratch/checkpoints/latest after a pause"});
  return lines;
}

}  // namespace

TEST_CASE("the gauge finds cuts at the end of a log of any length") {
  for (const std::size_t steps : {0UL, 100000UL}) {
    const errkb::text::WrapGauge gauge = gauge_of(gauged_log(steps), 40);
    const auto suspicion = gauge.suspicion().value_or(errkb::text::WrapGauge::Suspicion{});
    CHECK(suspicion.width == 40);
    CHECK(suspicion.telling_line == steps + 1);
  }
}

TEST_CASE("a line wider than any terminal ends the gauge's suspicion") {
  errkb::text::WrapGauge gauge = gauge_of(gauged_log(0), 40);
  gauge.add("options: " + std::string(400, 'x'), 7);
  CHECK(!gauge.suspicion());
}
