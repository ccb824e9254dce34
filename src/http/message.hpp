// Requests, answers and limits as plain values, so that only server.cpp knows the HTTP library.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace errkb::http {

using Clock = std::chrono::steady_clock;
using Fields = std::vector<std::pair<std::string, std::string>>;

struct Limits {
  static constexpr std::uint32_t head_bytes = 16 * 1024;
  /// All the bodies in memory together may be as large as this many of the largest.
  static constexpr std::uint64_t full_bodies = 8;

  std::uint64_t body_bytes;
  /// For each of these: the head to arrive, the body to arrive, the work, the answer to leave.
  std::chrono::seconds time;
  unsigned requests;  ///< Being received, waiting or worked on.
  unsigned threads;
};

/// All of a request but its body.
struct Head {
  std::string method;
  std::string target;
  Fields fields;  ///< Names are in lower case.

  /// The values of a repeated field come joined by commas; an absent one is "".
  [[nodiscard]] std::string field(std::string_view name) const;
};

struct Response {
  unsigned status = 200;
  std::string body = {};
  std::string type = "application/json";
  Fields fields = {};
};

/// Runs on a worker thread, and gives up at the deadline.
using Work = std::function<Response(std::string_view body, Clock::time_point deadline)>;

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace errkb::http
