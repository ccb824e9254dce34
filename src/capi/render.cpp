#include "capi/boundary.hpp"
#include "render/result.hpp"

using namespace errkb;
using namespace errkb::capi;

errkb_status errkb_render(const char* json, errkb_format format, const char* language, char** text,
                          errkb_error** error) {
  const auto write = [&] {
    const auto chosen =
        static_cast<render::Format>(number_in(format, ERRKB_FORMAT_HTML_BRIEF, "format"));
    *text =
        new_string(render::write_result(&required(json, "json"), chosen, language_named(language)));
  };
  return guarded(error, write, text);
}
