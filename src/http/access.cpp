#include "http/access.hpp"

#include <algorithm>

#include "http/refusal.hpp"

namespace errkb::http {
namespace {

/// Its time depends on the length of what was offered, and on nothing in the token.
bool is_token(std::string_view offered, std::string_view token) {
  volatile std::size_t difference = offered.size() ^ token.size();
  for (std::size_t at = 0; at < offered.size(); ++at) {
    difference = difference | static_cast<unsigned char>(offered[at] ^ token[at % token.size()]);
  }
  return difference == 0;
}

bool bears(const Head& head, std::string_view token) {
  constexpr std::string_view scheme = "bearer ";
  const std::string field = head.field("authorization");
  return lower_case(field.substr(0, scheme.size())) == scheme &&
         is_token(trimmed(std::string_view(field).substr(scheme.size())), token);
}

/// Any port will do, as a tunnel has its own. Another name may be a site's that now points here.
bool is_local(std::string_view host) {
  const std::size_t colon = host.find_last_not_of("0123456789");
  if (colon != std::string_view::npos && host[colon] == ':') host = host.substr(0, colon);
  return host == local_address || host == "localhost" || host == "[::1]";
}

}  // namespace

bool is_fit_token(std::string_view token) {
  return token.size() >= shortest_token && token.size() <= longest_token &&
         std::ranges::all_of(token, [](char letter) { return letter > ' ' && letter <= '~'; });
}

void check_access(const Head& head, std::string_view token, bool is_public) {
  if (!token.empty()) {
    if (!is_public && !bears(head, token)) throw Refusal::unauthorized();
    return;
  }
  const std::string host = lower_case(head.field("host"));
  if (!is_local(host)) throw Refusal::foreign_host();
  // Another site's page cannot read the answers, but it could keep the service busy.
  if (!is_public && head.field("sec-fetch-site") == "cross-site") throw Refusal::foreign_site();
}

}  // namespace errkb::http
