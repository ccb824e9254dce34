#include "lsp/marks.hpp"

#include <algorithm>
#include <set>

namespace errkb::lsp {
namespace {

/// A verdict's list that is this long may be cut short.
constexpr std::size_t most_groups = 50;

/// 0, the last, 1, 2 and so on.
std::size_t index_in_round(std::size_t round, std::size_t count) {
  if (round == 0) return 0;
  return round == 1 ? count - 1 : round - 1;
}

}  // namespace

std::optional<std::size_t> line_of(const Json& entry) {
  if (!member(entry, "line").is_number_unsigned()) return std::nullopt;
  return count_at(entry, "line") - 1;
}

std::string Mark::id() const {
  if (role == Role::root) return text_or_empty(*entry, "id");
  return hit != nullptr ? hit->kind->id : "";
}

Marks::Marks(const Document& document, const Analysis& analysis)
    : document_(&document), analysis_(&analysis) {
  const Json& root = member(analysis.verdict(), "root");
  lists_every_error_ = !root.is_null();
  add(Role::root, root);
  // A record that is in several lists takes the gravest, other than on the lines that they cite.
  for (const auto& [key, role] :
       {std::pair("other_errors", Role::error), std::pair("symptoms", Role::symptom),
        std::pair("set_aside", Role::set_aside)}) {
    const Json& groups = array_at(analysis.verdict(), key);
    if (groups.size() >= most_groups) lists_every_error_ = false;
    for (const Json& group : groups) {
      // A line that merely looks like an error is worth a mark only where the job failed.
      if (!root.is_null() || !member(group, "id").is_null()) add(role, group);
    }
  }
}

void Marks::add(Role role, const Json& entry) {
  if (const auto line = line_of(entry)) by_line_.try_emplace(*line, Group{role, &entry});
  if (const std::string id = text_or_empty(entry, "id"); !id.empty()) {
    // Two compiler errors of one kind are two errors, so the root's repeats stay errors.
    by_id_.try_emplace(id, role == Role::root ? Group{Role::error, nullptr} : Group{role, &entry});
  }
}

Marks::Group Marks::group_of(const Kind& kind) const {
  if (const auto listed = by_id_.find(kind.id); listed != by_id_.end()) return listed->second;
  // What a diagnosis passes over, such as source code in a traceback, did not happen.
  const bool is_error = kind.severity == ERRKB_SEVERITY_ERROR && !lists_every_error_;
  return {is_error ? Role::error : Role::warning, nullptr};
}

Span Marks::span_of(const Json& entry, std::size_t line) const {
  const Span whole = document_->span_of_line(line);
  const std::string text = text_or_empty(entry, "text");
  const std::size_t at = document_->text().substr(whole.begin, whole.end - whole.begin).find(text);
  if (text.empty() || at == std::string_view::npos) return whole;
  return {whole.begin + at, whole.begin + at + text.size()};
}

std::optional<Mark> Marks::on_line(std::size_t line) const {
  const std::span<const Hit> hits = analysis_->hits_on(line);
  if (const auto cited = by_line_.find(line); cited != by_line_.end()) {
    const auto [role, entry] = cited->second;
    const std::string id = text_or_empty(*entry, "id");
    const auto same =
        std::ranges::find_if(hits, [&](const Hit& hit) { return hit.kind->id == id; });
    if (same != hits.end()) return Mark{line, same->span, role, &*same, entry};
    if (role == Role::root || hits.empty() || id.empty()) {
      return Mark{line, span_of(*entry, line), role, nullptr, entry};
    }
  }
  if (hits.empty()) return std::nullopt;
  // The diagnosis may have known the line by another record than the best.
  const auto listed = std::ranges::find_if(hits, [&](const Hit& hit) {
    return by_id_.contains(hit.kind->id) && (&hit == hits.data() || !hit.kind->is_general);
  });
  const Hit& hit = listed != hits.end() ? *listed : hits.front();
  const auto [role, entry] = group_of(*hit.kind);
  return Mark{line, hit.span, role, &hit, entry};
}

std::optional<Mark> Marks::reaching(std::size_t line) const {
  if (const std::optional<Mark> own = on_line(line)) return own;
  const Hit* before = analysis_->hit_before(line);
  const std::optional<Mark> mark = before != nullptr ? on_line(before->line) : std::nullopt;
  return mark && mark->span.end > document_->span_of_line(line).begin ? mark : std::nullopt;
}

std::optional<Mark> Marks::root() const {
  const auto line = line_of(member(analysis_->verdict(), "root"));
  return line ? on_line(*line) : std::nullopt;
}

Selection Marks::select(std::size_t limit) const {
  std::set<std::size_t> lines;
  const auto take = [&](std::size_t line) {
    if (lines.size() < limit) lines.insert(line);
  };
  std::size_t total = 0;
  for (const Role role : {Role::root, Role::error, Role::symptom}) {
    for (const auto& [line, group] : by_line_) {
      if (group.role == role) take(line);
    }
  }
  std::vector<const Kind*> kinds;
  for (const auto& [id, kind] : analysis_->kinds()) {
    kinds.push_back(&kind);
    total += kind.lines.size();
  }
  std::ranges::stable_sort(kinds, {}, [this](const Kind* kind) { return group_of(*kind).role; });
  for (std::size_t round = 0; lines.size() < limit && !kinds.empty(); ++round) {
    std::erase_if(kinds, [&](const Kind* kind) { return kind->lines.size() <= round; });
    for (const Kind* kind : kinds) take(kind->lines[index_in_round(round, kind->lines.size())]);
  }
  for (const auto& [line, group] : by_line_) {
    take(line);
    if (analysis_->hits_on(line).empty()) ++total;
  }
  Selection selection{{}, total - lines.size()};
  for (const std::size_t line : lines) {
    if (const std::optional<Mark> mark = on_line(line)) selection.marks.push_back(*mark);
  }
  return selection;
}

}  // namespace errkb::lsp
