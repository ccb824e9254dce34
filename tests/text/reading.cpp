#include "reading.hpp"

#include <doctest/doctest.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>

#include "text/byte_search.hpp"
#include "text/notebook.hpp"

using namespace errkb;
using namespace std::string_view_literals;

namespace reading {
namespace {

bool is_clean(std::string_view text) {
  std::string again;
  icu::UnicodeString::fromUTF8(text).toUTF8String(again);
  return again == text && text.find_first_of("\0\x1b"sv) == std::string_view::npos;
}

void keep(const text::Block& block, std::string_view word, Result& result) {
  const std::string_view text = block.text();
  REQUIRE(is_clean(text));
  std::uint64_t line = block.first_line();
  const auto segment_at = [&](std::size_t begin, std::size_t end) {
    const auto [offset, length] = block.origin_of({begin, end});
    return Segment{line, std::string(text.substr(begin, end - begin)), offset, length};
  };
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = text::segment_end(text, begin);
    if (end > begin) {
      REQUIRE((begin == 0 || !block.is_window()));
      result.segments.push_back(segment_at(begin, end));
    }
    const std::string_view so_far = text.substr(0, word.empty() ? 0 : end);
    for (std::size_t at = so_far.find(word, std::max(begin, block.owned().begin));
         at < std::min(so_far.size(), block.owned().end); at = so_far.find(word, at + 1)) {
      result.found.push_back(segment_at(at, at + word.size()));
    }
    line += text.substr(end).starts_with('\n') ? 1 : 0;
  }
  for (const auto& [span, time, has_remainder] : block.wrapped()) {
    result.wrapped.push_back({std::string(text.substr(span.begin, span.end - span.begin)),
                              std::string(time), has_remainder});
  }
}

/// `largest_chunk` is 0 for all at once.
Result read_in_chunks(std::string_view bytes, const Options& options, std::size_t largest_chunk) {
  std::minstd_rand random(bytes.size() + largest_chunk);
  Result result;
  const text::BlockReader::Sink sink = [&](const text::Block& block) {
    keep(block, options.word, result);
  };
  text::BlockReader reader = options.is_notebook
                                 ? text::BlockReader({}, text::Wrapping::notebook, 0)
                                 : text::BlockReader();
  text::NotebookFilter filter;
  while (!bytes.empty()) {
    const std::size_t size = largest_chunk == 0 ? bytes.size() : 1 + (random() % largest_chunk);
    // A copy of its own, so that the sanitizer sees any use past its end or after the call.
    const std::string_view next = bytes.substr(0, size);
    const std::vector<char> chunk(next.begin(), next.end());
    bytes.remove_prefix(chunk.size());
    std::string filtered;
    if (options.is_notebook) filter.feed(next, filtered);
    reader.feed(options.is_notebook ? filtered : std::string_view(chunk.data(), chunk.size()),
                sink);
  }
  std::string held;
  filter.finish(held);
  reader.feed(held, sink);
  reader.flush(sink);
  return result;
}

}  // namespace

std::string Result::listing() const {
  std::string all;
  for (const Segment& segment : segments) {
    all += std::to_string(segment.line) + ":" + segment.text + "\n";
  }
  return all;
}

Result read(std::string_view bytes, const Options& options) {
  Result whole = read_in_chunks(bytes, options, 0);
  for (const Segment& segment : whole.segments) {
    REQUIRE(segment.byte_offset + segment.byte_length <= bytes.size());
  }
  const std::size_t smallest = bytes.size() < 4096 ? 1 : 300;
  for (const std::size_t largest_chunk : {smallest, smallest * 17, smallest * 311}) {
    REQUIRE(read_in_chunks(bytes, options, largest_chunk) == whole);
  }
  return whole;
}

std::string raw_of(std::string_view bytes, std::string_view word, bool is_notebook) {
  const std::vector<Segment> found = read(bytes, {word, is_notebook}).found;
  REQUIRE(found.size() == 1);
  return std::string(bytes.substr(found[0].byte_offset, found[0].byte_length));
}

std::string utf16(std::string_view utf8) {
  const icu::UnicodeString units = icu::UnicodeString::fromUTF8(utf8);
  std::string bytes = "\xff\xfe";
  for (std::int32_t at = 0; at < units.length(); ++at) {
    bytes += static_cast<char>(units[at] & 0xffU);
    bytes += static_cast<char>(units[at] >> 8U);
  }
  return bytes;
}

std::string damaged(std::string bytes, std::mt19937& random) {
  constexpr std::array insertions{R"(")"sv,  R"(\)"sv,  R"(\u)"sv,     R"(\ud83d)"sv, R"(\u0000)"sv,
                                  R"(\n)"sv, R"({")"sv, R"(\u001b)"sv, "\n"sv,        "\r"sv,
                                  "\r\n"sv,  "\0"sv,    "\x1b["sv,     "\xe9"sv,      "\xb4\xed"sv,
                                  "["sv,     "]"sv,     "}"sv,         ","sv,         ":"sv};
  for (std::size_t left = 1 + (random() % 6); left > 0 && !bytes.empty(); --left) {
    const std::size_t at = random() % bytes.size();
    switch (random() % 4) {
      case 0: bytes[at] = static_cast<char>(random()); break;
      case 1: bytes.erase(at, random() % 40); break;
      default: bytes.insert(at, insertions.at(random() % insertions.size()));
    }
  }
  return bytes;
}

}  // namespace reading
