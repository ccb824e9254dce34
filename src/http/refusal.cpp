#include "http/refusal.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace errkb::http {
namespace {

template <class... Args>
Words say(const char* english, const char* chinese, const Args&... args) {
  return {fmt::format(fmt::runtime(english), args...), fmt::format(fmt::runtime(chinese), args...)};
}

Refusal busy(Words cause) { return {503, "busy", std::move(cause), {{"Retry-After", "1"}}}; }

}  // namespace

Response Refusal::in(std::string_view language) const {
  using Json = nlohmann::ordered_json;
  const Json json = {{"error", words.in(language)}, {"code", code}, {"problems", Json::array()}};
  // The words may quote the request, which need not be UTF-8 and may hold a terminal's controls.
  std::string body = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (body.find_first_of("\x7f\xc2") != std::string::npos) {
    body = json.dump(-1, ' ', true, Json::error_handler_t::replace);
  }
  return {.status = status, .body = body + '\n', .fields = fields};
}

Refusal Refusal::malformed(std::string_view cause) {
  return {400, "malformed_request",
          say("this is not a valid HTTP/1.1 request: {}", "这不是有效的 HTTP/1.1 请求：{}", cause)};
}

Refusal Refusal::bad_parameter(Words cause) { return {400, "bad_parameter", std::move(cause)}; }

Refusal Refusal::unknown_parameter(std::string_view name, std::string_view known) {
  return bad_parameter(say("there is no parameter \"{}\" here; there are: {}",
                           "这里没有“{}”这个参数；可用的参数：{}", name, known));
}

Refusal Refusal::repeated_parameter(std::string_view name) {
  return bad_parameter(say("the parameter {} is given twice", "参数 {} 重复出现", name));
}

Refusal Refusal::missing_parameter(std::string_view name) {
  return bad_parameter(say("the parameter {} is needed", "缺少参数 {}", name));
}

Refusal Refusal::bad_value(std::string_view name, std::string_view expected) {
  return bad_parameter(say("the parameter {} must be {}", "参数 {} 应为 {}", name, expected));
}

Refusal Refusal::unauthorized() {
  return {401,
          "unauthorized",
          say("the service's token is needed, as the header \"Authorization: Bearer TOKEN\"",
              "需要服务的令牌，请放在请求头“Authorization: Bearer TOKEN”中"),
          {{"WWW-Authenticate", "Bearer"}}};
}

Refusal Refusal::foreign_host() {
  return {403, "foreign_host",
          say("the Host header must be 127.0.0.1 or localhost; for other names, start the service "
              "with a token",
              "Host 请求头必须是 127.0.0.1 或 localhost；要使用其他名称，请带令牌启动服务")};
}

Refusal Refusal::foreign_site() {
  return {403, "foreign_site",
          say("pages of other sites may not use this service", "其他站点的页面不能使用本服务")};
}

Refusal Refusal::no_route() {
  return not_found(say("there is no such route; /openapi.json lists them",
                       "没有这个路由；全部路由见 /openapi.json"));
}

Refusal Refusal::not_found(Words cause) { return {404, "not_found", std::move(cause)}; }

Refusal Refusal::wrong_method(const char* allowed) {
  return {405,
          "wrong_method",
          say("this route takes only {}", "这个路由只接受 {}", allowed),
          {{"Allow", allowed}}};
}

Refusal Refusal::slow_request(const Limits& limits) {
  return {408, "slow_request",
          say("the request did not arrive within {} s (--timeout)",
              "请求未能在 {} 秒内发送完毕（--timeout）", limits.time.count())};
}

Refusal Refusal::large_body(const Limits& limits) {
  return {
      413, "body_too_large",
      say("the body is over {} MiB (--max-body); compress it, or send less",
          "请求体超过 {} MiB（--max-body）；请压缩后再发送，或减少内容", limits.body_bytes >> 20U)};
}

Refusal Refusal::unknown_coding() {
  return {415,
          "unknown_content_encoding",
          say("Content-Encoding must be gzip or zstd", "Content-Encoding 只能是 gzip 或 zstd"),
          {{"Accept-Encoding", "gzip, zstd"}}};
}

Refusal Refusal::large_head() {
  return {431, "head_too_large",
          say("the request line and headers are over {} KiB", "请求行和请求头超过 {} KiB",
              Limits::head_bytes >> 10U)};
}

Refusal Refusal::internal() {
  return {
      500, "internal",
      say("internal error; the service's own log has the cause", "内部错误；原因见服务自己的日志")};
}

Refusal Refusal::too_many_requests(const Limits& limits) {
  return busy(say("as many requests are under way as are allowed, {} (--max-requests); try again",
                  "正在处理的请求已达上限 {} 个（--max-requests）；请稍后重试", limits.requests));
}

Refusal Refusal::too_many_bytes() {
  return busy(say("the service has no memory to spare for this request; try again",
                  "服务暂时没有足够的内存处理这个请求；请稍后重试"));
}

Refusal Refusal::out_of_time(const Limits& limits) {
  return {503, "out_of_time",
          say("there was no result within {} s (--timeout); send less, or try again later",
              "{} 秒内未能得出结果（--timeout）；请减少内容或稍后重试", limits.time.count())};
}

Refusal Refusal::store_unavailable() {
  return {503, "store_unavailable",
          say("the records cannot be read now; the service's own log has the cause",
              "暂时无法读取记录；原因见服务自己的日志")};
}

}  // namespace errkb::http
