// CSV as RFC 4180 has it, in which no cell is ever taken for a formula.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "model/language.hpp"

namespace errkb::render {

/// In Chinese it starts with a byte order mark, without which Excel misreads the file.
std::string csv_header(std::initializer_list<std::string_view> columns, model::Language language);
void append_csv_row(std::string& csv, std::initializer_list<std::string_view> cells);

}  // namespace errkb::render
