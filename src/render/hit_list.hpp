// The hits of a scan as one document, written bit by bit.
#pragma once

#include <string>
#include <utility>

#include "model/report.hpp"

namespace errkb::render {

enum class ListFormat : std::uint8_t { jsonl, csv, sarif };

class HitList {
 public:
  HitList(ListFormat format, model::Language language) : format_(format), language_(language) {}

  void add(const model::Hit& hit, const model::Record& record);
  /// What has been written since the last call.
  std::string take_text() { return std::exchange(text_, {}); }
  /// The rest of the document. The list is then as new.
  std::string finish(const model::Report& report);

 private:
  /// Returns whether it had begun before.
  bool begin();

  ListFormat format_;
  model::Language language_;
  bool has_begun_ = false;
  std::string text_;
};

}  // namespace errkb::render
