#include "input/selection.hpp"

#include <doctest/doctest.h>

using errkb::input::Selection;

namespace {

bool includes(const std::string& glob, std::string_view name, std::string_view typed = "") {
  return Selection{.include = {glob}}.includes(name, typed.size());
}

bool excludes(const std::string& glob, std::string_view name, std::string_view typed = "") {
  return Selection{.exclude = {glob}}.excludes(name, typed.size());
}

}  // namespace

TEST_CASE("an include names a leaf or an archive around it") {
  CHECK(Selection{}.includes("a"));
  CHECK(includes("*.log", "d/app.log"));
  CHECK(includes("*.log", "d/b.zip!app.log.gz"));
  CHECK(includes("*.tar.gz", "d/b.tar.gz!x/y", "d/b.tar.gz"));
  CHECK(includes("[!x]pp.log", "app.log"));
  CHECK(!includes("*.log", "d.log/app.txt"));
  CHECK(!includes("*.log", "b.zip!app.txt", "b.zip"));
}

TEST_CASE("a glob with separators matches a run of components") {
  CHECK(includes("node-*/syslog", "b.tar!logs/node-02/syslog"));
  CHECK(includes("b.tar!logs/*", "d/b.tar!logs/x"));
  CHECK(!includes("logs/*.log", "logs/old/a.log"));
  for (const std::string glob :
       {"logs/**/*.log", "**/*.log", "logs/**", "./logs/", "logs/**.log"}) {
    CAPTURE(glob);
    CHECK(includes(glob, "logs/a.log"));
    CHECK(includes(glob, "d/logs/x/y/a.log"));
  }
  CHECK(includes("/var/*", "/var/a"));
  CHECK(!includes("/var/*", "/srv/var/a"));
}

TEST_CASE("an exclude drops all below what it names") {
  CHECK(excludes("node_modules", "d/node_modules/x/a.log"));
  CHECK(excludes("x/old", "d/b.zip!x/old/a.log"));
  CHECK(!excludes("node", "d/node_modules/a.log"));
}

TEST_CASE("the typed path is not selected against") {
  for (const std::string glob : {"tmp", "tmp/", "tmp/*", "**/tmp/**"}) {
    CAPTURE(glob);
    CHECK(!excludes(glob, "/data/tmp/logs/a", "/data/tmp/logs"));
    CHECK(excludes(glob, "/data/tmp/logs/tmp/a", "/data/tmp/logs"));
  }
  CHECK(excludes("logs/old", "./logs/old/a", "./logs/"));
  CHECK(!excludes("*.txt", "a.txt", "a.txt"));
  CHECK(includes("*.log", "a.txt", "a.txt"));
}
