// Where a line holds tokens, passwords and keys.
#pragma once

#include <string_view>
#include <vector>

#include "model/hit.hpp"

namespace errkb::summary {

constexpr std::string_view redaction_mark = "[redacted]";

/// Appends the values of secret names: password=..., "token": "...", --api-key ..., Cookie: ...
void find_named_secrets(std::string_view text, std::vector<model::Span>& secrets);

/// Appends the secrets that show by their form: vendors' tokens, URLs' passwords, PEM keys.
void find_formed_secrets(std::string_view text, std::vector<model::Span>& secrets);

/// Appends the passwords that known programs take with a one-letter flag: mysql -p..., sshpass -p
/// ...
void find_flag_secrets(std::string_view text, std::vector<model::Span>& secrets);

}  // namespace errkb::summary
