#include "draft/line_template.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <map>

#include "model/ascii.hpp"
#include "pattern/pattern.hpp"

namespace errkb::draft {
namespace {

constexpr double least_shared_words = 0.6;
constexpr std::string_view variable_mark = "<*>";

struct Shape {
  std::string_view capture;
  const char* found_by;
  const char* pattern;
};

// Tried in order, at the start of each piece.
constexpr std::array<Shape, 10> shapes{{
    {"time", R"(\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?)",
     R"(\d{4}-\d\d-\d\d(?:[T ][\d:.,]+(?:Z|[+-][\d:]+)?)?)"},
    {"address", R"([0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}(?:\.\d)?)", "[0-9a-f:.]+"},
    {"url", R"([a-z][a-z0-9+]*://[^\s'"<>)]*[^\s'"<>).,:;])", R"(\S+)"},
    {"id", R"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})", "[0-9a-f-]+"},
    {"address",
     R"(\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?|\[[0-9a-f:]*:[0-9a-f:]*\](?::\d+)?|(?:[0-9a-f]{2}:){5}[0-9a-f]{2})",
     R"(\S+)"},
    {"address", "0x[0-9a-f]+", "0x[0-9a-f]+"},
    {"path", R"((?:[a-z]:\\|[.~]{0,2}/|[a-z0-9_.-]{2,}/)[^\s'"`:,;()<>\[\]，。：]*[a-z0-9_/])",
     R"(\S+)"},
    {"id", R"((?=[a-f]*[0-9])(?=[0-9]*[a-f])[0-9a-f]{7,}(?![a-z0-9]))", "[0-9a-f]+"},
    {"number", R"([0-9]+(?:\.[0-9]+){2,})", R"(\d[\d.]*)"},
    {"number", R"([0-9]+(?:\.[0-9]+)?)", R"(-?\d+(?:\.\d+)?)"},
}};

constexpr const char* prefix_pattern =
    R"(^(?:(?:\d{4}[-/]\d\d[-/]\d\d|[a-z]{3} +\d\d?(?= \d\d:)|\d\d:\d\d:\d\d[\d.,]*(?:Z|[+-]\d\d:?\d\d)?)"
    R"(|(?-i:[IWEF])\d{3,4} [\d:.]+ +\d+ \S+\])"
    R"(|(?-i:T)(?=\d\d:)|\[[^\]]*\]|(?:\S+ )?[\w./-]+\[\d+\]:|(?-i:DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)(?= ))[\s:|-]*)+)";

/// The length of the match at the start of the text, or 0.
std::size_t length_at_start(const pattern::Pattern& anchored, std::string_view text) {
  pattern::Found found;
  return anchored.search(text, pattern::alphabet_of(text), 0, found) == pattern::Result::match
             ? found.span.end
             : 0;
}

const std::deque<pattern::Pattern>& shape_finders() {
  static const std::deque<pattern::Pattern> finders = [] {
    std::deque<pattern::Pattern> list;
    for (const Shape& shape : shapes) list.emplace_back(fmt::format("^(?:{})", shape.found_by));
    return list;
  }();
  return finders;
}

/// A word, a run of spaces, or one other character. Digits inside a word, as in E0382, belong to
/// it.
std::size_t fixed_length(std::string_view text) {
  const auto continues = [&](char byte) {
    if (model::is_word(text[0])) return model::is_word(byte);
    return text[0] == ' ' || text[0] == '\t' ? byte == ' ' || byte == '\t'
                                             : (static_cast<unsigned char>(byte) & 0xc0U) == 0x80;
  };
  return static_cast<std::size_t>(std::find_if_not(text.begin() + 1, text.end(), continues) -
                                  text.begin());
}

bool is_word(const Piece& piece) {
  return piece.capture.empty() &&
         (model::is_word(piece.text[0]) || static_cast<unsigned char>(piece.text[0]) > 0x7f);
}

/// The length of the mark that a summary puts for a value at the start of the text, or 0.
std::size_t mark_length(std::string_view text) {
  for (const std::string_view mark : {variable_mark, std::string_view("[redacted]")}) {
    if (text.starts_with(mark)) return mark.size();
  }
  return 0;
}

/// Whether the pieces end in a key such as msg= and its opening quote.
bool opens_message(const Template& pieces) {
  constexpr std::array<std::string_view, 5> keys{"msg", "message", "error", "err", "reason"};
  return pieces.size() >= 3 && pieces[pieces.size() - 2].text == "=" &&
         std::ranges::find(keys, pieces[pieces.size() - 3].text) != keys.end();
}

bool is_quote(const Piece& piece) {
  return piece.capture.empty() && (piece.text == "'" || piece.text == "\"");
}

/// Adds the value with which the text starts, and gives its length, or 0.
std::size_t append_value(std::string_view text, Template& pieces) {
  if (const std::size_t length = mark_length(text); length > 0) {
    // A mark may stand for several words. At either end, one of them is enough to match.
    pieces.push_back({pieces.empty() || length == text.size() ? R"(\S+)" : ".+?", "value"});
    return length;
  }
  // A slash straight after a word, as in I/O, starts no path.
  if (text[0] == '/' && !pieces.empty() &&
      (!pieces.back().capture.empty() || model::is_word(pieces.back().text[0]))) {
    return 0;
  }
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    if (const std::size_t length = length_at_start(shape_finders()[index], text); length > 0) {
      pieces.push_back({shapes.at(index).pattern, shapes.at(index).capture});
      return length;
    }
  }
  return 0;
}

/// For each two suffixes, their longest common subsequence, with words weighing most.
std::vector<std::vector<std::size_t>> shared_weights(const Template& left, const Template& right) {
  std::vector shared(left.size() + 1, std::vector<std::size_t>(right.size() + 1));
  for (std::size_t row = left.size(); row-- > 0;) {
    for (std::size_t column = right.size(); column-- > 0;) {
      shared[row][column] = left[row] == right[column]
                                ? shared[row + 1][column + 1] + (is_word(left[row]) ? 4 : 1)
                                : std::max(shared[row + 1][column], shared[row][column + 1]);
    }
  }
  return shared;
}

}  // namespace

std::string_view message_of(std::string_view line) {
  static const pattern::Pattern prefix(prefix_pattern);
  line = model::trimmed(line);
  const std::string_view message = line.substr(length_at_start(prefix, line));
  return std::ranges::any_of(template_of(message), is_word) ? message : line;
}

bool is_template(std::string_view line) {
  return line.find(variable_mark) != std::string_view::npos;
}

Template template_of(std::string_view message) {
  // What a summary's template still has in quotes is wording.
  const bool masks_quotes = !is_template(message);
  Template pieces;
  while (!message.empty()) {
    std::size_t length = append_value(message, pieces);
    if (length == 0) {
      length = fixed_length(message);
      const bool is_space = message[0] == ' ' || message[0] == '\t';
      const bool opens_quote = pieces.empty() || pieces.back().text == " " ||
                               pieces.back().text == "(" || pieces.back().text == "=";
      pieces.push_back({std::string(is_space ? " " : message.substr(0, length)), {}});
      // What stands in quotes is a name or a value.
      if (const std::size_t close = message.find(message[0], 1);
          masks_quotes && is_quote(pieces.back()) && opens_quote && !opens_message(pieces) &&
          close != std::string_view::npos && close > 1) {
        pieces.insert(pieces.end(), {{fmt::format("[^{}]+", message[0]), "name"}, pieces.back()});
        length = close + 1;
      }
    }
    message.remove_prefix(length);
  }
  return pieces;
}

std::optional<Template> merge(const Template& left, const Template& right) {
  const auto shared = shared_weights(left, right);
  Template merged;
  std::size_t row = 0;
  std::size_t column = 0;
  while (row < left.size() || column < right.size()) {
    const auto agree = [&] {
      return row < left.size() && column < right.size() && left[row] == right[column];
    };
    if (agree()) {
      merged.push_back(left[row++]);
      ++column;
      continue;
    }
    bool has_space = false;
    const std::pair start(row, column);
    while (!agree() && (row < left.size() || column < right.size())) {
      const bool skip_left =
          column == right.size() ||
          (row < left.size() && shared[row + 1][column] >= shared[row][column + 1]);
      const Piece& piece = skip_left ? left[row++] : right[column++];
      has_space = has_space || piece.text == " " || piece.text.starts_with("[^") ||
                  piece.text.starts_with(".*") || piece.text == ".+?";
    }
    const bool on_one_side = row == start.first || column == start.second;
    const bool was_optional =
        std::any_of(left.begin() + static_cast<std::ptrdiff_t>(start.first),
                    left.begin() + static_cast<std::ptrdiff_t>(row),
                    [](const Piece& piece) { return piece.text == R"(\S*)"; });
    const char* spaceless = on_one_side || was_optional ? R"(\S*)" : R"(\S+)";
    merged.push_back({has_space ? ".*" : spaceless, "value"});
  }
  const auto words = [](const Template& pieces) {
    return static_cast<double>(std::ranges::count_if(pieces, is_word));
  };
  if (words(merged) < least_shared_words * std::max(words(left), words(right))) return std::nullopt;
  return merged;
}

std::string pattern_of(const Template& pieces) {
  std::string source;
  std::map<std::string_view, int> uses;
  for (const Piece& piece : pieces) {
    if (!piece.capture.empty()) {
      const int use = ++uses[piece.capture];
      source += fmt::format("(?P<{}{}>{})", piece.capture, use > 1 ? std::to_string(use) : "",
                            piece.text);
    } else if (piece.text == " ") {
      source += R"(\s+)";
    } else {
      source += (piece.text.find_first_of(R"(\.^$|?*+()[]{})") == 0 ? "\\" : "") + piece.text;
    }
  }
  return source;
}

}  // namespace errkb::draft
