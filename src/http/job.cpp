#include "http/job.hpp"

namespace errkb::http {

Job::Job(Work work, const Service::Settings& settings, Capacity& capacity)
    : work_(std::move(work)),
      settings_(&settings),
      place_(capacity.requests),
      bytes_(capacity.body_bytes) {
  if (!place_.take(1)) throw Refusal::too_many_requests(settings.limits);
}

std::optional<Refusal> Job::receive(std::string_view bytes) {
  if (body_.size() + bytes.size() > settings_->limits.body_bytes) {
    return Refusal::large_body(settings_->limits);
  }
  if (!bytes_.take(bytes.size())) return Refusal::too_many_bytes();
  try {
    body_ += bytes;
  } catch (const std::bad_alloc&) {
    return Refusal::too_many_bytes();
  }
  return std::nullopt;
}

Response Job::attempt(Clock::time_point deadline, const std::string& language) {
  if (Clock::now() >= deadline) return Refusal::out_of_time(settings_->limits).in(language);
  try {
    return work_(body_, deadline);
  } catch (const Refusal& refusal) {
    return refusal.in(language);
  } catch (const std::bad_alloc&) {
    return Refusal::too_many_bytes().in(language);
  } catch (const std::exception& failure) {
    settings_->log({failure.what(), failure.what()});
    return Refusal::internal().in(language);
  }
}

Response Job::run(Clock::time_point deadline, const std::string& language) {
  Response response = attempt(deadline, language);
  std::string().swap(body_);
  bytes_.give_back();
  place_.give_back();
  return response;
}

}  // namespace errkb::http
