// JSON-RPC and the protocol's lifecycle: frames in, bytes out. It does no I/O.
#pragma once

#include <string>

#include "lsp/framing.hpp"
#include "lsp/workspace.hpp"

namespace errkb::lsp {

class Server {
 public:
  explicit Server(Settings settings);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() = default;

  /// A request is answered after the diagnostics of all changes before it.
  void receive(Frame frame);

  [[nodiscard]] bool has_work() const { return is_running() && workspace_.has_work(); }
  void work() { workspace_.work(); }
  void watch_store();

  /// What is to be sent. The caller takes from its front.
  [[nodiscard]] std::string& output() { return output_; }
  [[nodiscard]] bool has_exited() const { return has_exited_; }
  /// 0 only after `shutdown`.
  [[nodiscard]] int exit_status() const { return stage_ == Stage::shut_down ? 0 : 1; }

 private:
  enum class Stage : std::uint8_t { waiting, running, shut_down };

  [[nodiscard]] bool is_running() const { return stage_ == Stage::running; }
  void send(Json message);
  void notify(const char* method, Json params);
  void refuse(const Json& id, int code, const std::string& message);
  void refuse(FramingFault fault);
  void dispatch(const Json& message);
  void answer(const Json& id, const std::string& method, const Json& params);
  Json result_of(const std::string& method, const Json& params);
  void take_notice(const std::string& method, const Json& params);
  [[nodiscard]] std::string complaint_of(const std::string& method, const BadMember& bad) const;

  Library library_;
  Workspace workspace_;
  Stage stage_ = Stage::waiting;
  bool has_exited_ = false;
  std::string output_;
};

}  // namespace errkb::lsp
