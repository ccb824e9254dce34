#include <utility>

#include "capi/fixture.hpp"

namespace fs = std::filesystem;

TEST_CASE_FIXTURE(Fixture, "a matcher is current until the store changes") {
  const fs::path store = folder + "/store.db";
  const auto renew = [&] {
    CHECK(errkb_matcher_is_current(matcher) == 0);
    errkb_matcher_free(std::exchange(matcher, new_matcher()));
    CHECK(errkb_matcher_is_current(matcher) == 1);
  };
  char* json = nullptr;
  REQUIRE(errkb_db_list(db, nullptr, &json, nullptr) == ERRKB_OK);
  errkb_string_free(json);
  CHECK(errkb_matcher_is_current(matcher) == 1);

  SUBCASE("by a write that leaves its size and time as they were") {
    const auto time = fs::last_write_time(store);
    REQUIRE(errkb_db_add_outcome(db, "app/queue-full", "drain", 1, nullptr, 0, &json, nullptr) ==
            ERRKB_OK);
    errkb_string_free(json);
    fs::last_write_time(store, time);
    renew();
  }
  SUBCASE("by another file in its place") {
    fs::copy_file(store, folder + "/other.db");
    fs::rename(folder + "/other.db", store);
    renew();
  }
  SUBCASE("by its removal, and by its creation") {
    fs::remove(store);
    renew();
    CHECK_FALSE(fs::exists(store));
    import_json(R"({"id": "app/new", "signature": "s", "regex": "other words"})");
    renew();
  }
}

TEST_CASE_FIXTURE(Fixture, "a matcher tells whether it is current after its db is closed") {
  errkb_db_close(std::exchange(db, nullptr));
  CHECK(errkb_matcher_is_current(matcher) == 1);
  CHECK(errkb_matcher_is_current(nullptr) == 0);
}
