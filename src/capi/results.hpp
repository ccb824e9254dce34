// The C views of hits and reports.
#pragma once

#include <errkb.h>

#include <functional>
#include <mutex>
#include <string>

#include "model/report.hpp"

namespace errkb::capi {

/// JSON that is written when first asked for, by whichever thread asks.
struct LazyJson {
  std::mutex mutex;
  std::string text;
};

/// The public struct, with what its functions need behind it. The hit and record must outlive it.
struct HitView : errkb_hit {
  HitView(const model::Hit& hit, const model::Outline& outline,
          std::function<model::Report()> explanation);

  const model::Hit* source;
  const model::Outline* record;
  std::function<model::Report()> explain;
  std::string time_text;
  mutable LazyJson json;
};

model::Report report_of(model::Match match, model::Language language);
errkb_report* new_report(model::Report report);

}  // namespace errkb::capi
