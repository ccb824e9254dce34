// Pickles, and the flight recorder's dumps in that form or in JSON.
#include "evidence/flight_recorder.hpp"
#include "fuzz/fuzzing.hpp"
#include "model/error.hpp"

void fuzz::run(std::string_view input) {
  using namespace errkb;
  try {
    for (const auto& [name, group] : evidence::read_dump("trace_3", input).groups) {
      require(group.last_collectives.empty() ||
                  group.last_collectives.rbegin()->first <= group.enqueued,
              "no collective is past the last one enqueued");
    }
  } catch (const model::Error& error) {
    require(!error.summary().zh.empty(), "a refusal has its cause");
  }
}
