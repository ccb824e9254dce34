#include "draft/draft.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "draft/line_template.hpp"
#include "model/ascii.hpp"
#include "model/digest.hpp"
#include "model/error.hpp"
#include "pattern/pattern.hpp"
#include "text/block_reader.hpp"
#include "text/byte_search.hpp"

namespace errkb::draft {
namespace {

using model::Json;
using model::say;

constexpr std::size_t most_samples = 100;
constexpr std::size_t longest_sample = 1000;
constexpr std::size_t slug_words = 5;

[[noreturn]] void refuse(const model::Text& cause) {
  throw model::Error(model::Fault::argument, cause);
}

std::vector<std::string> distinct_lines(std::string_view bytes) {
  std::vector<std::string> lines;
  const text::BlockReader::Sink keep = [&](const text::Block& block) {
    const std::string_view text = block.text();
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
      end = text::segment_end(text, begin);
      const std::string_view line = model::trimmed(text.substr(begin, end - begin));
      if (!line.empty() && std::ranges::find(lines, line) == lines.end()) lines.emplace_back(line);
      if (line.size() > longest_sample || lines.size() > most_samples) {
        refuse(say(
            "expected at most {} sample lines of at most {} bytes; give just the error's message",
            "样例最多 {} 行，每行最多 {} 字节；请只提供报错信息本身", most_samples,
            longest_sample));
      }
    }
  };
  text::BlockReader reader;
  reader.feed(bytes, keep);
  reader.flush(keep);
  if (lines.empty()) refuse(say("expected at least one sample line", "至少需要一行样例"));
  return lines;
}

std::string slug_of(const Template& pieces) {
  std::string slug;
  std::size_t words = 0;
  for (const Piece& piece : pieces) {
    if (!piece.capture.empty() || !model::is_letter(piece.text[0]) || ++words > slug_words) {
      continue;
    }
    slug += (slug.empty() ? "" : "-") + model::lower_case(piece.text.substr(0, 30));
  }
  return slug.empty() ? model::digest(pattern_of(pieces)).substr(0, 8) : slug;
}

Json example_of(const std::string& line, const std::string& source) {
  const pattern::Pattern pattern(source);
  if (pattern::least_fixed_bytes(pattern::parse(source).root) == 0 || pattern.matches("")) {
    refuse(say("\"{}\" has no fixed words to know it by", "“{}”中没有可供识别的固定文字", line));
  }
  pattern::Found found;
  pattern.search(line, pattern::alphabet_of(line), 0, found);
  if (found.captures.empty() || is_template(line)) return line;
  Json captures = Json::object();
  for (const auto& [name, value] : found.captures) captures[name] = value;
  return {{"text", line}, {"captures", std::move(captures)}};
}

}  // namespace

Json draft_record(std::string_view samples, const std::string& id) {
  const std::vector<std::string> lines = distinct_lines(samples);
  std::vector<Template> wordings;
  std::vector<std::size_t> wording_of_line;
  for (const std::string& line : lines) {
    Template pieces = template_of(message_of(line));
    std::size_t index = 0;
    for (; index < wordings.size(); ++index) {
      if (std::optional<Template> merged = merge(wordings[index], pieces)) {
        pieces = std::move(*merged);
        break;
      }
    }
    wordings.resize(std::max(wordings.size(), index + 1));
    wordings[index] = std::move(pieces);
    wording_of_line.push_back(index);
  }
  Json record = {{"id", id.empty() ? "local/" + slug_of(wordings[0]) : id},
                 {"signature", message_of(lines[0])},
                 {"regex", pattern_of(wordings[0])}};
  for (std::size_t index = 1; index < wordings.size(); ++index) {
    record["patterns"].push_back(pattern_of(wordings[index]));
  }
  record["root_cause"] = "";
  record["workarounds"] = Json::array();
  for (std::size_t index = 0; index < lines.size(); ++index) {
    record["examples"].push_back(
        example_of(lines[index], pattern_of(wordings[wording_of_line[index]])));
  }
  return record;
}

}  // namespace errkb::draft
