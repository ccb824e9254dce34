#include "lsp/server.hpp"

namespace errkb::lsp {
namespace {

// The error codes of JSON-RPC and LSP.
constexpr int parse_error = -32700;
constexpr int invalid_request = -32600;
constexpr int method_not_found = -32601;
constexpr int invalid_params = -32602;
constexpr int internal_error = -32603;
constexpr int server_not_initialized = -32002;
constexpr int request_failed = -32803;

constexpr std::size_t deepest_message = 64;

struct Refusal {
  int code;
  std::string message;
};

const std::map<std::string, Json (Workspace::*)(const Json&)>& requests() {
  static const std::map<std::string, Json (Workspace::*)(const Json&)> methods{
      {"textDocument/hover", &Workspace::hover},
      {"textDocument/documentSymbol", &Workspace::symbols},
      {"textDocument/codeAction", &Workspace::code_actions},
      {"workspace/executeCommand", &Workspace::execute},
      {"errkb/explain", &Workspace::explain}};
  return methods;
}

}  // namespace

Server::Server(Settings settings)
    : library_(std::move(settings)), workspace_(library_, [this](const char* method, Json params) {
        notify(method, std::move(params));
      }) {}

void Server::send(Json message) {
  message["jsonrpc"] = "2.0";
  output_ += framed(dump(message));
}

void Server::notify(const char* method, Json params) {
  Json message = {{"method", method}};
  message["params"] = std::move(params);
  send(std::move(message));
}

void Server::refuse(const Json& id, int code, const std::string& message) {
  send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

void Server::refuse(FramingFault fault) {
  switch (fault) {
    case FramingFault::bad_header:
      refuse(nullptr, parse_error,
             library_.say("expected a header with a valid Content-Length",
                          "此处应为带有效 Content-Length 的消息头"));
      break;
    case FramingFault::too_large:
      refuse(nullptr, invalid_request,
             library_.say("a message of over {} MiB was passed over; use errkb scan for such logs",
                          "已跳过一条超过 {} MiB 的消息；这么大的日志请使用 errkb scan",
                          largest_message_bytes >> 20U));
      break;
    case FramingFault::unknown_charset:
      refuse(nullptr, parse_error,
             library_.say("the message's charset is not utf-8", "消息的 charset 不是 utf-8"));
      break;
  }
}

void Server::receive(Frame frame) {
  if (has_exited_) return;
  if (const auto* fault = std::get_if<FramingFault>(&frame)) {
    refuse(*fault);
    return;
  }
  const Json message = parse_leniently(std::get<std::string>(std::move(frame)));
  if (message.is_discarded()) {
    refuse(nullptr, parse_error, library_.say("the message is not JSON", "消息不是 JSON"));
  } else if (is_nested_over(message, deepest_message)) {
    const Json& id = member(message, "id");
    refuse(
        id.is_string() || id.is_number_integer() ? id : Json(), invalid_request,
        library_.say("the message is nested over {} deep", "消息嵌套超过 {} 层", deepest_message));
  } else {
    dispatch(message);
  }
}

void Server::dispatch(const Json& message) {
  const Json& id = member(message, "id");
  const bool has_id = id.is_string() || id.is_number_integer();
  // The server asks nothing, and to answer an answer could go on for ever.
  if (!message.contains("method") && (message.contains("result") || message.contains("error"))) {
    return;
  }
  if (member(message, "jsonrpc") != "2.0" || !member(message, "method").is_string() ||
      message.contains("id") != has_id) {
    refuse(has_id ? id : Json(), invalid_request,
           library_.say("the message is no JSON-RPC 2.0 request or notification",
                        "消息不是 JSON-RPC 2.0 的请求或通知"));
  } else if (has_id) {
    answer(id, text_at(message, "method"), member(message, "params"));
  } else {
    take_notice(text_at(message, "method"), member(message, "params"));
  }
}

std::string Server::complaint_of(const std::string& method, const BadMember& bad) const {
  return library_.say("{}: `{}` is missing or not valid", "{}：`{}` 缺失或无效", method, bad.name);
}

void Server::answer(const Json& id, const std::string& method, const Json& params) {
  try {
    Json response = {{"id", id}};
    response["result"] = result_of(method, params);
    send(std::move(response));
  } catch (const Refusal& refusal) {
    refuse(id, refusal.code, refusal.message);
  } catch (const BadMember& bad) {
    refuse(id, invalid_params, complaint_of(method, bad));
  } catch (const Failure& failure) {
    refuse(id, request_failed, failure.what());
  } catch (const std::exception& failure) {
    refuse(id, internal_error, failure.what());
  }
}

Json Server::result_of(const std::string& method, const Json& params) {
  if (stage_ == Stage::shut_down) {
    throw Refusal{invalid_request, library_.say("the server has shut down", "服务器已关闭")};
  }
  if (method == "initialize") {
    if (is_running()) {
      throw Refusal{invalid_request,
                    library_.say("the server is initialized already", "服务器已经初始化")};
    }
    if (!params.is_object()) throw BadMember{"params"};
    Json result = workspace_.initialize(params);
    stage_ = Stage::running;
    return result;
  }
  if (!is_running()) {
    throw Refusal{server_not_initialized,
                  library_.say("`initialize` must come first", "必须先发送 `initialize`")};
  }
  watch_store();
  while (has_work()) work();
  if (method == "shutdown") {
    stage_ = Stage::shut_down;
    return nullptr;
  }
  const auto request = requests().find(method);
  if (request == requests().end()) {
    throw Refusal{method_not_found, library_.say("no method {}", "没有方法 {}", method)};
  }
  return (workspace_.*request->second)(params);
}

void Server::take_notice(const std::string& method, const Json& params) {
  if (method == "exit") has_exited_ = true;
  if (!is_running()) return;
  try {
    if (method == "textDocument/didOpen") {
      watch_store();
      workspace_.open(params);
    } else if (method == "textDocument/didChange") {
      watch_store();
      workspace_.change(params);
    } else if (method == "textDocument/didClose") {
      workspace_.close(params);
    }
  } catch (const BadMember& bad) {
    // A notification may not be answered.
    notify("window/logMessage",
           {{"type", MessageType::error}, {"message", complaint_of(method, bad)}});
  }
}

void Server::watch_store() {
  if (is_running()) workspace_.watch_store();
}

}  // namespace errkb::lsp
