#include "capi/boundary.hpp"
#include "capi/options.hpp"
#include "capi/results.hpp"
#include "engine/labeller.hpp"

using namespace errkb;
using namespace errkb::capi;

namespace {

void refuse_if(bool is_set, const char* name) {
  if (is_set) refuse(model::say("{} takes no `{}`", "{} 不接受 `{}`", "errkb_matcher_label", name));
}

engine::LabellingOptions labelling_options(const errkb_scanner_options& options) {
  refuse_if(mode_of(options) != ERRKB_MODE_MATCH, "mode");
  refuse_if(options.on_hit != nullptr, "on_hit");
  refuse_if(options.on_output != nullptr, "on_output");
  refuse_if(options.redact != 0, "redact");
  engine::Scanner::Options lookup = scanning_options(options);
  return {lookup.least_severity, std::move(lookup.circumstances), std::move(lookup.encoding),
          lookup.threads, std::move(lookup.on_progress)};
}

engine::Messages read_messages(const void* bytes, const std::uint64_t* offsets, std::size_t count) {
  if (count == 0) return {};
  require_real(count, sizeof *offsets, "offsets");
  const std::span<const std::uint64_t> all(&required(offsets, "offsets"), count + 1);
  if (const auto fall = std::ranges::is_sorted_until(all); fall != all.end()) {
    refuse(model::say("`offsets[{}]` is less than the offset before it",
                      "`offsets[{}]` 小于它前面的偏移量", fall - all.begin()));
  }
  return {required_bytes(bytes, all.back()), all};
}

}  // namespace

errkb_status errkb_matcher_label(const errkb_matcher* matcher, const errkb_scanner_options* options,
                                 const void* bytes, const uint64_t* offsets, size_t count,
                                 int32_t* labels, errkb_report** report, errkb_error** error) {
  bool stopped = false;
  const auto label = [&] {
    const engine::CompiledKnowledge& compiled = *required(matcher, "matcher").compiled;
    const engine::Messages messages = read_messages(bytes, offsets, count);
    if (count > 0) required(labels, "labels");
    try {
      *report = new_report(engine::label(compiled, messages, {labels, count},
                                         labelling_options(read_options(options))));
    } catch (const engine::Stop&) {
      stopped = true;
    }
  };
  const errkb_status status = guarded(error, label, report);
  return stopped ? ERRKB_STOPPED : status;
}
