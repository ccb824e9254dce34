#include "lsp/workspace.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace errkb::lsp {
namespace {

constexpr std::chrono::seconds pause_after_failed_reload{2};
constexpr int incremental_sync = 2;
constexpr const char* action_kind = "quickfix";

using NamedEncoding = std::pair<const char*, PositionEncoding>;
constexpr std::array<NamedEncoding, 3> encodings{{{"utf-16", PositionEncoding::utf16},
                                                  {"utf-8", PositionEncoding::utf8},
                                                  {"utf-32", PositionEncoding::utf32}}};

/// The client lists them in its order of preference.
NamedEncoding chosen_encoding(const Json& offered) {
  for (const Json& name : offered) {
    for (const NamedEncoding& encoding : encodings) {
      if (name == encoding.first) return encoding;
    }
  }
  return encodings.front();
}

/// Against the protocol, these keep a lone CR within its line, and progress bars print many.
bool ends_lines_at_lf_alone(const std::string& client) {
  return client == "Neovim" || client == "helix";
}

Position position_at(const Json& json, const std::string& path) {
  return {count_at(json, path + ".line"), count_at(json, path + ".character")};
}

Span span_of_change(const Document& document, const Json& change) {
  if (member(change, "range").is_null()) return {0, document.text().size()};
  const Span span{document.offset_of(position_at(change, "range.start")),
                  document.offset_of(position_at(change, "range.end"))};
  if (span.end < span.begin) throw BadMember{"range"};
  return span;
}

Json version_in(const Json& params) {
  const Json& version = member(params, "textDocument.version");
  return version.is_number_integer() ? version : Json();
}

}  // namespace

Json Workspace::initialize(const Json& params) {
  library_->open(text_or_empty(params, "locale"));
  const auto [encoding_name, encoding] =
      chosen_encoding(member(params, "capabilities.general.positionEncodings"));
  const Json& abilities = member(params, "capabilities.textDocument");
  const Json& formats = member(abilities, "hover.contentFormat");
  client_ = {
      .counting = {encoding, !ends_lines_at_lf_alone(text_or_empty(params, "clientInfo.name"))},
      .shows_markdown = lists(formats, "markdown"),
      .shows_links = member(abilities, "publishDiagnostics.relatedInformation") == true,
      .takes_any_symbol_kind = member(abilities, "documentSymbol.symbolKind.valueSet").is_array(),
      .nests_symbols =
          member(abilities, "documentSymbol.hierarchicalDocumentSymbolSupport") == true,
      .takes_code_actions = member(abilities, "codeAction.codeActionLiteralSupport").is_object()};
  Json capabilities = {
      {"positionEncoding", encoding_name},
      {"textDocumentSync", {{"openClose", true}, {"change", incremental_sync}}},
      {"hoverProvider", true},
      {"documentSymbolProvider", true},
      {"codeActionProvider", true},
      {"executeCommandProvider", {{"commands", Json::array({report_command, withdraw_command})}}}};
  return {{"capabilities", std::move(capabilities)},
          {"serverInfo", {{"name", "errkb"}, {"version", errkb_version()}}}};
}

void Workspace::open(const Json& params) {
  const std::string& uri = text_at(params, "textDocument.uri");
  const std::string& text = text_at(params, "textDocument.text");
  documents_.erase(uri);
  documents_.try_emplace(uri, text, client_.counting).first->second.version = version_in(params);
}

void Workspace::change(const Json& params) {
  const auto found = documents_.find(text_at(params, "textDocument.uri"));
  if (found == documents_.end()) throw BadMember{"textDocument.uri"};
  OpenDocument& document = found->second;
  const Json& changes = array_at(params, "contentChanges");
  document.version = version_in(params);
  document.is_due = true;
  for (const Json& change : changes) {
    const std::size_t offset =
        document.text.replace(span_of_change(document.text, change), text_at(change, "text"));
    if (document.analysis && !document.analysis->outlives_edit(offset)) document.analysis.reset();
  }
}

void Workspace::close(const Json& params) {
  const std::string& uri = text_at(params, "textDocument.uri");
  if (documents_.erase(uri) > 0) publish(uri, nullptr, Json::array());
}

void Workspace::publish(const std::string& uri, const Json& version, Json diagnostics) {
  Json params = {{"uri", uri}};
  if (!version.is_null()) params["version"] = version;
  params["diagnostics"] = std::move(diagnostics);
  notify_("textDocument/publishDiagnostics", std::move(params));
}

void Workspace::show(MessageType type, const std::string& message) {
  notify_("window/showMessage", {{"type", type}, {"message", message}});
}

bool Workspace::has_work() const {
  return std::ranges::any_of(documents_, [](const auto& entry) { return entry.second.is_due; });
}

void Workspace::work() {
  for (auto& [uri, document] : documents_) {
    if (!document.is_due) continue;
    Json diagnostics = Json::array();
    try {
      if (!document.analysis) document.analysis.emplace(*library_, document.text);
      if (!document.analysis->advance()) continue;
      diagnostics = Presenter(*library_, uri, document.text, *document.analysis)
                        .diagnostics(client_.shows_links);
    } catch (const std::exception& failure) {
      document.analysis.reset();
      show(MessageType::error, library_->say("errkb could not read {}: {}", "errkb 无法读取 {}：{}",
                                             uri, failure.what()));
    }
    document.is_due = false;
    publish(uri, document.version, std::move(diagnostics));
  }
}

void Workspace::watch_store() {
  if (std::chrono::steady_clock::now() < next_reload_) return;
  try {
    if (!library_->reload_if_stale()) return;
  } catch (const Failure& failure) {
    next_reload_ = std::chrono::steady_clock::now() + pause_after_failed_reload;
    if (std::exchange(reload_failure_, failure.what()) == failure.what()) return;
    show(MessageType::error, library_->say("errkb goes on with the records that it had. {}",
                                           "errkb 将继续使用原有的记录。{}", failure.what()));
    return;
  }
  reload_failure_.clear();
  for (auto& [uri, document] : documents_) {
    document.analysis.reset();
    document.is_due = true;
  }
}

std::optional<Presenter> Workspace::presenter_for(const Json& params) {
  const auto found = documents_.find(text_at(params, "textDocument.uri"));
  if (found == documents_.end()) return std::nullopt;
  auto& [uri, document] = *found;
  if (!document.analysis) return std::nullopt;
  return Presenter(*library_, uri, document.text, *document.analysis);
}

Json Workspace::hover(const Json& params) {
  const std::optional<Presenter> presenter = presenter_for(params);
  const std::size_t line = position_at(params, "position").line;
  return presenter ? presenter->hover(line, client_.shows_markdown) : Json();
}

Json Workspace::symbols(const Json& params) {
  const std::optional<Presenter> presenter = presenter_for(params);
  return presenter ? presenter->symbols(client_.nests_symbols, client_.takes_any_symbol_kind)
                   : Json();
}

Json Workspace::code_actions(const Json& params) {
  const std::optional<Presenter> presenter = presenter_for(params);
  const Position start = position_at(params, "range.start");
  const Position end = position_at(params, "range.end");
  const Json& only = member(params, "context.only");
  Json actions = Json::array();
  if (!presenter || (!only.empty() && !lists(only, action_kind) && !lists(only, ""))) {
    return actions;
  }
  const std::size_t last_line = end.line - (end.character == 0 && end.line > start.line ? 1 : 0);
  for (const Json& match : presenter->matches_on(start.line, last_line)) {
    for (const Json& command : outcomes_.commands_for(text_at(params, "textDocument.uri"), match)) {
      actions.push_back(
          client_.takes_code_actions
              ? Json{{"title", command["title"]}, {"kind", action_kind}, {"command", command}}
              : command);
    }
  }
  return actions;
}

Json Workspace::execute(const Json& params) {
  const std::string& command = text_at(params, "command");
  if (command != report_command && command != withdraw_command) throw BadMember{"command"};
  const Json& arguments = array_at(params, "arguments");
  if (arguments.size() != 1) throw BadMember{"arguments"};
  if (command == withdraw_command) {
    const std::string& outcome = text_at(arguments[0], "outcome");
    outcomes_.withdraw(outcome);
    show(MessageType::info, library_->say("Withdrew the report.", "已撤回这条反馈。"));
    return {{"withdrawn", outcome}};
  }
  Json outcome = outcomes_.report(arguments[0]);
  show(MessageType::info,
       library_->say("Noted. To undo: the code action \"Take back\", or errkb withdraw {}",
                     "已记录。如需撤回：使用代码操作“撤回”，或运行 errkb withdraw {}",
                     text_at(outcome, "outcome")));
  return outcome;
}

Json Workspace::explain(const Json& params) {
  const Owned<errkb_scanner> scanner = library_->new_scanner(ERRKB_MODE_MATCH);
  library_->feed(*scanner, text_at(params, "text"));
  Json result = json_of(*library_->finish(*scanner));
  result["markdown"] = library_->markdown_of(result);
  return result;
}

}  // namespace errkb::lsp
