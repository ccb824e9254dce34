#include "engine/hard_wraps.hpp"

#include <algorithm>
#include <ranges>

#include "model/ascii.hpp"
#include "model/digest.hpp"

namespace errkb::engine {
namespace {

/// A job may have thousands of logs, and each has a widest line.
constexpr std::size_t most_run_lines_tried = 200;

/// Where a message starts that its pieces do not match as well, or 0.
std::uint64_t broken_line_of(std::span<const text::WrapGauge::Line> run, PasteReader& reader,
                             std::size_t& effort) {
  std::vector<PastedLine> lines;
  Hits apart;
  std::uint32_t offset = 0;
  for (const text::WrapGauge::Line& piece : run) {
    std::vector<text::Origin> origins;
    for (; origins.size() < piece.text.size(); ++offset) origins.push_back({offset, offset + 1});
    PastedLine& line = lines.emplace_back(PastedLine{piece.number, {}, {}});
    line.text.append({piece.text, origins.data()});
    line.hits = reader.search(line.text.view(), line.number);
    apart.insert(apart.end(), line.hits.begin(), line.hits.end());
  }
  for (const Reading& reading : reader.read(std::move(lines), {}, effort)) {
    // A pattern may allow for a program's own next line, and then matches more of the two.
    const bool has_new_record = std::ranges::any_of(reading.hits, [&](const model::Hit& hit) {
      return std::ranges::count(apart, hit.record, &model::Hit::record) == 0;
    });
    if (reading.lines > 1 && has_new_record && reader.is_better(reading.hits, apart)) {
      return reading.number;
    }
  }
  return 0;
}

/// Its times, ranks and counts aside.
std::string wording_of(std::span<const text::WrapGauge::Line> run) {
  std::string words;
  for (const text::WrapGauge::Line& line : run) words.append(line.text).push_back('\n');
  std::erase_if(words, [](char byte) { return model::is_digit(byte); });
  return model::digest(words);
}

}  // namespace

std::optional<model::Problem> wrap_warning(const std::string& file, const text::WrapGauge& gauge,
                                           PasteReader& reader, std::set<std::string>& whole_runs) {
  const std::optional<text::WrapGauge::Suspicion> suspicion = gauge.suspicion();
  if (!suspicion) return std::nullopt;
  std::uint64_t line = suspicion->telling_line;
  std::size_t effort = 0;
  std::size_t left = most_run_lines_tried;
  // Errors come last.
  for (const auto& run : std::views::reverse(suspicion->runs)) {
    if (line > 0 || left == 0) break;
    const auto lines = std::span(run).last(std::min(run.size(), left));
    left -= lines.size();
    std::string wording = wording_of(lines);
    if (whole_runs.contains(wording)) continue;
    line = broken_line_of(lines, reader, effort);
    if (line == 0) whole_runs.insert(std::move(wording));
  }
  if (line == 0) return std::nullopt;
  return model::Problem{
      model::say("lines look wrapped at about {} columns, so errors may be missed or misread; give "
                 "the original log, or give this text to `errkb match`, which joins lines",
                 "各行似乎在第 {} 列左右被折行，错误可能被漏掉或误读；请提供原始日志，"
                 "或把这段文本交给会合并折行的 `errkb match`",
                 suspicion->width),
      file, line};
}

void doubt_for_wraps(model::Verdict& verdict, model::Language language) {
  // A scheduler acts on this word alone.
  if (!verdict.recovery.empty()) verdict.recovery = "unknown";
  verdict.summary.insert(0, model::say("Uncertain, because a log's lines look wrapped. ",
                                       "日志似乎被折行，因此结论不确定。")
                                .in(language));
}

}  // namespace errkb::engine
