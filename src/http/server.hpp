// Speaks HTTP/1.1 and keeps to the limits. One thread serves all sockets, so that a slow client
// never holds a worker. What a request means is left to the service.
#pragma once

#include "http/service.hpp"

namespace errkb::http {

bool is_ip_address(const std::string& text);

/// Serves until SIGTERM or SIGINT, and then until the requests under way are answered.
/// `on_listening` gets the port. Throws std::system_error where the address cannot be had.
void serve(Service& service, const std::string& address, std::uint16_t port,
           const std::function<void(std::uint16_t)>& on_listening);

}  // namespace errkb::http
