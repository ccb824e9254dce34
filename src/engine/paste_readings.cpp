#include "engine/paste_readings.hpp"

#include <algorithm>

#include "model/ascii.hpp"
#include "text/byte_search.hpp"

namespace errkb::engine {
namespace {

using text::Break;
using text::Stretch;
using text::TracedText;
using text::TracedView;

constexpr std::size_t most_doubts = 3;
/// Each way to join lines is searched, so an input's effort is capped. It counts bytes searched.
constexpr std::size_t most_effort = std::size_t{8} << 20U;
constexpr std::size_t effort_of_giving_up = std::size_t{64} << 10U;

const model::Hit* hit_of_record(const Hits& hits, std::uint32_t record) {
  const auto found = std::ranges::find(hits, record, &model::Hit::record);
  return found == hits.end() ? nullptr : &*found;
}

Hits hits_within(std::span<const PastedLine> lines, Stretch stretch) {
  Hits hits;
  for (const PastedLine& line : lines.first(stretch.end).subspan(stretch.first)) {
    hits.insert(hits.end(), line.hits.begin(), line.hits.end());
  }
  return hits;
}

/// Where a mark had become part of a captured value.
bool has_other_captures(const Hits& hits, const Hits& before) {
  return std::ranges::any_of(before, [&](const model::Hit& hit) {
    const model::Hit* same = hit_of_record(hits, hit.record);
    return same != nullptr && same->captures != hit.captures;
  });
}

bool has_all_records(const Hits& hits, const Hits& before) {
  return std::ranges::all_of(
      before, [&](const model::Hit& hit) { return hit_of_record(hits, hit.record) != nullptr; });
}

TracedText as_typed(TracedView typeset) {
  TracedText typed;
  text::append_as_typed(typeset, typed);
  return typed;
}

/// A long path goes to a line of its own, and leaves the word before it alone.
bool opens_frame(const text::Paragraph& shape, std::size_t line) {
  const auto words_of = [&](std::size_t at) {
    return model::trimmed(shape.without_margins(at).bytes);
  };
  return words_of(line).starts_with("File \"") ||
         (words_of(line) == "File" && words_of(line + 1).starts_with('"'));
}

TracedView within_margins(TracedView line) {
  const text::Margins margins = text::margins_of(line.bytes, line.bytes.size());
  return line.slice(margins.begin, margins.end);
}

/// Past the line that closes a string which the stretch's first leaves open, else past the first.
std::size_t end_of_string(const text::Paragraph& shape, Stretch stretch) {
  std::ptrdiff_t quotes = 0;
  for (std::size_t index = stretch.first; index < stretch.end; ++index) {
    const std::string_view line = shape.without_margins(index).bytes;
    if (line.find(R"(""")") != std::string_view::npos) break;
    quotes += std::ranges::count(line, '"');
    if (quotes % 2 == 0) return index + 1;
  }
  return stretch.first + 1;
}

Reading reading_of(const text::Paragraph& shape, Stretch stretch, std::uint64_t number,
                   const TracedText& joined, Hits hits) {
  const std::string_view first = shape.without_margins(stretch.first).bytes;
  std::string whole(first.substr(0, text::indent_of(first)));
  whole += model::trimmed(joined.view().bytes);
  return {number, std::move(whole), std::move(hits), stretch.end - stretch.first};
}

/// With the lines before and after that a column may have cut off it.
Stretch with_cut_pieces(std::span<const text::LineEnd> ends, Stretch stretch) {
  constexpr std::size_t most_lines = 40;
  const auto has_room = [&] { return stretch.end - stretch.first < most_lines; };
  for (; has_room(); ++stretch.end) {
    const text::LineEnd& end = ends[stretch.end - 1];
    if (!end.is_in_quotes && !end.is_repeated && !end.is_suspect) break;
  }
  // One long line before a message is too common to cast doubt on it.
  for (; has_room() && stretch.first > 0; --stretch.first) {
    const text::LineEnd& end = ends[stretch.first - 1];
    if (!end.is_in_quotes && !end.is_repeated) break;
  }
  return stretch;
}

/// The same record's hit at the same place in another reading, or null.
const model::Hit* counterpart_of(const model::Hit& hit, const Hits& others) {
  const model::Hit* other = hit_of_record(others, hit.record);
  const bool overlaps = other != nullptr &&
                        other->byte_offset < hit.byte_offset + hit.byte_length &&
                        hit.byte_offset < other->byte_offset + other->byte_length;
  return overlaps ? other : nullptr;
}

bool is_quoted_in(std::string_view text, const std::string& value) {
  return std::ranges::any_of(std::string_view("'\"`"), [&](char quote) {
    return text.find(quote + value + quote) != std::string_view::npos;
  });
}

/// Those that the other reading shares, or whose quotes show them whole.
void keep_sure_captures(model::Hit& hit, const model::Hit& other) {
  std::erase_if(hit.captures, [&](const auto& capture) {
    return std::ranges::find(other.captures, capture) == other.captures.end() &&
           !is_quoted_in(hit.text, capture.second);
  });
}

}  // namespace

Hits PasteReader::search(TracedView text, std::uint64_t number) {
  Hits hits;
  if (text.bytes.empty()) return hits;
  if (!finder_) finder_.emplace(*matcher_, match::Interest{.with_wordings = true});
  finder_->start_input();
  block_.assign(text.bytes, 1, 0);
  effort_ += text.bytes.size();
  const auto on_gave_up = [this](std::uint32_t, std::uint64_t) { effort_ += effort_of_giving_up; };
  for (const match::Sighting& sighting : finder_->find(block_, on_gave_up)) {
    model::Hit hit = finder_->hit_of(block_, sighting);
    if (hit.byte_length == 0) continue;
    const std::uint32_t begin = text.origins[hit.byte_offset].begin;
    hit.byte_length = text.origins[hit.byte_offset + hit.byte_length - 1].end - begin;
    hit.byte_offset = begin;
    hit.line = number;
    hits.push_back(std::move(hit));
  }
  return hits;
}

bool PasteReader::is_context(const model::Hit& hit) const {
  return matcher_->record(hit.record).severity == model::Severity::info;
}

/// The most exact of the hits that are new, or more exact than they were. Null if there is none.
const model::Hit* PasteReader::gain_of(const Hits& reading, const Hits& rival) const {
  const model::Hit* gain = nullptr;
  for (const model::Hit& hit : reading) {
    const bool is_old = std::ranges::any_of(rival, [&](const model::Hit& old) {
      return old.record == hit.record && old.fixed_bytes >= hit.fixed_bytes;
    });
    if (is_old || is_context(hit)) continue;
    if (gain == nullptr || hit.fixed_bytes > gain->fixed_bytes) gain = &hit;
  }
  return gain;
}

bool PasteReader::is_better(const Hits& one, const Hits& other) const {
  if (gain_of(one, other) == nullptr) return false;
  const model::Hit* loss = gain_of(other, one);
  return loss == nullptr || loss->fixed_bytes < gain_of(one, {})->fixed_bytes;
}

/// The lines of a string that was pasted with its escapes, or none.
std::vector<PastedLine> PasteReader::unescaped(const PastedLine& line) {
  if (!text::has_string_escapes(line.text.view().bytes)) return {};
  TracedView string = within_margins(line.text.view());
  string = string.from(text::indent_of(string.bytes));
  string = string.slice(0, string.bytes.find_last_not_of(", ") + 1);
  const text::Enclosure quotes = text::enclosure_of(string.bytes, string.bytes);
  TracedText content;
  text::append_string_content(string.slice(quotes.opening, string.bytes.size() - quotes.closing),
                              content);
  std::vector<PastedLine> parts;
  text::Cleaner cleaner({"UTF-8"});
  const TracedView all = content.view();
  for (std::size_t begin = 0, end = 0; begin < all.bytes.size(); begin = end + 1) {
    end = text::segment_end(all.bytes, begin);
    if (end == begin) continue;
    PastedLine& part = parts.emplace_back(PastedLine{line.number, {}, {}});
    cleaner.append_cleaned(all.slice(begin, end), part.text);
    part.hits = search(part.text.view(), line.number);
  }
  const Hits hits = hits_within(parts, {0, parts.size()});
  const bool has_loss = gain_of(line.hits, hits) != nullptr;
  const bool has_lines = parts.size() > 1 && all.bytes.find('\n') != std::string::npos;
  // A message may itself quote a string or a `\r`, and a Windows path may hold `\n`.
  const bool is_string = quotes.opening > 0 ? has_lines || (parts.size() <= 1 && !has_loss)
                                            : all.bytes.find("\n  File \"") != std::string::npos;
  if (!is_string && !is_better(hits, line.hits)) parts.clear();
  return parts;
}

/// Of the text as it is, without quotes around it, and with typography undone.
Hits PasteReader::best_hits(const Passage& passage, Stretch stretch, const TracedText& joined) {
  const std::uint64_t number = passage.lines[stretch.first].number;
  Hits best = search(joined.view(), number);
  const TracedView unquoted = passage.shape.unquoted(stretch, joined.view());
  const bool is_quoted = unquoted.bytes.size() < joined.size();
  if (is_quoted) {
    Hits hits = search(unquoted, number);
    if (is_better(hits, best) ||
        (gain_of(best, hits) == nullptr && has_other_captures(hits, best))) {
      best = std::move(hits);
    }
  }
  const auto try_as_typed = [&](TracedView typeset) {
    const TracedText typed = as_typed(typeset);
    if (typed.view().bytes == typeset.bytes) return;
    // Only for a gain: a dash that was typed into a command is the very cause of its error.
    // A record that takes either quote loses nothing, though a plain one has fewer bytes.
    Hits hits = search(typed.view(), number);
    if (is_better(hits, best) || (gain_of(hits, best) != nullptr && has_all_records(hits, best))) {
      best = std::move(hits);
    }
  };
  try_as_typed(joined.view());
  if (is_quoted) try_as_typed(unquoted);
  return best;
}

void PasteReader::read_past_marks(const Passage& passage, std::size_t index, TracedView shown) {
  PastedLine& line = passage.lines[index];
  const TracedView given = line.text.view();
  if (!text::may_have_marks(given.bytes) && index + 1 < passage.lines.size()) return;
  const Stretch alone{index, index + 1};
  const TracedText bare = passage.shape.joined(alone, Break::at_spaces);
  if (bare.view().bytes == given.bytes && as_typed({given.bytes}).view().bytes == given.bytes &&
      passage.shape.unquoted(alone, given).bytes == given.bytes) {
    return;
  }
  Hits hits = best_hits(passage, alone, bare);
  if (shown.bytes != given.bytes) {
    // The record may ask for a margin, which is then the program's own.
    if (Hits framed = search(shown, line.number); is_better(framed, hits)) hits = std::move(framed);
  }
  if (hits.empty()) return;
  // The search of the input leaves out context that a later line of its block repeats.
  const Hits before = search(given, line.number);
  const bool has_more = hits.size() > before.size() || has_other_captures(hits, before);
  const bool has_new_record = hits.size() > before.size() && has_all_records(hits, before);
  if (is_better(hits, before) || has_new_record || (has_more && gain_of(before, hits) == nullptr)) {
    line.hits = std::move(hits);
  }
}

/// Those after the stretch's first that may well start a message of their own.
std::vector<std::size_t> PasteReader::doubtful_lines(const Passage& passage,
                                                     Stretch stretch) const {
  std::vector<std::size_t> doubtful;
  for (std::size_t index = stretch.first + 1; index < stretch.end; ++index) {
    const TracedView words = passage.shape.without_margins(index);
    const std::uint32_t start = words.origins[text::indent_of(words.bytes)].begin;
    const auto opens_line = [&](const model::Hit& hit) {
      return !is_context(hit) && hit.byte_offset <= start;
    };
    if (passage.shape.opens_message(index) ||
        std::ranges::any_of(passage.lines[index].hits, opens_line)) {
      doubtful.push_back(index);
    }
  }
  return doubtful;
}

/// Joins as much of the stretch as makes a record match that did not.
std::optional<Reading> PasteReader::joined_for_record(const Passage& passage, Stretch stretch) {
  const std::vector<std::size_t> doubtful = doubtful_lines(passage, stretch);
  std::vector<std::size_t> ends = doubtful;
  // The last line may be another message, which follows a piece that happens to be long.
  if (ends.empty() || ends.back() + 1 < stretch.end) ends.push_back(stretch.end - 1);
  ends.push_back(stretch.end);
  std::optional<Reading> best;
  for (const std::size_t end : ends) {
    const Stretch part{stretch.first, end};
    const std::span doubts(doubtful.begin(), std::ranges::lower_bound(doubtful, end));
    if (doubts.size() > most_doubts) break;
    if (end == part.first + 1) continue;
    const Hits apart = hits_within(passage.lines, part);
    std::vector<std::string> tried;
    for (const Break kind : {Break::at_words, Break::at_column, Break::at_spaces}) {
      const TracedText joined = passage.shape.joined(part, kind);
      if (std::ranges::count(tried, joined.view().bytes) > 0) continue;
      tried.emplace_back(joined.view().bytes);
      Hits hits = best_hits(passage, part, joined);
      if (!is_better(hits, apart)) continue;
      const bool takes_rest = best && doubts.empty() && best->lines < end - part.first &&
                              gain_of(best->hits, hits) == nullptr;
      if (best && !takes_rest && !is_better(hits, best->hits)) continue;
      const bool is_certain = end - part.first > 2 && passage.shape.ends_at_one_column(part);
      if (!doubts.empty() && !is_certain) {
        // A wildcard would span any two lines, so the record's own words must run across.
        const Hits parted = best_hits(passage, part, passage.shape.joined(part, kind, doubts));
        const model::Hit* gain = gain_of(hits, parted);
        const TracedView next = passage.lines[doubts.front()].text.view();
        if (gain == nullptr || gain->byte_offset >= next.origins[0].begin) continue;
      }
      best = reading_of(passage.shape, part, passage.lines[part.first].number, joined,
                        std::move(hits));
    }
  }
  return best;
}

/// Joins lines that are plainly one, where that bears on the ranking or on a captured value.
std::optional<Reading> PasteReader::joined_for_shape(const Passage& passage, Stretch stretch,
                                                     bool is_in_traceback) {
  const text::Paragraph& shape = passage.shape;
  const std::size_t sure_end = is_in_traceback ? end_of_string(shape, stretch) : stretch.first + 1;
  if (const auto doubtful = doubtful_lines(passage, {sure_end - 1, stretch.end});
      !doubtful.empty()) {
    stretch.end = doubtful.front();
  }
  for (std::size_t index = stretch.first + 1; index < stretch.end; ++index) {
    if (is_in_traceback && shape.without_margins(index).bytes.starts_with("  ")) {
      stretch.end = index;
    }
  }
  if (stretch.end == stretch.first + 1) return std::nullopt;
  const bool is_at_column = shape.ends_at_one_column(stretch);
  if (!is_at_column && stretch.end > sure_end && !shape.is_plainly_broken(stretch)) {
    return std::nullopt;
  }
  Hits apart = hits_within(passage.lines, stretch);
  // Which of these are left depends on where the input was cut.
  std::erase_if(apart, [this](const model::Hit& hit) { return is_context(hit); });
  if (!is_in_traceback && apart.empty()) return std::nullopt;
  TracedText joined = shape.joined(stretch, is_at_column ? Break::at_column : Break::at_words);
  // A path too long for any line is not always broken.
  if (is_in_traceback && joined.view().bytes.find("\",line ") != std::string::npos) {
    joined = shape.joined(stretch, Break::at_spaces);
  }
  Hits hits = best_hits(passage, stretch, joined);
  if (!is_in_traceback) {
    const bool is_certain = is_at_column && stretch.end - stretch.first > 2;
    std::size_t lines_hit = 0;
    for (std::size_t index = stretch.first; index < stretch.end; ++index) {
      if (gain_of(passage.lines[index].hits, {}) == nullptr) continue;
      if (++lines_hit > 1 && !is_certain && !shape.carries_on_sentence(index)) return std::nullopt;
    }
    const bool has_loss = gain_of(apart, hits) != nullptr;
    const bool matters = lines_hit > 1 || has_loss || has_other_captures(hits, apart);
    if (!matters || gain_of(hits, {}) == nullptr || (has_loss && !is_at_column)) {
      return std::nullopt;
    }
  }
  return reading_of(shape, stretch, passage.lines[stretch.first].number, joined, std::move(hits));
}

/// A piece of a value may match as well as the whole, and would then be put into a command. So a
/// value that changes when lines are joined at their column is made whole, or in doubt left out.
void PasteReader::mend_captures(const Passage& passage, std::span<const text::LineEnd> ends,
                                Stretch stretch, Hits& hits) {
  if (hits.empty() || effort_ >= most_effort) return;
  const Stretch whole = with_cut_pieces(ends, stretch);
  const auto cuts = ends.first(whole.end - 1).subspan(whole.first);
  const auto may_be_cut = [](const text::LineEnd& end) { return end.is_full || end.is_in_quotes; };
  if (cuts.empty() || !std::ranges::all_of(cuts, may_be_cut)) return;
  const auto is_cut = [](const text::LineEnd& end) {
    return end.is_usual && (end.is_in_quotes || !end.precedes_start);
  };
  const auto hits_for = [&](Break kind) {
    return best_hits(passage, whole, passage.shape.joined(whole, kind));
  };
  const bool is_certain = std::ranges::all_of(cuts, is_cut);
  const bool is_in_quotes = std::ranges::all_of(cuts, &text::LineEnd::is_in_quotes);
  const Hits glued = hits_for(Break::at_column);
  // Quotes may also hold two words, unless the record takes no such value.
  const Hits spaced = is_in_quotes && !is_certain ? hits_for(Break::at_spaces) : Hits();
  for (model::Hit& hit : hits) {
    const model::Hit* other = counterpart_of(hit, glued);
    if (other == nullptr || other->captures == hit.captures) continue;
    const model::Hit* rival = counterpart_of(hit, spaced);
    const bool has_rival = rival != nullptr && rival->captures.size() >= other->captures.size();
    if (is_certain || (is_in_quotes && !has_rival)) {
      hit = *other;
    } else {
      keep_sure_captures(hit, *other);
    }
  }
}

void PasteReader::read_paragraph(std::span<PastedLine> lines, std::span<const TracedText> shown,
                                 evidence::TracebackReader& tracebacks,
                                 std::vector<Reading>& readings) {
  std::vector<TracedView> views;
  for (const TracedText& line : shown) views.push_back(line.view());
  const text::Paragraph shape(views);
  const Passage passage{shape, lines};
  const std::vector<text::LineEnd> ends = shape.line_ends();
  for (std::size_t index = 0; index < lines.size(); ++index) {
    read_past_marks(passage, index, views[index]);
  }
  for (std::size_t index = 0; index < lines.size(); index += readings.back().lines) {
    const std::string_view alone = shape.without_margins(index).bytes;
    std::optional<Reading> joined;
    if (const Stretch stretch = shape.stretch_from(index);
        stretch.end > index + 1 && effort_ < most_effort) {
      const bool is_in_traceback =
          opens_frame(shape, index) || evidence::TracebackReader(tracebacks).read(alone, 1).kind ==
                                           evidence::TracebackLine::Kind::source;
      if (!is_in_traceback) joined = joined_for_record(passage, stretch);
      if (!joined) joined = joined_for_shape(passage, stretch, is_in_traceback);
    }
    readings.push_back(
        joined ? std::move(*joined)
               : Reading{lines[index].number, std::string(alone), std::move(lines[index].hits)});
    mend_captures(passage, ends, {index, index + readings.back().lines}, readings.back().hits);
    tracebacks.read(readings.back().text, 1);
  }
}

std::vector<Reading> PasteReader::read(std::vector<PastedLine> lines,
                                       evidence::TracebackReader tracebacks, std::size_t& effort) {
  effort_ = effort;
  std::vector<PastedLine> all;
  for (PastedLine& line : lines) {
    std::vector<PastedLine> parts = unescaped(line);
    if (parts.empty()) all.push_back(std::move(line));
    std::ranges::move(parts, std::back_inserter(all));
  }
  std::vector<TracedText> shown(all.size());
  for (std::size_t index = 0; index < all.size(); ++index) {
    text::append_as_shown(all[index].text.view(), shown[index]);
  }
  std::vector<Reading> readings;
  for (std::size_t begin = 0, end = 0; begin < all.size(); begin = end + 1) {
    end = begin;
    while (end < all.size() && !text::is_divider(within_margins(shown[end].view()).bytes)) ++end;
    if (end > begin) {
      read_paragraph(std::span(all).first(end).subspan(begin),
                     std::span(shown).first(end).subspan(begin), tracebacks, readings);
    }
    if (end < all.size() && !all[end].hits.empty()) {
      readings.push_back({all[end].number, {}, std::move(all[end].hits)});
    }
  }
  effort = effort_;
  return readings;
}

}  // namespace errkb::engine
