#include "pattern/backtracker.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

#include "pattern/dialect.hpp"

namespace errkb::pattern {
namespace {

constexpr std::uint32_t steps_per_start = 1000;
// An allowance that goes by the line alone gives the same hits however a log is cut or shared out.
// The fixed part is small, or a log of short lines would multiply it.
constexpr std::uint64_t steps_per_line = 2000;
constexpr std::uint64_t steps_per_byte = 32;
/// The interpreter also counts each alternative that it tries.
constexpr std::uint64_t interpreted_steps_per_step = 4;
constexpr std::uint64_t bytes_read_per_step = 4;
constexpr std::uint64_t bytes_read_per_callout = 8;
constexpr std::size_t stack_bytes = std::size_t{8} << 20U;
constexpr std::size_t usual_groups = 31;

template <class Resource>
using Owned = std::unique_ptr<Resource, void (*)(Resource*)>;

template <class Resource>
Owned<Resource> owned(Resource* resource, void (*release)(Resource*)) {
  if (resource == nullptr) throw std::bad_alloc();
  return {resource, release};
}

PCRE2_SPTR code_units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

/// PCRE2 counts no steps for reading that it never backtracks over, so callouts count that.
struct Meter {
  std::uint64_t bytes_left = 0;
  std::size_t position = 0;
};

/// What the item after a callout may read before it fails.
std::size_t bytes_announced(const pcre2_callout_block& block) {
  if (block.callout_string == nullptr) return 0;
  const auto* text = reinterpret_cast<const char*>(block.callout_string);
  std::size_t number = 0;
  std::from_chars(text + 1, text + block.callout_string_length, number);
  if (text[0] == count_callout) {
    return std::min(number, block.subject_length - block.current_position);
  }
  return number < block.capture_top
             ? block.offset_vector[(2 * number) + 1] - block.offset_vector[2 * number]
             : 0;
}

int charge(pcre2_callout_block* block, void* data) {
  Meter& meter = *static_cast<Meter*>(data);
  const std::size_t now = block->current_position;
  const std::size_t passed = now - std::min(now, std::exchange(meter.position, now));
  const std::uint64_t cost = bytes_read_per_callout + passed + bytes_announced(*block);
  if (cost > meter.bytes_left) return PCRE2_ERROR_CALLOUT;
  meter.bytes_left -= cost;
  return 0;
}

Owned<pcre2_match_data> new_match_data(std::size_t groups) {
  return owned(pcre2_match_data_create(static_cast<std::uint32_t>(groups + 1), nullptr),
               pcre2_match_data_free);
}

/// What one thread's searches work in.
class Workspace {
 public:
  Workspace() { pcre2_set_match_limit(for_each_start_.get(), steps_per_start); }

  pcre2_match_data* data_for(std::size_t groups) {
    if (groups > groups_) {
      data_ = new_match_data(groups);
      groups_ = groups;
    }
    return data_.get();
  }

  pcre2_match_context* allow(Backtracker::Allowance allowance, bool is_machine_code,
                             std::size_t line_bytes, std::size_t from) {
    std::uint64_t steps = steps_per_line + (steps_per_byte * line_bytes);
    meter_ = {steps * bytes_read_per_step, from};
    if (allowance == Backtracker::Allowance::for_each_start) return for_each_start_.get();
    if (!is_machine_code) {
      steps *= interpreted_steps_per_step;
    } else if (!stack_) {
      // The JIT's own stack, of 32 KiB, holds a few hundred turns of a group's loop.
      stack_ = owned(pcre2_jit_stack_create(1, stack_bytes, nullptr), pcre2_jit_stack_free);
      pcre2_jit_stack_assign(for_the_line_.get(), nullptr, stack_.get());
    }
    steps = std::min<std::uint64_t>(steps, std::numeric_limits<std::int32_t>::max());
    pcre2_set_match_limit(for_the_line_.get(), static_cast<std::uint32_t>(steps));
    return for_the_line_.get();
  }

 private:
  Owned<pcre2_match_context> new_context() {
    auto context = owned(pcre2_match_context_create(nullptr), pcre2_match_context_free);
    pcre2_set_callout(context.get(), charge, &meter_);
    pcre2_set_heap_limit(context.get(), 2 * stack_bytes / 1024);
    return context;
  }

  Meter meter_;
  std::size_t groups_ = usual_groups;
  Owned<pcre2_match_data> data_ = new_match_data(usual_groups);
  Owned<pcre2_match_context> for_each_start_ = new_context();
  Owned<pcre2_match_context> for_the_line_ = new_context();
  Owned<pcre2_jit_stack> stack_{nullptr, nullptr};
};

}  // namespace

Backtracker::Backtracker(const std::string& source, std::vector<std::string> names, Subject subject,
                         Allowance allowance)
    : names_(std::move(names)), allowance_(allowance) {
  std::uint32_t options = PCRE2_DOLLAR_ENDONLY | PCRE2_NO_AUTO_POSSESS;
  if (subject != Subject::bytes) options |= PCRE2_UTF;
  if (subject == Subject::utf8_with_properties) options |= PCRE2_UCP;
  std::string text = source;
  if (allowance == Allowance::for_the_line) {
    // PCRE2 counts steps afresh at each starting point. One anchored attempt that walks the line
    // itself puts the whole search under the limit.
    text = R"((?s:.*?)\K(?:)" + source + ")";
    options |= PCRE2_ANCHORED;
  }
  int status = 0;
  PCRE2_SIZE offset = 0;
  code_ = {pcre2_compile(code_units(text), text.size(), options, &status, &offset, nullptr),
           pcre2_code_free};
  if (code_) return;
  if (status == PCRE2_ERROR_HEAP_FAILED) throw std::bad_alloc();
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(status, message.data(), message.size());
  refusal_ = reinterpret_cast<const char*>(message.data());
}

bool Backtracker::compile_to_machine_code() {
  is_machine_code_ = code_ && pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE) == 0;
  return is_machine_code_;
}

Result Backtracker::search(std::string_view line, std::size_t from, model::Span& span,
                           model::Captures* captures) const {
  thread_local Workspace workspace;
  if (line.empty()) line = "";  // The JIT takes no null pointer.
  pcre2_match_data* data = workspace.data_for(names_.size());
  const int groups = (is_machine_code_ ? pcre2_jit_match : pcre2_match)(
      code_.get(), code_units(line), line.size(), from, 0, data,
      workspace.allow(allowance_, is_machine_code_, line.size(), from));
  if (groups <= 0) return groups == PCRE2_ERROR_NOMATCH ? Result::no_match : Result::gave_up;

  const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(data);
  span = {std::min(offsets[0], offsets[1]), offsets[1]};
  if (captures == nullptr) return Result::match;
  captures->clear();
  captures->reserve(static_cast<std::size_t>(groups) - 1);
  for (std::size_t group = 1; std::cmp_less(group, groups); ++group) {
    const std::string& name = names_[group - 1];
    const PCRE2_SIZE begin = offsets[2 * group];
    // Of several groups with one name, the first that took part counts.
    if (name.empty() || begin == PCRE2_UNSET || model::find_capture(*captures, name) != nullptr) {
      continue;
    }
    captures->emplace_back(name, line.substr(begin, offsets[(2 * group) + 1] - begin));
  }
  return Result::match;
}

}  // namespace errkb::pattern
