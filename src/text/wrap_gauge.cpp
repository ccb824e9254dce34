#include "text/wrap_gauge.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "model/ascii.hpp"

namespace errkb::text {
namespace {

constexpr std::size_t most_tail_bytes = std::size_t{64} * 1024;
constexpr std::size_t longest_narrow_line_bytes = 2048;
constexpr std::size_t longest_usual_word = 16;
constexpr std::size_t deepest_hanging_indent = 4;
// Any log has a widest line, and it may come often. Wrapping breaks many different lines.
constexpr std::size_t telling_kinds_of_cut = 3;
constexpr std::size_t telling_kinds_of_fill = 5;
constexpr std::size_t long_lines_per_cut = 4;
constexpr std::size_t long_lines_per_fill = 3;

std::string_view without_final_blanks(std::string_view line) {
  return line.substr(0, line.find_last_not_of(" \t") + 1);
}

std::string without_digits(std::string_view word) {
  std::string rest(word);
  std::erase_if(rest, [](char byte) { return model::is_digit(byte); });
  return rest;
}

/// A table's rows and rules are of one width by design, and programs fill their own prose.
bool is_table_or_prose(std::string_view words) {
  const bool is_rule = words.size() > 4 && words.ends_with(std::string(4, words.back()));
  return is_rule || words.ends_with('|') || words.ends_with("│") ||
         words.find("   ") != std::string_view::npos ||
         words.find('\t') != std::string_view::npos ||
         words.find("....") != std::string_view::npos ||
         words.find_first_of("0123456789/=_[") == std::string_view::npos;
}

/// Python prints `File "path", line 7` on one line. Where one is broken, or 0.
std::uint64_t broken_frame_in(const WrapGauge::Run& run) {
  constexpr std::string_view opening = "File\"";
  constexpr std::string_view closing = "\",line";
  std::string joined;
  std::vector<std::size_t> ends;
  for (const WrapGauge::Line& line : run) {
    std::ranges::remove_copy(line.text, std::back_inserter(joined), ' ');
    ends.push_back(joined.size());
  }
  for (std::size_t at = joined.find(opening); at != std::string::npos;
       at = joined.find(opening, at + 1)) {
    const std::size_t quote = joined.find('"', at + opening.size());
    if (quote == std::string::npos || joined.compare(quote, closing.size(), closing) != 0) continue;
    const auto end = std::ranges::upper_bound(ends, at);
    if (*end <= quote + closing.size()) {
      return run[static_cast<std::size_t>(end - ends.begin())].number;
    }
  }
  return 0;
}

/// Line breaks, told apart by the words on either side.
class BreakTally {
 public:
  void add(std::uint64_t number, std::string_view before, std::string_view after) {
    if (count_++ == 0) first_line_ = number;
    before_.insert(without_digits(before.substr(before.rfind(' ') + 1)));
    after_.insert(without_digits(first_word_of(after)));
  }
  [[nodiscard]] bool reaches(std::size_t kinds, std::size_t count) const {
    return std::min(before_.size(), after_.size()) >= kinds && count_ >= count;
  }
  [[nodiscard]] std::uint64_t first_line() const { return first_line_; }

 private:
  std::size_t count_ = 0;
  std::uint64_t first_line_ = 0;
  std::set<std::string> before_;
  std::set<std::string> after_;
};

std::size_t breaks_in(const WrapGauge::Suspicion& suspicion) {
  std::size_t count = 0;
  for (const WrapGauge::Run& run : suspicion.runs) count += run.size() - 1;
  return count;
}

}  // namespace

void WrapGauge::add(std::string_view segment, std::uint64_t number) {
  if (is_ruled_out_) return;
  if (segment.size() > widest_[characters] && segment.size() <= longest_narrow_line_bytes &&
      model::trimmed(segment).find(' ') != std::string_view::npos) {
    const Widths widths = widths_of(without_final_blanks(segment));
    widest_ = {std::max(widest_[columns], widths[columns]),
               std::max(widest_[characters], widths[characters])};
  }
  if (segment.size() > longest_narrow_line_bytes || widest_[characters] > widest_wrap) {
    rule_out();
    return;
  }
  if (tail_.size() > most_tail_bytes) {
    auto line = kept_.begin();
    std::size_t bytes = 0;
    for (; bytes < most_tail_bytes / 2; ++line) bytes += line->bytes;
    tail_.erase(0, bytes);
    kept_.erase(kept_.begin(), line);
  }
  tail_ += segment;
  kept_.push_back({number, segment.size()});
}

void WrapGauge::rule_out() {
  is_ruled_out_ = true;
  tail_.clear();
  kept_.clear();
}

WrapGauge::Suspicion WrapGauge::suspicion_by(Measure measure) const {
  Suspicion found{widest_.at(measure)};
  if (found.width < narrowest_wrap) return found;
  BreakTally cuts;
  BreakTally fills;
  std::size_t long_lines = 0;
  std::string_view rest = tail_;
  for (std::size_t index = 0; index + 1 < kept_.size(); ++index) {
    const Line line{kept_[index].number, rest.substr(0, kept_[index].bytes)};
    rest.remove_prefix(line.text.size());
    const Line next{kept_[index + 1].number, rest.substr(0, kept_[index + 1].bytes)};
    const std::string_view shown = without_final_blanks(line.text);
    const std::size_t width = widths_of(shown).at(measure);
    long_lines += 2 * width > found.width ? 1 : 0;
    const std::string_view before = model::trimmed(line.text);
    const std::string_view after = model::trimmed(next.text);
    if (next.number != line.number + 1 || before.empty() || after.empty() ||
        width + 1 + widths_of(first_word_of(after)).at(measure) <= found.width ||
        open_alike(before, after)) {
      continue;
    }
    if (found.runs.empty() || found.runs.back().back().number != line.number) {
      found.runs.push_back({line});
    }
    found.runs.back().push_back(next);
    if (opens_as_message(after) || is_table_or_prose(before) ||
        next.text.find_first_not_of(' ') > deepest_hanging_indent) {
      continue;
    }
    const bool is_cut = width + (line.text.size() == shown.size() + 1 ? 1 : 0) == found.width;
    if (is_cut) cuts.add(line.number, before, after);
    if (is_cut || (width + longest_usual_word >= found.width && first_word_of(before) != before)) {
      fills.add(line.number, before, after);
    }
  }
  if (cuts.reaches(telling_kinds_of_cut, long_lines / long_lines_per_cut) ||
      fills.reaches(telling_kinds_of_fill, long_lines / long_lines_per_fill)) {
    found.telling_line = fills.first_line();
  }
  for (const Run& run : found.runs) {
    if (found.telling_line == 0) found.telling_line = broken_frame_in(run);
  }
  return found;
}

std::optional<WrapGauge::Suspicion> WrapGauge::suspicion() const {
  Suspicion found = suspicion_by(columns);
  if (widest_[characters] != widest_[columns]) {
    Suspicion other = suspicion_by(characters);
    if (breaks_in(other) > breaks_in(found)) found = std::move(other);
  }
  if (found.runs.empty()) return std::nullopt;
  return found;
}

}  // namespace errkb::text
