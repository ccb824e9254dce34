#include "render/hit_list.hpp"

#include <nlohmann/json.hpp>

#include "render/csv.hpp"
#include "render/sarif.hpp"

namespace errkb::render {

bool HitList::begin() {
  if (std::exchange(has_begun_, true)) return true;
  if (format_ == ListFormat::sarif) text_ += sarif_start();
  if (format_ == ListFormat::csv) {
    text_ += csv_header({"file", "line", "time", "id", "severity", "signature", "text"}, language_);
  }
  return false;
}

void HitList::add(const model::Hit& hit, const model::Record& record) {
  const bool follows_another = begin();
  switch (format_) {
    case ListFormat::jsonl: text_.append(json_line(hit, record.outline)).append("\n"); break;
    case ListFormat::csv:
      append_csv_row(text_,
                     {hit.file, std::to_string(hit.line), to_text(hit.time), record.outline.id,
                      name_of(record.outline.severity), record.signature.in(language_), hit.text});
      break;
    case ListFormat::sarif:
      text_.append(follows_another ? ",\n" : "\n").append(sarif_result(hit, record, language_));
      break;
  }
}

std::string HitList::finish(const model::Report& report) {
  begin();
  if (format_ == ListFormat::sarif) text_ += sarif_end(report);
  has_begun_ = false;
  return take_text();
}

}  // namespace errkb::render
