#include "match/oracle.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "pattern/program.hpp"
#include "text/block_reader.hpp"

using namespace errkb;

namespace oracle {
namespace {

/// By line and record: the text, and what each pattern that matches it finds.
using Expected = std::map<std::pair<std::uint64_t, std::uint32_t>,
                          std::pair<std::string, std::vector<pattern::Found>>>;

void add_hits(const match::Matcher& matcher, const std::string& segment, std::uint64_t line,
              Expected& expected) {
  Expected here;
  const pattern::Alphabet alphabet = pattern::alphabet_of(segment);
  for (const match::Matcher::Entry& entry : matcher.entries()) {
    pattern::Found found;
    const pattern::Pattern* pattern = entry.pattern();
    if (pattern == nullptr) continue;
    pattern::Result result = pattern->program_for(alphabet).search(segment, 0, found);
    // The quick program, whose steps are counted otherwise, may still decide.
    if (result == pattern::Result::gave_up) result = pattern->search(segment, alphabet, 0, found);
    if (result != pattern::Result::match) continue;
    auto& [text, founds] = here[{line, entry.record()}];
    text = segment;
    founds.push_back(found);
  }
  expected.merge(here);  // An earlier segment of the line keeps its place.
}

Expected plain_loop(const match::Matcher& matcher, std::string_view bytes) {
  text::Cleaner cleaner({});
  Expected expected;
  std::uint64_t line = 1;
  for (std::size_t begin = 0, end = 0; begin < bytes.size(); begin = end + 1) {
    end = std::min(bytes.find_first_of("\r\n", begin), bytes.size());
    std::string segment;
    cleaner.append_cleaned(bytes.substr(begin, end - begin), segment);
    if (!segment.empty()) add_hits(matcher, segment, line, expected);
    line += bytes.substr(end).starts_with('\n') ? 1 : 0;
  }
  return expected;
}

std::string patterns_of(const match::Matcher& matcher, std::uint32_t record) {
  return fmt::format("{}", fmt::join(matcher.record(record).patterns, " or "));
}

}  // namespace

std::unique_ptr<match::Matcher> compile(const Records& records) {
  return std::make_unique<match::Matcher>(std::vector<match::Layer>{
      {records, match::compile_filters(records, match::Source::patterns, match::host_cpu()),
       match::compile_filters(records, match::Source::wordings, match::host_cpu())}});
}

Hits fast_hits(const match::Matcher& matcher, std::string_view bytes, std::size_t largest_chunk,
               std::mt19937& random) {
  Hits hits;
  match::Finder finder(matcher, {.with_wordings = true});
  const text::BlockReader::Sink sink = [&](const text::Block& block) {
    for (const match::Sighting& sighting :
         finder.find(block, [](std::uint32_t, std::uint64_t) {})) {
      hits.push_back(finder.hit_of(block, sighting));
    }
  };
  text::BlockReader reader;
  while (!bytes.empty()) {
    // A copy of its own, so that the sanitizer sees any use after the call.
    const std::string chunk(bytes.substr(0, 1 + (random() % largest_chunk)));
    reader.feed(chunk, sink);
    bytes.remove_prefix(chunk.size());
  }
  reader.flush(sink);
  return hits;
}

std::size_t check_agreement(const match::Matcher& matcher, std::string_view bytes,
                            std::mt19937& random) {
  const Hits hits = fast_hits(matcher, bytes, 1 << 30, random);
  for (const std::size_t largest_chunk : {1, 9, 300, 100'000}) {
    CAPTURE(largest_chunk);
    CHECK(fast_hits(matcher, bytes, largest_chunk, random) == hits);
  }
  Expected expected = plain_loop(matcher, bytes);
  for (const model::Hit& hit : hits) {
    INFO(patterns_of(matcher, hit.record), " on line ", hit.line, ": ", hit.text);
    const auto found = expected.find({hit.line, hit.record});
    REQUIRE(found != expected.end());
    CHECK(found->second.first == hit.text);
    CHECK(std::ranges::any_of(found->second.second, [&](const pattern::Found& one) {
      return one.span == hit.span && one.captures.size() <= hit.captures.size() &&
             std::equal(one.captures.begin(), one.captures.end(), hit.captures.begin());
    }));
    expected.erase(found);
  }
  for (const auto& missed : expected) {
    FAIL("missed ", patterns_of(matcher, missed.first.second), " on line ", missed.first.first,
         ": ", missed.second.first);
  }
  return hits.size();
}

}  // namespace oracle
