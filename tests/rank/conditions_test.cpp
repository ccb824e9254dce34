#include "rank/conditions.hpp"

#include <doctest/doctest.h>

using namespace errkb;
using model::Truth;

TEST_CASE("bounds say nothing of a capture that cannot be read as a number") {
  model::Condition at_most_ten;
  at_most_ten.captures = {{"size", "", {}, 10}};
  const auto truth_for = [&](const std::string& value) {
    const auto hit = std::make_shared<model::Hit>();
    hit->captures = {{"size", value}};
    return rank::decide(at_most_ten, hit, {}, true).truth;
  };
  CHECK(truth_for("9.5") == Truth::yes);
  CHECK(truth_for("1e300") == Truth::no);
  for (const char* value : {"", "1e999", "nan", "9 GiB"}) CHECK(truth_for(value) == Truth::unknown);
}
