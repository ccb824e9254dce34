// Decoding, cleaning, unwrapping and notebooks. The first byte chooses the encoding.
#include <algorithm>
#include <array>

#include "fuzz/fuzzing.hpp"
#include "text/block_reader.hpp"
#include "text/notebook.hpp"

namespace {

using namespace errkb;
using fuzz::require;

/// Repeats what stands between two unit separators until it outgrows a block.
std::string stretched(std::string_view input) {
  const std::size_t open = input.find("\x1f<");
  const std::size_t close = input.find(">\x1f", open);
  if (close == std::string_view::npos || close == open + 2) return std::string(input);
  std::string bytes(input.substr(0, open));
  while (bytes.size() < text::max_block_bytes) bytes += input.substr(open + 2, close - open - 2);
  return bytes.append(input.substr(close + 2));
}

struct Reading {
  void add(const text::Block& block, std::size_t input_size) {
    const std::string_view more = block.text();
    require(fuzz::is_utf8(more), "text is UTF-8");
    require(more.find('\0') == std::string_view::npos, "text has no NUL");
    require(block.first_line() == line, "blocks go on at the next line");
    line += block.line_feeds();
    for (const text::Block::Wrapped& wrapped : block.wrapped()) {
      require(wrapped.text.begin <= wrapped.text.end && wrapped.text.end <= more.size(),
              "a wrapped line lies in its block");
      times += wrapped.time;
    }
    for (std::size_t begin = 0; begin < more.size() && origins.size() < 16;) {
      const std::size_t end = std::min(more.find_first_of("\r\n", begin), more.size());
      if (end > begin) {
        const auto [offset, length] = origins.emplace_back(block.origin_of({begin, end}));
        require(offset <= input_size && length <= input_size - offset, "origins lie in the input");
      }
      begin = end + 1;
    }
    all_text += more;
  }
  bool operator==(const Reading&) const = default;

  std::string all_text;
  std::string times;
  std::uint64_t line = 1;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> origins;
};

Reading read(text::BlockReader reader, std::string_view bytes, std::size_t largest_chunk) {
  Reading reading;
  const auto sink = [&](const text::Block& block) { reading.add(block, bytes.size()); };
  for (const auto& chunk : fuzz::chunks_of(bytes, largest_chunk)) {
    reader.feed(fuzz::view_of(chunk), sink);
  }
  reader.flush(sink);
  return reading;
}

std::string outputs_of(std::string_view notebook, std::size_t largest_chunk) {
  text::NotebookFilter filter;
  std::string outputs;
  for (const auto& chunk : fuzz::chunks_of(notebook, largest_chunk)) {
    filter.feed(fuzz::view_of(chunk), outputs);
  }
  filter.finish(outputs);
  return outputs;
}

}  // namespace

void fuzz::run(std::string_view input) {
  static const std::array<std::string, 8> encodings{
      "", "", "", "UTF-8", "UTF-16LE", "UTF-32BE", "Shift_JIS", "windows-1252"};
  const std::string& name = encodings.at(take_byte(input) % encodings.size());
  const std::string encoding = name.empty() ? name : text::canonical_encoding(name);
  std::string bytes = stretched(input);
  const std::size_t small_chunk = 2 + (bytes.size() / 8);
  const bool is_notebook = text::is_notebook("", bytes);
  if (is_notebook) {
    std::string outputs = outputs_of(bytes, SIZE_MAX);
    require(outputs.size() == bytes.size(), "a notebook keeps its offsets");
    require(outputs == outputs_of(bytes, small_chunk), "cuts do not change a notebook");
    bytes = std::move(outputs);
  }
  const auto new_reader = [&] {
    return is_notebook ? text::BlockReader({}, text::Wrapping::notebook, 0)
                       : text::BlockReader(encoding);
  };
  require(read(new_reader(), bytes, SIZE_MAX) == read(new_reader(), bytes, small_chunk),
          "cuts do not change the text");
}
