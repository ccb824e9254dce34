// Every way in which a request is turned down. None of the words names anything on the server.
#pragma once

#include "http/message.hpp"

namespace errkb::http {

struct Words {
  std::string english;
  std::string chinese;

  [[nodiscard]] const std::string& in(std::string_view language) const {
    return language == "zh" ? chinese : english;
  }
};

/// Thrown by whatever finds the fault.
struct Refusal {
  unsigned status;
  const char* code;
  Words words;
  Fields fields = {};

  /// The library's error document, without problems.
  [[nodiscard]] Response in(std::string_view language) const;

  static Refusal malformed(std::string_view cause);
  static Refusal bad_parameter(Words cause);
  static Refusal unknown_parameter(std::string_view name, std::string_view known);
  static Refusal repeated_parameter(std::string_view name);
  static Refusal missing_parameter(std::string_view name);
  static Refusal bad_value(std::string_view name, std::string_view expected);
  static Refusal unauthorized();
  static Refusal foreign_host();
  static Refusal foreign_site();
  static Refusal no_route();
  static Refusal not_found(Words cause);
  static Refusal wrong_method(const char* allowed);
  static Refusal slow_request(const Limits& limits);
  static Refusal large_body(const Limits& limits);
  static Refusal unknown_coding();
  static Refusal large_head();
  static Refusal internal();
  static Refusal too_many_requests(const Limits& limits);
  static Refusal too_many_bytes();
  static Refusal out_of_time(const Limits& limits);
  static Refusal store_unavailable();
};

}  // namespace errkb::http
