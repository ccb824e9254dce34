#include "text/paragraph.hpp"

#include <algorithm>

#include "model/ascii.hpp"

namespace errkb::text {
namespace {

constexpr std::size_t most_pieces = 40;
constexpr std::size_t longest_stretch_bytes = 8192;
constexpr std::array<std::size_t, 4> usual_terminals{80, 100, 120, 132};
constexpr std::string_view parting = " \x7f \x7f \x7f ";

bool is_ascii_byte(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

/// Quoted source that ends as the start of an error does.
bool is_except_clause(std::string_view words) {
  return words.starts_with("except ") && words.ends_with(':');
}

}  // namespace

Paragraph::Paragraph(std::span<const TracedView> lines) {
  std::size_t outer_indent = widest_wrap;
  for (const TracedView& line : lines) outer_indent = std::min(outer_indent, indent_of(line.bytes));
  // What introduces a quotation is not indented with it.
  std::array<std::size_t, 2> indents{widest_wrap, widest_wrap};
  const auto indent_for = [&](const Line& line) -> std::size_t& {
    return indents.at(line.margins.quotes_end > 0 ? 1 : 0);
  };
  lines_.reserve(lines.size());
  for (const TracedView& text : lines) {
    Line& line =
        lines_.emplace_back(Line{text, margins_of(text.bytes, outer_indent), 0, {}, {}, {}});
    const std::string_view words = words_of(lines_.size() - 1);
    const std::string_view shown = text.bytes.substr(0, line.margins.end);
    line.width = widths_of(shown.substr(0, shown.find_last_not_of(" \t") + 1));
    line.first_word = widths_of(first_word_of(words));
    line.is_one_word = first_word_of(words).size() == words.size();
    indent_for(line) =
        std::min(indent_for(line), indent_of(without_margins(lines_.size() - 1).bytes));
  }
  for (Line& line : lines_) line.indent = indent_for(line);
  width_ = width_of({0, lines_.size()}, columns);
  for (std::size_t line = 0; line + 1 < lines_.size(); ++line) {
    if (width_needed(line, columns) > width_ && !opens_message(line + 1) &&
        !open_alike(words_of(line), words_of(line + 1))) {
      ++full_lines_;
    }
  }
}

TracedView Paragraph::without_margins(std::size_t line) const {
  return lines_[line].text.slice(lines_[line].margins.begin, lines_[line].margins.end);
}

std::string_view Paragraph::words_of(std::size_t line) const {
  return model::trimmed(without_margins(line).bytes);
}

/// For the line to have taken the next one's first word.
std::size_t Paragraph::width_needed(std::size_t line, Measure measure) const {
  return lines_[line].width.at(measure) + 1 + lines_[line + 1].first_word.at(measure);
}

/// The least that the lines can have been wrapped to. A word by itself may stick out.
std::size_t Paragraph::width_of(Stretch stretch, Measure measure) const {
  std::size_t width = narrowest_wrap;
  for (std::size_t line = stretch.first; line < stretch.end; ++line) {
    if (!lines_[line].is_one_word) width = std::max(width, lines_[line].width.at(measure));
  }
  return width;
}

std::size_t Paragraph::end_from(std::size_t first, Measure measure) const {
  std::size_t least_needed = widest_wrap + 1;
  std::size_t width = width_of({first, first + 1}, measure);
  std::size_t bytes = lines_[first].text.bytes.size();
  std::size_t next = first + 1;
  for (; next < std::min(lines_.size(), first + most_pieces); ++next) {
    least_needed = std::min(least_needed, width_needed(next - 1, measure));
    width = std::max(width, width_of({next, next + 1}, measure));
    bytes += lines_[next].text.bytes.size();
    if (least_needed <= width || bytes > longest_stretch_bytes ||
        open_alike(words_of(first), words_of(next)) || is_except_clause(words_of(next - 1))) {
      break;
    }
  }
  return next;
}

Stretch Paragraph::stretch_from(std::size_t first) const {
  return {first, std::max(end_from(first, columns), end_from(first, characters))};
}

bool Paragraph::opens_message(std::size_t line) const {
  const std::string_view words = words_of(line);
  return words.empty() || lines_[line].margins.begin > lines_[line].margins.quotes_end ||
         opens_as_message(words);
}

bool Paragraph::carries_on_sentence(std::size_t line) const {
  const std::string_view word = model::trimmed(first_word_of(words_of(line)), "(),.'\"");
  return !word.empty() &&
         std::ranges::all_of(word, [](char byte) { return byte >= 'a' && byte <= 'z'; });
}

bool Paragraph::is_plainly_broken(Stretch stretch) const {
  for (std::size_t line = stretch.first; line + 1 < stretch.end; ++line) {
    if (width_needed(line, columns) <= width_) return false;
  }
  return full_lines_ >= 2;
}

std::size_t Paragraph::last_column(std::size_t line) const {
  const Line& one = lines_[line];
  const std::size_t blanks = one.text.bytes.substr(0, one.margins.end).ends_with(' ') ? 1 : 0;
  return one.width[columns] + blanks;
}

bool Paragraph::ends_at_one_column(Stretch stretch) const {
  const std::size_t width = last_column(stretch.first);
  for (std::size_t line = stretch.first; line < stretch.end; ++line) {
    if (line + 1 < stretch.end ? last_column(line) != width : last_column(line) > width) {
      return false;
    }
  }
  return stretch.end - stretch.first > 2 ||
         std::ranges::count(usual_terminals, width - lines_[stretch.first].margins.begin) > 0;
}

/// The line that closes a quote which this one's last word opens, else this one.
std::size_t Paragraph::end_of_quoted_word(std::size_t line) const {
  std::string_view last = words_of(line);
  last.remove_prefix(last.rfind(' ') + 1);
  const std::size_t quote = last.find_last_of("'\"`");
  if (quote == std::string_view::npos || (quote > 0 && model::is_word(last[quote - 1]))) {
    return line;
  }
  const std::size_t width = lines_[line].width[columns];
  for (std::size_t next = line + 1; next < std::min(lines_.size(), line + most_pieces); ++next) {
    if (lines_[next].width[columns] > width) break;
    const std::size_t closing = first_word_of(words_of(next)).find(last[quote]);
    if (closing != std::string_view::npos) return closing > 0 || next > line + 1 ? next : line;
    if (!lines_[next].is_one_word || lines_[next].width[columns] < width) break;
  }
  return line;
}

/// As a message, a sentence, a prompt or an indented line does.
bool Paragraph::starts_anew(std::size_t line) const {
  if (opens_message(line) || open_alike(words_of(line - 1), words_of(line))) return true;
  const std::string_view word = first_word_of(words_of(line));
  const bool is_capitalised =
      word.size() > 1 && word[0] >= 'A' && word[0] <= 'Z' && word[1] >= 'a' && word[1] <= 'z';
  return is_capitalised || word == "$" || !is_ascii_byte(words_of(line).front()) ||
         indent_of(without_margins(line).bytes) > lines_[line].indent + 1;
}

std::vector<LineEnd> Paragraph::line_ends() const {
  std::vector<LineEnd> ends(lines_.size());
  std::size_t full = 0;
  std::size_t nearly_full = 0;  // As wrapping at words leaves them.
  for (std::size_t line = 0; line + 1 < lines_.size(); ++line) {
    const std::size_t column = last_column(line);
    if (column < narrowest_wrap || column > widest_wrap) continue;
    for (std::size_t end = end_of_quoted_word(line); end > line; --end) {
      ends[end - 1].is_in_quotes = true;
    }
    ends[line].is_full = column >= width_ && column >= lines_[line + 1].width[columns];
    ends[line].precedes_start = starts_anew(line + 1);
    if (ends[line].precedes_start) continue;
    if (ends[line].is_full) {
      ++full;
      ends[line].is_suspect =
          lines_[line + 1].is_one_word ||
          std::ranges::count(usual_terminals, column - lines_[line].margins.begin) > 0;
    } else if (width_needed(line, columns) > width_) {
      ++nearly_full;
    }
  }
  for (LineEnd& end : ends) {
    end.is_repeated = end.is_full && full > (end.precedes_start ? 0U : 1U);
    end.is_usual = end.is_full && full > 2 && full > 2 * nearly_full;
  }
  return ends;
}

/// Whether no line of the stretch is longer, so that this one cannot have lost a final space.
bool Paragraph::is_full(Stretch stretch, std::size_t line) const {
  const auto others = std::span(lines_).first(stretch.end).subspan(stretch.first);
  const std::size_t slack = is_ascii_byte(words_of(line + 1).front()) ? 0 : 1;
  const auto is_longest_in = [&](Measure measure) {
    return std::ranges::all_of(others, [&](const Line& other) {
      return other.width.at(measure) <= lines_[line].width.at(measure) + slack;
    });
  };
  return is_longest_in(columns) || is_longest_in(characters);
}

bool Paragraph::is_broken_in_word(Stretch stretch, std::size_t line) const {
  std::string_view last = words_of(line);
  last.remove_prefix(last.rfind(' ') + 1);
  if (last.size() > 1 && last.ends_with('-') && model::is_word(last[last.size() - 2])) return true;
  if (!is_full(stretch, line)) return false;
  const bool is_chinese = !is_ascii_byte(last.back()) || !is_ascii_byte(words_of(line + 1).front());
  const std::size_t word = widths_of(last)[columns] + lines_[line + 1].first_word[columns];
  return is_chinese || word + lines_[line].margins.begin > lines_[line].width[columns];
}

TracedText Paragraph::joined(Stretch stretch, Break kind,
                             std::span<const std::size_t> parted) const {
  const Line& first = lines_[stretch.first];
  TracedText text;
  for (std::size_t index = stretch.first; index < stretch.end; ++index) {
    const Line& line = lines_[index];
    // What looks like a mark on a later line alone is part of the message.
    std::size_t begin = first.margins.quotes_end > 0 ? line.margins.quotes_end : 0;
    if (index == stretch.first) begin = line.margins.begin;
    TracedView piece = line.text.slice(begin, line.margins.end);
    const bool keeps_blanks = index == stretch.first || kind == Break::at_column;
    piece = piece.from(std::min(indent_of(piece.bytes), keeps_blanks ? first.indent : widest_wrap));
    const bool is_last = index + 1 == stretch.end;
    if (is_last || kind != Break::at_column) {
      piece = piece.slice(0, piece.bytes.find_last_not_of(" \t") + 1);
    }
    text.append(piece);
    if (is_last) break;
    std::string_view glue = " ";
    if (std::ranges::count(parted, index + 1) > 0) {
      glue = parting;
    } else if (kind == Break::at_column
                   ? piece.bytes.ends_with(' ') || is_full(stretch, index)
                   : kind == Break::at_words && is_broken_in_word(stretch, index)) {
      glue = {};
    }
    for (const char byte : glue) text.append_in_place_of(piece.from(piece.bytes.size() - 1), byte);
  }
  return text;
}

TracedView Paragraph::unquoted(Stretch stretch, TracedView joined) const {
  Enclosure marks = enclosure_of(joined.bytes, joined.bytes);
  if (marks.opening == 0) {
    marks = enclosure_of(words_of(0), words_of(lines_.size() - 1));
    if (stretch.first > 0 || indent_of(joined.bytes) > 0) marks.opening = 0;
    if (stretch.end < lines_.size()) marks.closing = 0;
  }
  if (marks.opening + marks.closing >= joined.bytes.size()) return joined;
  return joined.slice(marks.opening, joined.bytes.size() - marks.closing);
}

}  // namespace errkb::text
