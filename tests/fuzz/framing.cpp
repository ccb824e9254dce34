// The language server's frames, and the JSON in them.
#include "lsp/framing.hpp"

#include <nlohmann/json.hpp>

#include "fuzz/fuzzing.hpp"
#include "lsp/json.hpp"

namespace {

using namespace errkb::lsp;

constexpr std::size_t largest_body = 300;

std::vector<Frame> frames_of(std::string_view bytes, std::size_t largest_chunk) {
  FrameReader reader(largest_body);
  std::vector<Frame> frames;
  for (const auto& chunk : fuzz::chunks_of(bytes, largest_chunk)) {
    for (Frame& frame : reader.feed(fuzz::view_of(chunk))) frames.push_back(std::move(frame));
  }
  return frames;
}

}  // namespace

void fuzz::run(std::string_view input) {
  const std::vector<Frame> frames = frames_of(input, SIZE_MAX);
  require(frames == frames_of(input, 2 + (input.size() / 8)), "cuts do not change the frames");
  for (const Frame& frame : frames) {
    const auto* body = std::get_if<std::string>(&frame);
    if (body == nullptr) continue;
    require(body->size() <= largest_body, "a body is within the limit");
    require(frames_of(framed(*body), SIZE_MAX) == std::vector{frame}, "a frame is read back");
    const Json message = parse_leniently(*body);
    if (message.is_discarded()) continue;
    require(is_utf8(text_or_empty(message, "params.textDocument.text")), "a document is UTF-8");
    require(!parse_leniently(dump(message)).is_discarded(), "what is written is JSON");
  }
}
