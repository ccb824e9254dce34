#include <array>

#include "model/ascii.hpp"
#include "summary/bytes.hpp"
#include "summary/secrets.hpp"

namespace errkb::summary {
namespace {

using model::npos;

using model::Span;

constexpr std::size_t shortest_token_bytes = 18;
constexpr std::size_t longest_login_bytes = 512;

constexpr auto is_alphanumeric = [](char byte) { return is_digit(byte) || is_letter(byte); };
constexpr auto is_token_byte = [](char byte) {
  return is_word(byte) || byte == '-' || byte == '.';
};

struct TokenForm {
  std::string_view prefix;
  std::size_t least_rest;
  /// Only letters and digits count, where the prefix also starts names, as in hf_hub_download.
  bool is_unbroken = false;
};

// Lengths are a little below the vendors' own, since logs often cut tokens short.
constexpr auto token_forms = std::to_array<TokenForm>({
    {"AKIA", 16, true},
    {"ASIA", 16, true},
    {"ABIA", 16, true},
    {"ACCA", 16, true},  // AWS
    {"LTAI", 16, true},  // Alibaba Cloud
    {"ghp_", 20, true},
    {"gho_", 20, true},
    {"ghu_", 20, true},
    {"ghs_", 20},
    {"ghr_", 20, true},
    {"github_pat_", 22},
    {"glpat-", 16},
    {"glptt-", 16},
    {"glrt-", 16},
    {"gldt-", 16},
    {"glcbt-", 16},
    {"gloas-", 16},
    {"glagent-", 16},
    {"glsoat-", 16},
    {"GR1348941", 16},  // GitLab
    {"xoxb-", 16},
    {"xoxp-", 16},
    {"xoxa-", 16},
    {"xoxr-", 16},
    {"xoxs-", 16},
    {"xoxe", 16},
    {"xapp-1-", 16},  // Slack
    {"hf_", 30, true},
    {"api_org_", 30, true},  // Hugging Face
    {"sk-", 20, true},
    {"sk-proj-", 16},
    {"sk-svcacct-", 16},
    {"sk-admin-", 16},
    {"sk-ant-", 16},
    {"AIza", 30},
    {"ya29.", 20},
    {"GOCSPX-", 20},  // Google
    {"npm_", 30, true},
    {"pypi-AgE", 20},
    {"sk_live_", 10},
    {"sk_test_", 10},
    {"rk_live_", 10},
    {"rk_test_", 10},
    {"whsec_", 20},  // Stripe
    {"wandb_v1_", 30},
    {"hvs.", 60},
    {"hvb.", 60},           // Vault
    {"dop_v1_", 30, true},  // DigitalOcean
    {"dapi", 32, true},     // Databricks
    {"SG.", 60},            // SendGrid
    {"AGE-SECRET-KEY-", 30},
    {"eyJ", 30},  // JWT
});

bool starts_with_token(std::string_view word) {
  return std::ranges::any_of(token_forms, [&](const TokenForm& form) {
    if (word.front() != form.prefix.front() || !word.starts_with(form.prefix)) return false;
    const std::string_view rest = word.substr(form.prefix.size(), form.least_rest);
    return rest.size() == form.least_rest &&
           (!form.is_unbroken || std::ranges::all_of(rest, is_alphanumeric));
  });
}

/// A token may follow an escape such as \n or %3D directly.
bool may_start_token(std::string_view text, std::size_t at) {
  return !is_alphanumeric(byte_at(text, at - 1)) || byte_at(text, at - 2) == '\\' ||
         byte_at(text, at - 3) == '%';
}

void find_tokens(std::string_view text, std::vector<Span>& secrets) {
  // Any word long enough covers one of the bytes tried, so short words are mostly jumped over.
  for (std::size_t probe = shortest_token_bytes - 1; probe < text.size();
       probe += shortest_token_bytes) {
    if (!is_token_byte(text[probe])) continue;
    std::size_t at = run_begin(text, probe, is_token_byte);
    probe = run_end(text, probe, is_token_byte);
    for (; at + shortest_token_bytes <= probe; ++at) {
      if (may_start_token(text, at) && starts_with_token(text.substr(at, probe - at))) {
        secrets.push_back({at, run_begin(text, probe, [](char byte) { return byte == '.'; })});
        break;
      }
    }
  }
}

bool is_url_byte(char byte) { return !is_blank(byte) && !is_among(byte, "\"'`"); }

/// The password of "user:password@host", or a token that stands for both.
void find_login(std::string_view text, std::size_t begin, std::vector<Span>& secrets) {
  std::string_view url = text.substr(begin, longest_login_bytes);
  url = url.substr(0, std::min(run_end(url, 0, is_url_byte), url.find("://")));
  const std::size_t first_at = url.find('@');
  if (first_at == npos) return;
  const std::size_t at = url.rfind('@', url.find_first_of("/?,", first_at));
  const std::size_t colon = url.find(':');
  const std::size_t slash = url.find_first_of("/?");
  if (colon > at) {
    if (slash > at && at >= shortest_token_bytes && url.substr(0, at).find_first_of(".[") == npos) {
      secrets.push_back({begin, begin + at});
    }
    return;
  }
  // A password may hold a slash, but digits before one are a port.
  if (slash < colon || run_end(url, colon + 1, is_digit) == slash) return;
  if (colon + 1 < at) secrets.push_back({begin + colon + 1, begin + at});
}

/// Go's "user:password@tcp(host)" and Oracle's "thin:user/password@host".
void find_driver_login(std::string_view text, std::size_t at, std::vector<Span>& secrets) {
  const std::size_t from = at - std::min(at, longest_login_bytes);
  const std::string_view near = text.substr(from, at - from);
  const std::string_view login = near.substr(run_begin(near, near.size(), is_url_byte));
  if (login.find("://") != npos) return;  // A URL, whose login is found as such.
  const std::size_t oracle = login.find(":thin:");
  const std::size_t sign = oracle == npos ? login.find(':') : login.find('/', oracle);
  if (sign != npos && sign + 1 < login.size()) {
    secrets.push_back({at - login.size() + sign + 1, at});
  }
}

void find_private_keys(std::string_view text, std::vector<Span>& secrets) {
  constexpr std::string_view label = "PRIVATE KEY";
  for (std::size_t at = text.find(label); at != npos; at = text.find(label, at)) {
    const std::size_t lead =
        run_begin(text, at, [](char byte) { return is_blank(byte) || is_upper(byte); });
    const bool opens = text.substr(lead).starts_with("BEGIN ");
    at += label.size();
    if (text.substr(at).starts_with(" BLOCK")) at += 6;
    if (!opens || byte_at(text, at) != '-') {
      at = run_end(text, at, [](char byte) { return is_blank(byte) || is_upper(byte); });
      continue;
    }
    at = run_end(text, at, [](char byte) { return byte == '-'; });
    const std::size_t body = run_end(text, at, is_blank);
    // A message may only mention the header.
    const char first = byte_at(text, body);
    const bool is_prose = is_lower(first) && run_end(text, body, is_alphanumeric) - body < 16;
    if (is_prose || (first != '\\' && !is_alphanumeric(first))) continue;
    at = std::min(text.find("-----END", body), text.size());
    secrets.push_back({body, at});
  }
}

/// A full line of a PEM or OpenSSH body, whose header is on some earlier line.
bool is_key_line(std::string_view run) {
  // Random base64 has two capitals in five; names in camel case have far fewer.
  return (run.size() == 64 || run.size() == 70) && std::ranges::count_if(run, is_upper) >= 14 &&
         std::ranges::count_if(run, is_lower) >= 8;
}

void find_key_lines(std::string_view text, std::vector<Span>& secrets) {
  constexpr std::size_t step = 64;
  const auto is_base64 = [](char byte) { return is_alphanumeric(byte) || is_among(byte, "+/"); };
  for (std::size_t probe = step - 1; probe < text.size(); probe += step) {
    if (!is_base64(text[probe])) continue;
    std::size_t begin = run_begin(text, probe, is_base64);
    probe = run_end(text, probe, is_base64);
    const char before = byte_at(text, begin - 1);
    if (before == '\\' && text[begin] == 'n') ++begin;
    if (is_among(before, " \t\"'\\") && is_key_line(text.substr(begin, probe - begin))) {
      secrets.push_back({begin, probe});
    }
  }
}

void find_webhooks(std::string_view text, std::vector<Span>& secrets) {
  constexpr std::string_view start = "hooks.slack.com/services/";
  for (std::size_t at = text.find(start); at != npos; at = text.find(start, at)) {
    const std::size_t begin = at + start.size();
    at = run_end(text, begin, [](char byte) { return is_alphanumeric(byte) || byte == '/'; });
    if (at > begin) secrets.push_back({begin, at});
  }
}

}  // namespace

void find_formed_secrets(std::string_view text, std::vector<Span>& secrets) {
  find_tokens(text, secrets);
  find_private_keys(text, secrets);
  find_key_lines(text, secrets);
  find_webhooks(text, secrets);
  if (text.find('@') == npos) return;
  for (std::size_t at = text.find("://"); at != npos; at = text.find("://", at + 1)) {
    find_login(text, at + 3, secrets);
  }
  for (std::size_t at = text.find(":thin:"); at != npos; at = text.find(":thin:", at + 1)) {
    const std::size_t host = text.substr(at, longest_login_bytes).find('@');
    if (host != npos) find_driver_login(text, at + host, secrets);
  }
  for (const std::string_view transport : {"@tcp(", "@unix("}) {
    for (std::size_t at = text.find(transport); at != npos; at = text.find(transport, at + 1)) {
      find_driver_login(text, at, secrets);
    }
  }
}

}  // namespace errkb::summary
