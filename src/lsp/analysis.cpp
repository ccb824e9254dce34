#include "lsp/analysis.hpp"

#include <algorithm>
#include <utility>

namespace errkb::lsp {
namespace {

constexpr std::size_t slice_bytes = std::size_t{1} << 20U;
constexpr std::size_t most_causes = 2000;
constexpr std::size_t most_explanations = 64;

std::string capture_of(const errkb_hit& hit, std::string_view name) {
  for (std::size_t index = 0; index < hit.capture_count; ++index) {
    if (errkb_hit_capture_name(&hit, index) == name) return errkb_hit_capture_value(&hit, index);
  }
  return {};
}

}  // namespace

Analysis::Search::Search(const Library& library, std::function<bool(const errkb_hit&)> on_hit)
    : library_(&library),
      on_hit_(std::move(on_hit)),
      scanner_(library.new_scanner(ERRKB_MODE_SCAN, deliver, this)) {}

int Analysis::Search::deliver(const errkb_hit* hit, void* search) noexcept {
  Search& self = *static_cast<Search*>(search);
  try {
    return self.on_hit_(*hit) ? 0 : 1;
  } catch (...) {
    self.failure_ = std::current_exception();
    return 1;
  }
}

bool Analysis::Search::feed(std::string_view bytes) {
  const bool goes_on = library_->feed(*scanner_, bytes);
  if (failure_) std::rethrow_exception(failure_);
  return goes_on;
}

void Analysis::Search::peek() {
  library_->peek_hits(*scanner_, deliver, this);
  if (failure_) std::rethrow_exception(failure_);
}

Analysis::Analysis(const Library& library, const Document& document)
    : library_(&library),
      document_(&document),
      search_(library, [this](const errkb_hit& hit) { return keep(hit); }),
      diagnosis_(library.new_scanner(ERRKB_MODE_DIAGNOSE)) {}

bool Analysis::outlives_edit(std::size_t offset) const {
  // An LF after the last CR that was read takes that CR's line end away.
  return offset >= bytes_read_ && document_->starts_line(bytes_read_) == has_read_line_end_;
}

/// With an LF for each CR that ends a line, so that the library's lines are the editor's.
std::string Analysis::slice_from(std::size_t offset) const {
  std::string slice(document_->text().substr(offset, slice_bytes));
  for (std::size_t at = slice.find('\r'); at != std::string::npos; at = slice.find('\r', at + 1)) {
    if (document_->starts_line(offset + at + 1)) slice[at] = '\n';
  }
  return slice;
}

bool Analysis::advance() {
  forget_unsettled_hits();
  const std::string slice = slice_from(bytes_read_);
  search_.feed(slice);
  library_->feed(*diagnosis_, slice);
  settled_hits_ = hits_.size();
  bytes_read_ += slice.size();
  has_read_line_end_ = document_->starts_line(bytes_read_);
  if (bytes_read_ < document_->text().size()) return false;
  search_.peek();
  verdict_ = json_of(*library_->peek(*diagnosis_));
  return true;
}

void Analysis::forget_unsettled_hits() {
  for (; hits_.size() > settled_hits_; hits_.pop_back()) {
    const Hit& hit = hits_.back();
    if (&hits_on(hit.line).front() == &hit) hit.kind->lines.pop_back();
    explanations_.erase({hit.line, hit.kind});
  }
}

Kind& Analysis::kind_of(const errkb_hit& hit) {
  if (const auto known = kinds_.find(std::string_view(hit.id)); known != kinds_.end()) {
    return known->second;
  }
  const Owned<errkb_report> report = library_->explain(hit);
  const errkb_match& match = *errkb_report_match(report.get(), 0);
  Kind kind{hit.id, hit.severity, match.general != 0, match.signature, match.root_cause, {}, {}};
  for (std::size_t index = 0; index < hit.capture_count; ++index) {
    const char* value = errkb_hit_capture_value(&hit, index);
    if (kind.cause.find(value) != std::string::npos) {
      kind.quoted[errkb_hit_capture_name(&hit, index)] = value;
    }
  }
  if (kind.cause.empty()) kind.cause = match.signature;
  return kinds_[hit.id] = std::move(kind);
}

/// Explaining every hit would be slow, and few causes depend on the hit.
const std::string& Analysis::cause_of(const errkb_hit& hit, Kind& kind) {
  const auto differs = [&](const auto& first) {
    return capture_of(hit, first.first) != first.second;
  };
  if (std::ranges::none_of(kind.quoted, differs)) return kind.cause;
  std::vector<std::string> key{kind.id};
  for (const auto& [name, value] : kind.quoted) key.push_back(capture_of(hit, name));
  if (const auto known = causes_.find(key); known != causes_.end()) return known->second;
  if (causes_.size() == most_causes) return kind.signature;
  const Owned<errkb_report> report = library_->explain(hit);
  const std::string_view cause = errkb_report_match(report.get(), 0)->root_cause;
  if (cause != kind.cause && !cause.empty()) return causes_[key] = cause;
  std::erase_if(kind.quoted, differs);  // The cause held their words by chance.
  return kind.cause;
}

bool Analysis::keep(const errkb_hit& hit) {
  Kind& kind = kind_of(hit);
  const std::size_t line = hit.line - 1;
  if (hits_.empty() || hits_.back().line != line) kind.lines.push_back(line);
  hits_.push_back(
      {line, {hit.byte_offset, hit.byte_offset + hit.byte_length}, &kind, &cause_of(hit, kind)});
  return true;
}

std::span<const Hit> Analysis::hits_on(std::size_t line) const {
  return std::ranges::equal_range(hits_, line, {}, &Hit::line);
}

const Hit* Analysis::hit_before(std::size_t line) const {
  const auto next = std::ranges::lower_bound(hits_, line, {}, &Hit::line);
  return next == hits_.begin() ? nullptr : &*(next - 1);
}

/// Reads the text once more: keeping each hit's context would cost far more than the few that
/// anyone looks at.
const Json& Analysis::explain(const Hit& hit) {
  const std::pair<std::size_t, const Kind*> key{hit.line, hit.kind};
  if (const auto known = explanations_.find(key); known != explanations_.end()) {
    return known->second;
  }
  Json match;
  Search search(*library_, [&](const errkb_hit& other) {
    if (other.line != hit.line + 1 || other.id != hit.kind->id) return true;
    match = json_of(*library_->explain(other))["matches"][0];
    return false;
  });
  for (std::size_t at = 0; at < bytes_read_ && search.feed(slice_from(at));) at += slice_bytes;
  if (match.is_null()) search.peek();
  if (explanations_.size() == most_explanations) explanations_.clear();
  return explanations_[key] = std::move(match);
}

}  // namespace errkb::lsp
