// A whole log through a lookup, a scan, a diagnosis or a redacted summary, as its first byte says.
// A form feed starts another file, whose name is the rest of that line.
#include "fuzz/library.hpp"

void fuzz::run(std::string_view input) {
  errkb_scanner_options options = ERRKB_SCANNER_OPTIONS_INIT;
  options.mode = static_cast<errkb_mode>(take_byte(input) % 4);
  options.redact = options.mode == ERRKB_MODE_DIAGNOSE ? 0 : 1;
  const Scanner scanner = new_scanner(options);
  while (!input.empty()) {
    const std::string_view file = input.substr(0, input.find('\f'));
    call(errkb_scanner_feed, scanner.get(), file.data(), file.size());
    input.remove_prefix(file.size());
    if (take_byte(input) == 0) break;
    call(errkb_scanner_start_input, scanner.get(), std::string(take_line(input)).c_str());
  }
  require(render(finish(scanner), ERRKB_FORMAT_MARKDOWN), "every result can be shown");
}
