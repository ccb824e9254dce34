#include "input/files.hpp"

#include <doctest/doctest.h>
#include <sys/stat.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>

using namespace errkb;
using namespace errkb::input;
namespace fs = std::filesystem;

namespace {

struct Scratch {
  Scratch() { REQUIRE(::mkdtemp(root.data()) != nullptr); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(root, ignored);
  }

  [[nodiscard]] fs::path at(const std::string& name) const { return fs::path(root) / name; }

  void append(const std::string& name, const std::string& text) const {
    fs::create_directories(at(name).parent_path());
    std::ofstream(at(name), std::ios::app) << text;
  }

  /// A problem is marked with '?'.
  [[nodiscard]] std::string listing(Walker::Filter skips = {}) const {
    Walker walker(root, std::move(skips));
    std::string text;
    while (const auto found = walker.next()) {
      const File* file = std::get_if<File>(&*found);
      const std::string path = file != nullptr ? file->path : std::get<1>(*found).file + "?";
      text += path.substr(root.size() + 1) + " ";
    }
    return text;
  }

  std::string root = fs::temp_directory_path() / "errkb-XXXXXX";
};

}  // namespace

TEST_CASE_FIXTURE(Scratch, "a walk goes by name, names bad links and skips FIFOs") {
  append("b/y", "");
  append("b/x", "");
  append("a", "");
  fs::create_symlink("..", at("b/loop"));
  fs::create_symlink("nowhere", at("c"));
  fs::create_symlink("a", at("d"));
  REQUIRE(::mkfifo(at("e").c_str(), 0600) == 0);
  CHECK(listing() == "a b/loop? b/x b/y c? d ");
  CHECK(listing([](std::string_view path) { return path.ends_with("/b"); }) == "a c? d ");

  const File fifo = std::get<File>(Walker(at("e")).next().value_or(File{}));
  CHECK(fifo.is_named);
  CHECK(!fifo.is_regular);
}

TEST_CASE_FIXTURE(Scratch, "a farm of links is walked once") {
  constexpr int levels = 30;
  append(std::to_string(levels) + "/log", "");
  for (int level = 0; level < levels; ++level) {
    const fs::path folder = at(std::to_string(level));
    fs::create_directory(folder);
    for (const char* name : {"a", "b"}) {
      fs::create_symlink(fmt::format("../{}", level + 1), folder / name);
    }
  }
  const std::string text = listing();
  CHECK(text.ends_with("/log "));
  CHECK(text.find(' ') == text.size() - 1);
}

TEST_CASE_FIXTURE(Scratch, "a file is read to the size it had when opened") {
  append("a", "one\n");
  FileSource source(at("a"));
  append("a", "two\n");
  std::array<char, 100> buffer{};
  CHECK(source.read(buffer) == 4);
  CHECK(source.read(buffer) == 0);
  CHECK(read_file(at("a")) == "one\ntwo\n");
  CHECK_THROWS_AS(read_file(at("missing")), model::Error);
}
