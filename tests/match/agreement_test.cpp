// Seeded property tests: the fast matcher gives exactly the hits of a plain loop.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>

#include "engine/knowledge.hpp"
#include "input/files.hpp"
#include "match/oracle.hpp"
#include "text/json_line.hpp"

using namespace errkb;
using namespace std::string_literals;

namespace {

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}
  std::mt19937& random() { return random_; }

  std::string one_of(const std::vector<std::string>& choices) {
    return choices[random_() % choices.size()];
  }

  std::string word() {
    return one_of({"disk", "ERROR", "ld",   "a",    "b", "k", "s", "42", "7",  " ",
                   " ",    ":",     "错误", "内存", "É", "é", "Σ", "ς",  "😀", "timeout"});
  }

  std::string pattern(int depth = 0) {
    std::string source;
    for (unsigned count = 1 + (random_() % 4); count > 0; --count) source += piece(depth);
    return random_() % 5 == 0 ? source + "|" + pattern(depth + 1) : source;
  }

  std::string noise() {
    return one_of({"\n", "\n", "\r\n", "\r", "\t", "\x1b[31m", "\x1b[0m", "\0"s, "\xff", "\xe9\x94",
                   "\xb4\xed\xce\xf3", "\u212a", "\u017f", "\u00a0", "\u3000", "\uff17"});
  }

  std::string log(std::size_t bytes) {
    std::string text = "first line\n";
    while (text.size() < bytes) text += random_() % 4 == 0 ? noise() : word();
    return text;
  }

 private:
  std::string piece(int depth) {
    const unsigned kind = random_() % (depth < 2 ? 12 : 9);
    if (kind < 5) return word();
    if (kind < 8) {
      return one_of({".", R"(\w)", R"(\d)", R"(\s)", R"(\S)", R"(\W)", "[^a]", "[^错 ]", "[ab]",
                     "[错é:]", "[a-l]", "[\u4e00-\u9fff]"}) +
             count();
    }
    if (kind == 8) {
      return one_of(
          {"^", "$", R"(\b)", R"(\B)", "(?<!a)", "(?<=错误)", R"(((?P<same>\w)(?P=same)))"});
    }
    if (kind == 9) {
      return one_of({"(?=", "(?!", "(?=.*", "(?>", "(?-i:"}) + pattern(depth + 1) + ")";
    }
    return one_of({"(", "(?:", "(?P<value>"}) + pattern(depth + 1) + ")" + count();
  }

  std::string count() {
    return one_of({"", "", "", "?", "*", "+", "+?", "{2}", "{1,2}", "{,3}", "{2,}"});
  }

  std::mt19937 random_;
};

bool is_valid(const std::string& source) {
  try {
    pattern::Pattern(source).validate();
    return true;
  } catch (const model::Error&) {
    return false;
  }
}

unsigned seed_count() {
  const char* chosen = std::getenv("ERRKB_TEST_SEEDS");
  return chosen == nullptr ? 12 : static_cast<unsigned>(std::stoul(chosen));
}

std::shared_ptr<const store::Snapshot> catalog() {
  return engine::read_catalog(ERRKB_SOURCE_DIR "/signatures");
}

}  // namespace

TEST_CASE("random patterns on random logs") {
  for (unsigned seed = 1; seed <= seed_count(); ++seed) {
    CAPTURE(seed);
    Generator generator(seed);
    oracle::Records records;
    while (records.size() < 60) {
      model::Outline record;
      record.id = std::to_string(records.size());
      record.patterns = {generator.pattern()};
      if (records.size() % 5 == 0) record.patterns.push_back(generator.pattern());
      if (std::ranges::all_of(record.patterns, is_valid)) records.push_back(record);
    }
    CHECK(oracle::check_agreement(*oracle::compile(records), generator.log(8000),
                                  generator.random()) > 100);
  }
}

TEST_CASE("the catalog on its own examples, damaged at random") {
  const auto records = catalog();
  Generator generator(1);
  std::string log = "first line\n";
  // The plain loop's time grows with the square of the records, so it takes them in groups.
  constexpr std::size_t group_size = 40;
  oracle::Records group;
  const oracle::Records all = records->outlines();
  for (const model::Outline& outline : all) {
    group.push_back(outline);
    std::vector<std::string> lines = outline.wordings;
    for (const model::Example& example : records->record(outline.id)->examples) {
      lines.push_back(example.text);
    }
    for (std::string& line : lines) {
      if (text::JsonLine().scan(line)) continue;  // The plain loop does not unwrap.
      log += line + generator.one_of({"\n", "\r\n", "\r"});
      log += line.insert(generator.random()() % line.size(), generator.noise()) + "\n";
    }
    if (group.size() < group_size && &outline != &all.back()) continue;
    CHECK(oracle::check_agreement(*oracle::compile(group), log, generator.random()) >=
          group.size());
    group.clear();
    log = "first line\n";
  }
}

TEST_CASE("outside records on outside logs" *
          doctest::skip(std::getenv("ERRKB_TEST_LOGS") == nullptr)) {
  const char* logs = std::getenv("ERRKB_TEST_LOGS");
  oracle::Records records = catalog()->outlines();
  if (const char* folder = std::getenv("ERRKB_TEST_RECORDS")) {
    for (const model::Outline& record : engine::read_catalog(folder)->outlines()) {
      records.push_back(record);
    }
  }
  const auto matcher = oracle::compile(records);
  Generator generator(1);
  std::size_t hits = 0;
  const auto on_file = [&](const std::string& path, bool /*named*/) {
    if (path.ends_with(".log")) {
      hits += oracle::check_agreement(*matcher, input::read_file(path), generator.random());
    }
  };
  input::walk(logs == nullptr ? "" : logs,
              {on_file, [](const model::Problem& problem) { FAIL(problem.file); }});
  MESSAGE(records.size(), " records, ", hits, " hits");
  CHECK(hits > 0);
}
