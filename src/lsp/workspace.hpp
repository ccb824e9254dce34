// The open documents, and what the protocol's methods do with them.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>

#include "lsp/outcomes.hpp"
#include "lsp/presenter.hpp"

namespace errkb::lsp {

/// The protocol's MessageType.
enum class MessageType : std::uint8_t { error = 1, info = 3 };

/// Methods take a message's `params`, and throw BadMember or Failure.
class Workspace {
 public:
  using Notify = std::function<void(const char* method, Json params)>;

  /// The library must outlive the workspace.
  Workspace(Library& library, Notify notify)
      : library_(&library), notify_(std::move(notify)), outcomes_(library) {}

  Json initialize(const Json& params);
  void open(const Json& params);
  void change(const Json& params);
  void close(const Json& params);

  /// Whether some document's diagnostics are due. Changes only make them so, which is how a burst
  /// of changes costs one analysis.
  [[nodiscard]] bool has_work() const;
  /// Reads a slice of each such document, and publishes for those that are then read.
  void work();
  /// Makes work of all documents if the store has changed.
  void watch_store();

  // These need all work done.
  Json hover(const Json& params);
  Json symbols(const Json& params);
  Json code_actions(const Json& params);
  Json execute(const Json& params);
  Json explain(const Json& params);

 private:
  struct OpenDocument {
    OpenDocument(std::string_view content, Counting counting) : text(content, counting) {}

    Document text;
    Json version;
    std::optional<Analysis> analysis;  ///< None before it starts, and after it has failed.
    bool is_due = true;
  };

  struct Client {
    Counting counting;
    bool shows_markdown = false;
    bool shows_links = false;
    bool takes_any_symbol_kind = false;
    bool nests_symbols = false;
    bool takes_code_actions = false;
  };

  /// None for a document that is not open, or could not be read.
  std::optional<Presenter> presenter_for(const Json& params);
  void publish(const std::string& uri, const Json& version, Json diagnostics);
  void show(MessageType type, const std::string& message);

  Library* library_;
  Notify notify_;
  Outcomes outcomes_;
  Client client_;
  std::map<std::string, OpenDocument> documents_;
  std::string reload_failure_;
  std::chrono::steady_clock::time_point next_reload_;
};

}  // namespace errkb::lsp
