#include <array>

#include "model/ascii.hpp"
#include "summary/bytes.hpp"
#include "summary/secrets.hpp"

namespace errkb::summary {
namespace {

using model::npos;

using model::Span;

constexpr std::size_t longest_command_bytes = 256;

constexpr auto is_quote = [](char byte) { return is_among(byte, "\"'`"); };
/// What may lie between two arguments, in a shell's line or in a list of strings.
constexpr auto is_gap = [](char byte) {
  return is_blank(byte) || is_quote(byte) || is_among(byte, ",\\");
};

struct PasswordFlag {
  std::string_view program;  ///< The start of its name, as mysql is of mysqldump.
  char letter;
  bool is_always_joined = false;  ///< After a bare flag, the program asks for the password.
  bool comes_first = false;       ///< Later flags are those of the program that it runs.
};

constexpr auto password_flags = std::to_array<PasswordFlag>({
    {"mysql", 'p', true},
    {"mariadb", 'p', true},
    {"mongo", 'p'},
    {"login", 'p'},  // Of docker, podman and the like.
    {"redis-cli", 'a'},
    {"sshpass", 'p', false, true},
});

/// `before` is the command up to the flag.
bool is_flag_of(const PasswordFlag& flag, std::string_view before) {
  for (std::size_t at = before.find(flag.program); at != npos;
       at = before.find(flag.program, at + 1)) {
    const std::size_t end =
        run_end(before, at, [](char byte) { return is_lower(byte) || is_among(byte, "-_"); });
    const std::size_t next = run_end(before, end, is_gap);
    const char lead = byte_at(before, at - 1);
    if ((is_gap(lead) || is_among(lead, "/[(")) && next > end &&
        (!flag.comes_first || next == before.size())) {
      return true;
    }
  }
  return false;
}

/// To the closing quote of the value or of its argument, else to the next blank.
Span value_at(std::string_view text, std::size_t begin, char quote) {
  if (is_quote(byte_at(text, begin)) && text[begin] != quote) quote = text[begin++];
  std::size_t end = run_end(
      text, begin, [&](char byte) { return is_quote(quote) ? byte != quote : !is_blank(byte); });
  while (end > begin && (text[end - 1] == '\\' || is_quote(text[end - 1]))) --end;
  return {begin, end};
}

/// Another flag, or Docker's "-p 3306:3306".
bool is_no_password(std::string_view value) {
  return value.empty() || value.starts_with('-') || value.starts_with(redaction_mark) ||
         (value.find(':') != npos && value.find_first_not_of("0123456789.:") == npos);
}

}  // namespace

void find_flag_secrets(std::string_view text, std::vector<Span>& secrets) {
  for (std::size_t at = text.find('-'); at != npos; at = text.find('-', at + 1)) {
    const char letter = byte_at(text, at + 1);
    const char lead = byte_at(text, at - 1);
    if (!is_among(letter, "pa") || !is_gap(lead)) continue;
    std::string_view before = text.substr(0, at).substr(at - std::min(at, longest_command_bytes));
    before.remove_prefix(before.find_last_of("|;&") + 1);
    const char next = byte_at(text, at + 2);
    const bool is_joined = !is_blank(next) && next != lead && next != '\\';
    if (std::ranges::none_of(password_flags, [&](const PasswordFlag& flag) {
          return flag.letter == letter && (is_joined || !flag.is_always_joined) &&
                 is_flag_of(flag, before);
        })) {
      continue;
    }
    const std::size_t begin = is_joined ? at + 2 : run_end(text, at + 2, is_gap);
    const Span value = value_at(text, begin, is_joined ? lead : text[begin - 1]);
    if (!is_no_password(text.substr(value.begin, value.end - value.begin))) {
      secrets.push_back(value);
    }
    at = std::max(at, value.end - 1);
  }
}

}  // namespace errkb::summary
