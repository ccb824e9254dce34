// Text that the library once gave and is now handed back: a result, a summary or a part.
#include "evidence/fields.hpp"
#include "fuzz/library.hpp"
#include "model/digest.hpp"

namespace {

using namespace errkb;
using namespace fuzz;

constexpr std::string_view log_text =
    "2025-03-06 17:42:19 OSError: [Errno 28] No space left on device\nERROR the sprocket failed\n";

int read_log(void* buffer, size_t capacity, uint64_t offset, size_t* length, void* /*stream*/) {
  *length = log_text.copy(static_cast<char*>(buffer), capacity, offset);
  return 0;
}

std::string real_part(const Scanner& scanner) {
  const errkb_file file{sizeof file, "job.log", nullptr, log_text.size(), 0, read_log, nullptr};
  char* text = nullptr;
  require(call(errkb_scanner_search_part, scanner.get(), &file, 0, file.size, &text),
          "a log has a part");
  std::string part = text;
  errkb_string_free(text);
  return part;
}

/// Each line of `edits` is the number of a word and its new text. The digest is made to fit, or
/// nothing past it would be read.
void try_part(const Scanner& scanner, std::string_view edits) {
  constexpr std::size_t opening_bytes = std::string_view("errkb part 1 ").size();
  static const std::string part = real_part(scanner);
  auto words = evidence::split(std::string_view(part).substr(opening_bytes + 32), ' ');
  while (!edits.empty()) {
    const std::string_view edit = take_line(edits);
    const auto index = static_cast<std::size_t>(evidence::leading_number(edit));
    words[index % words.size()] = edit.substr(edit.find(' ') + 1);
  }
  std::string body;
  for (const std::string_view word : words) body.append(word) += ' ';
  body.pop_back();
  const std::string edited = part.substr(0, opening_bytes) + model::digest(body) + body;
  call(errkb_scanner_add_part, scanner.get(), edited.c_str());
  char* stand_in = nullptr;
  call(errkb_part_skip, nullptr, edited.c_str(), &stand_in);
  errkb_string_free(stand_in);
}

}  // namespace

void fuzz::run(std::string_view input) {
  errkb_scanner_options options = ERRKB_SCANNER_OPTIONS_INIT;
  options.mode = ERRKB_MODE_SUMMARY;
  static const Scanner scanner = new_scanner(options);
  if (input.starts_with("part\n")) {
    try_part(scanner, input.substr(5));
    finish(scanner);
    return;
  }
  const std::string json(input);
  for (const errkb_format format : {ERRKB_FORMAT_MARKDOWN, ERRKB_FORMAT_HTML, ERRKB_FORMAT_CSV}) {
    if (!render(json, format)) break;
  }
  const errkb_source source{"summary", json.data(), json.size()};
  if (!call(errkb_scanner_add_summary, scanner.get(), &source)) return;
  call(errkb_scanner_add_summary, scanner.get(), &source);  // Again, for the sums.
  finish(scanner);
  options.baseline = &source;
  if (const Scanner comparer = new_scanner(options)) finish(comparer);
}
