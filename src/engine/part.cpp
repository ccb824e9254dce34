#include "engine/part.hpp"

#include "engine/part_text.hpp"

namespace errkb::engine {
namespace {

using model::say;

void drop_findings(Part& part) {
  part.found = {};
  if (part.settings.has_unknown) part.found.summary.unknown.emplace();
  part.hits.clear();
}

}  // namespace

void require_order(const Extent* so_far, const Extent& next) {
  if (next.range.begin == 0) return;
  if (so_far != nullptr && so_far->file == next.file && so_far->file_size == next.file_size &&
      so_far->range.end == next.range.begin) {
    return;
  }
  throw model::Error(
      model::Fault::argument,
      say("{}: the part from byte {} must follow the one that ends there",
          "{}：从第 {} 字节开始的部分必须紧跟在止于该处的部分之后", next.file, next.range.begin));
}

void join(Extent& so_far, Part& next) {
  Extent& extent = next.extent;
  // One that could not even read the head has said so itself.
  const bool has_changed =
      extent.head_digest != so_far.head_digest && !(extent.head_digest.empty() && extent.is_last);
  if (so_far.is_last || has_changed) {
    drop_findings(next);
    extent.length = {};
    extent.is_last = true;
    if (!so_far.is_last) {
      next.found.problems.push_back(
          {say("the file changed during the scan, which ends near byte {}",
               "文件在扫描期间发生了变化，扫描止于第 {} 字节附近", extent.range.begin),
           extent.file});
    }
  }
  so_far.range.end = extent.range.end;
  so_far.is_last = extent.is_last;
  so_far.length.advance(extent.length);
}

std::string stand_in_for(std::optional<std::string_view> earlier, std::string_view part) {
  Part next = outline_from_text(part);
  Part both = earlier ? outline_from_text(*earlier) : next;
  require_order(nullptr, both.extent);
  if (earlier) {
    require_order(&both.extent, next.extent);
    if (next.extent.range.begin == 0) {
      throw model::Error(model::Fault::argument,
                         say("{}: nothing is earlier than the part from byte 0",
                             "{}：从第 0 字节开始的部分之前没有其他部分", next.extent.file));
    }
    join(both.extent, next);
  }
  drop_findings(both);
  both.found.partial = true;
  return to_text(both);
}

}  // namespace errkb::engine
