// One request that needs a worker, from its admission to its answer.
#pragma once

#include "http/allowance.hpp"
#include "http/service.hpp"

namespace errkb::http {

/// What the jobs of one server share.
struct Capacity {
  explicit Capacity(const Limits& limits)
      : requests(limits.requests), body_bytes(limits.body_bytes * Limits::full_bodies) {}

  Allowance requests;
  Allowance body_bytes;
};

class Job {
 public:
  /// Throws Refusal where there are too many.
  Job(Work work, const Service::Settings& settings, Capacity& capacity);

  /// Adds to the body, or says why not. Only bytes that have come count, not those announced.
  std::optional<Refusal> receive(std::string_view bytes);

  /// On a worker thread. The job holds nothing afterwards, so its client may come again at once.
  Response run(Clock::time_point deadline, const std::string& language);

 private:
  Response attempt(Clock::time_point deadline, const std::string& language);

  Work work_;
  const Service::Settings* settings_;
  Allowance::Share place_;
  Allowance::Share bytes_;
  std::string body_;
};

}  // namespace errkb::http
