#include "model/hit.hpp"

#include <fmt/compile.h>

namespace errkb::model {

std::string json_line(const Hit& hit, const Outline& record) {
  constexpr std::size_t usual_overhead = 256;
  std::string json;
  json.reserve(hit.file.size() + hit.text.size() + usual_overhead);
  json += R"({"file":)";
  if (hit.file.empty()) {
    json += "null";
  } else {
    append_quoted(json, hit.file);
  }
  fmt::format_to(std::back_inserter(json), FMT_COMPILE(R"(,"line":{},"time":)"), hit.line);
  if (hit.time.is_known()) {
    append_quoted(json, to_text(hit.time));
  } else {
    json += "null";
  }
  json += R"(,"id":)";
  append_quoted(json, record.id);
  json.append(R"(,"severity":")").append(name_of(record.severity)).append(R"(","text":)");
  append_quoted(json, hit.text);
  json += R"(,"captures":{)";
  for (const auto& [name, value] : hit.captures) {
    if (json.back() != '{') json += ',';
    append_quoted(json, name);
    json += ':';
    append_quoted(json, value);
  }
  fmt::format_to(std::back_inserter(json),
                 FMT_COMPILE(R"(}},"span":[{},{}],"byte_offset":{},"byte_length":{}}})"),
                 hit.span.begin, hit.span.end, hit.byte_offset, hit.byte_length);
  return json;
}

}  // namespace errkb::model
