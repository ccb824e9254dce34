#include "lsp/presenter.hpp"

#include <algorithm>
#include <set>

namespace errkb::lsp {
namespace {

// The protocol's DiagnosticSeverity and SymbolKind.
constexpr int severity_error = 1;
constexpr int severity_warning = 2;
constexpr int severity_information = 3;
constexpr int symbol_string = 15;
constexpr int symbol_event = 24;

constexpr std::size_t most_matches = 3;

int severity_of(Role role) {
  if (role == Role::root || role == Role::error) return severity_error;
  return role == Role::warning ? severity_warning : severity_information;
}

Json to_json(Position position) {
  Json json;
  json["line"] = position.line;
  json["character"] = position.character;
  return json;
}

}  // namespace

Presenter::Presenter(const Library& library, std::string uri, const Document& document,
                     Analysis& analysis)
    : library_(&library),
      uri_(std::move(uri)),
      document_(&document),
      analysis_(&analysis),
      marks_(document, analysis),
      root_(marks_.root()) {}

Json Presenter::range_of(Span span) const {
  Json range;
  range["start"] = to_json(document_->position_of(span.begin));
  range["end"] = to_json(document_->position_of(span.end));
  return range;
}

Json Presenter::link(Span span, const std::string& message) const {
  Json json;
  json["location"]["uri"] = uri_;
  json["location"]["range"] = range_of(span);
  json["message"] = message;
  return json;
}

/// "" for a line that the verdict says nothing of.
std::string Presenter::label_of(const Mark& mark) const {
  if (mark.role == Role::root) return library_->say("Root cause", "根因");
  if (mark.role == Role::symptom && root_) {
    return library_->say("Symptom of line {}", "第 {} 行引发的症状", root_->line + 1);
  }
  if (mark.role != Role::set_aside) return {};
  return library_->say("Set aside ({})", "已排除（{}）", text_or_empty(*mark.entry, "why"));
}

std::string Presenter::cause_of(const Mark& mark) const {
  if (mark.role == Role::root) {
    if (std::string cause = text_or_empty(*mark.entry, "root_cause"); !cause.empty()) return cause;
  }
  if (mark.hit != nullptr) return *mark.hit->cause;
  if (std::string id = mark.id(); !id.empty()) return id;
  return library_->say("No record knows this error.", "没有记录收录这个错误。");
}

Json Presenter::links_of_root() const {
  Json links = Json::array();
  std::set<std::optional<std::size_t>> linked{line_of(member(analysis_->verdict(), "root"))};
  const auto add = [&](const Json& entry, const std::string& message) {
    const std::optional<std::size_t> line = line_of(entry);
    if (!linked.insert(line).second || !line) return;
    const std::optional<Mark> mark = marks_.on_line(*line);
    links.push_back(link(mark ? mark->span : marks_.span_of(entry, *line), message));
  };
  for (const Json& group : array_at(analysis_->verdict(), "symptoms")) {
    std::string name = text_or_empty(group, "id");
    if (name.empty()) name = library_->say("an unknown error", "未知错误");
    const std::size_t count = count_at(group, "count");
    add(group, count == 1
                   ? library_->say("Symptom: {}", "症状：{}", name)
                   : library_->say("Symptom: {}, {} times", "症状：{}，共 {} 次", name, count));
  }
  for (const Json& citation : array_at(analysis_->verdict(), "evidence")) {
    add(citation, library_->say("Evidence: {}", "证据：{}", text_or_empty(citation, "why")));
  }
  return links;
}

Json Presenter::diagnostic_of(const Mark& mark, bool with_links) const {
  const std::string label = label_of(mark);
  Json json;
  json["range"] = range_of(mark.span);
  json["severity"] = severity_of(mark.role);
  json["source"] = "errkb";
  json["message"] =
      label.empty() ? cause_of(mark) : library_->say("{}: {}", "{}：{}", label, cause_of(mark));
  if (std::string id = mark.id(); !id.empty()) json["code"] = std::move(id);
  if (!with_links) return json;
  if (mark.role == Role::root) {
    json["relatedInformation"] = links_of_root();
  } else if (mark.role == Role::symptom && root_) {
    json["relatedInformation"].push_back(link(root_->span, label_of(*root_)));
  }
  return json;
}

/// On the whole document.
Json Presenter::note(int severity, const std::string& message) const {
  return {{"range", range_of({0, 0})},
          {"severity", severity},
          {"source", "errkb"},
          {"message", message}};
}

Json Presenter::diagnostics(bool with_links) const {
  const Selection selection = marks_.select(library_->settings().diagnostic_limit);
  Json list = Json::array();
  for (const Mark& mark : selection.marks) list.push_back(diagnostic_of(mark, with_links));
  for (const Json& problem : member(analysis_->verdict(), "problems")) {
    list.push_back(
        note(severity_warning, library_->say("Not read: {}. Try errkb diagnose on the file.",
                                             "未读取：{}。可以对该文件运行 errkb diagnose。",
                                             text_or_empty(problem, "message"))));
  }
  if (selection.left_out == 0) return list;
  const char* english = selection.left_out == 1
                            ? "{} more line is not marked; errkb scan lists all."
                            : "{} more lines are not marked; errkb scan lists all.";
  list.push_back(note(
      severity_information,
      library_->say(english, "另有 {} 行未标出；errkb scan 可列出全部。", selection.left_out)));
  return list;
}

Json Presenter::symbols(bool as_hierarchy, bool as_events) const {
  Json list = Json::array();
  for (const Mark& mark : marks_.select(library_->settings().diagnostic_limit).marks) {
    const std::string id = mark.id();
    Json symbol = {{"name", id.empty() ? library_->say("unknown error", "未知错误") : id},
                   {"kind", as_events ? symbol_event : symbol_string}};
    if (as_hierarchy) {
      const Span line = document_->span_of_line(mark.line);
      symbol["detail"] = label_of(mark);
      symbol["range"] =
          range_of({std::min(line.begin, mark.span.begin), std::max(line.end, mark.span.end)});
      symbol["selectionRange"] = range_of(mark.span);
    } else {
      symbol["containerName"] = label_of(mark);
      symbol["location"] = {{"uri", uri_}, {"range", range_of(mark.span)}};
    }
    list.push_back(std::move(symbol));
  }
  return list;
}

/// Null where no record knows the error.
Json Presenter::match_of(const Mark& mark) const {
  if (mark.id().empty()) return nullptr;
  return mark.role == Role::root ? *mark.entry : analysis_->explain(*mark.hit);
}

Json Presenter::hover(std::size_t line, bool as_markdown) const {
  const std::optional<Mark> mark = marks_.reaching(line);
  if (!mark) return nullptr;
  std::string text;
  if (mark->role == Role::root) {
    // The advice goes first, since a hover shows few lines at a time.
    Json rest = analysis_->verdict();
    rest["root"] = nullptr;
    rest["partial"] = false;
    text = library_->markdown_of(*mark->entry) + "\n---\n\n" + library_->markdown_of(rest);
  } else {
    if (mark->role == Role::symptom && root_) {
      text = library_->say("**{}.** Fix that first.\n\n", "**{}**。请先修复那一行的错误。\n\n",
                           label_of(*mark));
    }
    const Json match = match_of(*mark);
    text += match.is_null() ? cause_of(*mark) : library_->markdown_of(match);
  }
  return {{"contents", {{"kind", as_markdown ? "markdown" : "plaintext"}, {"value", text}}},
          {"range", range_of(mark->span)}};
}

std::vector<Json> Presenter::matches_on(std::size_t first_line, std::size_t last_line) const {
  std::vector<Json> matches;
  std::set<std::string> ids{""};
  last_line = std::min(last_line, document_->line_count() - 1);
  for (std::size_t line = first_line; line <= last_line && matches.size() < most_matches; ++line) {
    const std::optional<Mark> mark = marks_.reaching(line);
    if (mark && ids.insert(mark->id()).second) matches.push_back(match_of(*mark));
  }
  return matches;
}

}  // namespace errkb::lsp
