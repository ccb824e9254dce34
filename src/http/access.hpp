// Who may use the service: with a token, whoever has it; without, this machine's own programs.
#pragma once

#include "http/message.hpp"

namespace errkb::http {

constexpr std::string_view local_address = "127.0.0.1";
constexpr std::size_t shortest_token = 16;
constexpr std::size_t longest_token = 1024;

/// Long enough not to be guessed, and such as a header can carry.
bool is_fit_token(std::string_view token);

/// Throws Refusal. `token` is "" where there is none. What `is_public` holds no records.
void check_access(const Head& head, std::string_view token, bool is_public);

}  // namespace errkb::http
