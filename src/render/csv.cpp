#include "render/csv.hpp"

#include <algorithm>
#include <utility>

#include "model/ascii.hpp"
#include "render/html.hpp"
#include "render/visible.hpp"

namespace errkb::render {
namespace {

bool starts_like_formula(std::string_view text) {
  text = model::trimmed(text, " \t\"");
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"=", "+", "-", "@", "＝", "＋", "－", "＠"},
      [&](std::string_view sign) { return text.starts_with(sign); });
}

void append_cell(std::string& csv, std::string_view raw) {
  // Excel keeps no more than 32,767 characters in a cell, and spills the rest into new ones.
  constexpr std::size_t longest_cell = 32'000;
  std::string text = clip_end(visible(raw), longest_cell);
  if (starts_like_formula(text) || text.starts_with('\t')) text.insert(0, 1, '\'');
  if (text.find_first_of("\",; \t\n") == std::string::npos) {
    csv += text;
    return;
  }
  csv += '"';
  for (const char byte : text) csv.append(byte == '"' ? 2 : 1, byte);
  csv += '"';
}

}  // namespace

void append_csv_row(std::string& csv, std::initializer_list<std::string_view> cells) {
  bool is_first = true;
  for (const std::string_view cell : cells) {
    if (!std::exchange(is_first, false)) csv += ',';
    append_cell(csv, cell);
  }
  csv += "\r\n";
}

std::string csv_header(std::initializer_list<std::string_view> columns, model::Language language) {
  std::string csv = language == model::Language::chinese ? "\ufeff" : "";
  append_csv_row(csv, columns);
  return csv;
}

}  // namespace errkb::render
