#include <array>
#include <cstdint>
#include <optional>

#include "model/ascii.hpp"
#include "summary/line_shape.hpp"
#include "summary/secrets.hpp"
#include "summary/word_set.hpp"

namespace errkb::summary {
namespace {

using model::npos;

using model::Span;
using Found = std::optional<Span>;

constexpr std::size_t key_like_bytes = 16;
constexpr std::size_t longest_clause_bytes = 120;

constexpr auto is_secret_name_byte = [](char byte) {
  return is_word(byte) || byte == '-' || byte == '.';
};

enum class Kind : std::uint8_t {
  none,
  password,
  token,
  key,  ///< Secret only where the value is long and random: "sig", "key", "auth".
  authorization,
  cookie,
  scheme,  ///< "Bearer", "Basic".
  login    ///< curl's "-u".
};

/// Where the last word of snake_case, kebab-case or camelCase starts.
std::size_t last_part_begin(std::string_view name) {
  const std::size_t lower = run_begin(name, name.size(), is_lower);
  if (lower == name.size()) return run_begin(name, lower, is_upper);
  return is_upper(byte_at(name, lower - 1)) ? lower - 1 : lower;
}

bool ends_folded(std::string_view text, std::string_view end) {
  return text.size() >= end.size() && equals_folded(text.substr(text.size() - end.size()), end);
}

Kind kind_of(std::string_view name) {
  static constexpr WordSet key_owners(
      "api access secret private account auth app client encryption signing master license "
      "subscription session shared");
  static constexpr WordSet plain_tokens("pad eos bos unk sep cls mask stop per start end last max");
  if (name == "-u" || name == "--user") return Kind::login;
  if (equals_folded(name, "bearer") || equals_folded(name, "basic")) return Kind::scheme;
  name = name.substr(0, run_begin(name, name.size(), is_digit));
  const std::size_t begin = last_part_begin(name);
  const std::string_view last = name.substr(begin);
  if (last.size() < 3 || name.starts_with("--no-")) return Kind::none;
  const std::string_view rest =
      name.substr(0, run_begin(name, begin, [](char byte) { return is_among(byte, "_-."); }));
  const std::string_view owner = rest.substr(last_part_begin(rest));
  const auto is_any = [&](std::initializer_list<std::string_view> ends) {
    return std::ranges::any_of(ends, [&](std::string_view end) { return ends_folded(last, end); });
  };
  if (is_any({"password", "passwd", "passphrase", "pwd"})) return Kind::password;
  if (equals_folded(last, "pass")) {
    static constexpr WordSet systems("db mysql pg redis smtp mail ftp admin user root ssh default");
    return systems.contains(owner) ? Kind::password : Kind::none;
  }
  if (is_any({"token"})) return plain_tokens.contains(owner) ? Kind::none : Kind::token;
  if (is_any({"secret", "credential", "credentials", "apikey", "accesskey", "secretkey"}) ||
      (equals_folded(last, "key") && key_owners.contains(owner))) {
    return Kind::token;
  }
  if (is_any({"authorization"})) return Kind::authorization;
  if (is_any({"cookie"})) return Kind::cookie;
  static constexpr WordSet keys("key sig signature auth");
  if (keys.contains(last)) return Kind::key;
  // A variable's name may go on, as in DB_PASSWORD_PROD, unless it says where the secret is kept.
  static constexpr WordSet places("file path dir name id arn ref url length");
  const bool is_variable = std::ranges::none_of(name, is_lower) && !places.contains(last);
  constexpr std::size_t longest_variable = 64;
  if (!is_variable || rest.size() == begin || name.size() > longest_variable) return Kind::none;
  const Kind inner = kind_of(rest);
  return inner == Kind::password || inner == Kind::token ? Kind::token : Kind::none;
}

/// As in "API key: …".
bool is_key_in_words(std::string_view text, Span name) {
  static constexpr WordSet owners("api access secret license");
  if (name.begin == 0 || text[name.begin - 1] != ' ' ||
      !equals_folded(text.substr(name.begin, name.end - name.begin), "key")) {
    return false;
  }
  const std::size_t begin = run_begin(text, name.begin - 1, is_letter);
  return owners.contains(text.substr(begin, name.begin - 1 - begin));
}

/// Has a digit or an inner capital, as words do not.
bool looks_random(std::string_view value) {
  return !value.empty() &&
         (std::ranges::any_of(value, is_digit) ||
          (std::ranges::any_of(value.substr(1), is_upper) && std::ranges::any_of(value, is_lower)));
}

/// Says that there is no secret, or begins a message about one.
bool is_harmless(std::string_view value) {
  static constexpr WordSet<256> words(
      "yes no true false null nil none undefined empty missing required invalid incorrect wrong "
      "expired revoked denied unauthorized forbidden not too is was must may can cannot could the "
      "a "
      "an this for failed unable error connection permission authentication field value option "
      "flag argument requires and or to with unexpected unknown eof string str include omit");
  if (value.starts_with(redaction_mark) || value == variable_mark || words.contains(value)) {
    return true;
  }
  return std::ranges::none_of(value,
                              [](char byte) { return is_word(byte) || is_beyond_ascii(byte); });
}

/// One name and what follows it.
class Assignment {
 public:
  Assignment(std::string_view text, Span name, Kind kind)
      : text_(text),
        name_(text.substr(name.begin, name.end - name.begin)),
        place_(name),
        kind_(kind) {}

  Found secret() {
    if (kind_ == Kind::scheme) return after_scheme(place_.end);
    if (!read_sign()) return {};
    const std::string_view quote = quote_at(at_);
    at_ += quote.size();
    if (kind_ == Kind::authorization) {
      static constexpr WordSet schemes("bearer basic token negotiate ntlm apikey bot");
      const std::string_view scheme = slice({at_, run_end(text_, at_, is_secret_name_byte)});
      if (scheme == "Digest" || scheme.starts_with("AWS4-")) {
        return to_header_end(at_ + scheme.size());
      }
      if (schemes.contains(scheme)) at_ = run_end(text_, at_ + scheme.size(), is_blank);
    }
    if (kind_ == Kind::cookie && byte_at(text_, run_end(text_, at_, is_secret_name_byte)) == '=') {
      return to_header_end(at_);
    }
    if (kind_ == Kind::login) return login_password();
    if (starts_no_secret()) return {};
    const Span value{at_, quote.empty() ? bare_end() : quoted_end(quote)};
    return is_secret(value, !quote.empty()) ? Found(value) : Found();
  }

 private:
  [[nodiscard]] std::string_view slice(Span span) const {
    return text_.substr(span.begin, span.end - span.begin);
  }

  /// A quote with the backslashes that escape it.
  [[nodiscard]] std::string_view quote_at(std::size_t at) const {
    const std::size_t mark = run_end(text_, at, [](char byte) { return byte == '\\'; });
    return is_among(byte_at(text_, mark), "\"'`") ? slice({at, mark + 1}) : "";
  }

  /// `environ['TOKEN']` or `user[password]`, but not a log's own `[token]`.
  [[nodiscard]] bool is_subscript(std::size_t name_end) const {
    const std::size_t bracket = text_.substr(0, place_.begin).find_last_not_of("\"'\\");
    return byte_at(text_, name_end) == ']' && byte_at(text_, bracket) == '[' &&
           (is_word(byte_at(text_, bracket - 1)) || byte_at(text_, bracket - 1) == ']');
  }

  /// Moves to the value, past "=", ":", "=>", a flag's space or an XML tag's end.
  bool read_sign() {
    std::size_t name_end = place_.end + quote_at(place_.end).size();
    if (is_subscript(name_end)) ++name_end;
    const std::size_t sign = run_end(text_, name_end, is_blank);
    const std::string_view rest = text_.substr(sign);
    const char before = byte_at(text_, place_.begin - 1);
    const bool is_flag = name_.starts_with('-');
    sign_ = byte_at(text_, sign);
    std::size_t end = sign + 1;
    if (rest.starts_with("：") || rest.starts_with("%3D")) {
      sign_ = sign_ == '%' ? '=' : ':';
      end = sign + 3;
    } else if (rest.starts_with("=>") || rest.starts_with(":=")) {
      end = sign + 2;
    } else if (is_flag && sign_ == ',' && name_end > place_.end) {  // ['--token', 'x']
      sign_ = ' ';
    } else if (sign_ == '>' && before == '<') {
      sign_ = '<';
    } else if (sign_ != '=' && sign_ != ':') {
      const bool is_sql = equals_folded(name_, "password") && sign_ == '\'';
      if (sign == name_end || sign_ == '-' || (!is_flag && !is_sql)) return false;
      sign_ = ' ';
      end = sign;
    } else if (rest.starts_with("::") || rest.starts_with("==") ||
               (sign_ == ':' && before == '/')) {
      return false;
    }
    at_ = run_end(text_, end, is_blank);
    // In "password= user=bob" the value is empty.
    if (sign_ == '=' && sign == name_end && at_ > end && starts_with_name(at_, "=")) return false;
    if (is_among(byte_at(text_, at_), "bu") && !quote_at(at_ + 1).empty()) ++at_;
    if (byte_at(text_, at_) == '[' && !quote_at(at_ + 1).empty()) ++at_;
    return at_ < text_.size();
  }

  [[nodiscard]] bool starts_with_name(std::size_t at, std::string_view signs) const {
    const std::size_t end = run_end(text_, at, is_secret_name_byte);
    return end > at && is_among(byte_at(text_, end), signs);
  }

  /// The shell's working directory, or a structure whose members speak for themselves.
  [[nodiscard]] bool starts_no_secret() const {
    const std::string_view rest = text_.substr(at_);
    if (kind_ == Kind::key) {
      const auto is_encoded = [](char byte) {
        return is_secret_name_byte(byte) || is_among(byte, "%+/");
      };
      const std::string_view start = rest.substr(0, key_like_bytes);
      // A bare "key" is mostly a cache's or a table's.
      const bool is_query = is_among(byte_at(text_, place_.begin - 1), "?&");
      const bool is_variable = name_.ends_with("_KEY");
      return start.size() < key_like_bytes || !std::ranges::all_of(start, is_encoded) ||
             (ends_folded(name_, "key") && !is_query && !is_variable) || rest.starts_with('/');
    }
    return ((name_ == "PWD" || name_ == "OLDPWD") && rest.starts_with('/')) ||
           (rest.starts_with('{') && !quote_at(at_ + 1).empty()) ||
           rest.starts_with(redaction_mark);
  }

  [[nodiscard]] std::size_t quoted_end(std::string_view quote) const {
    std::size_t end = text_.find(quote, at_);
    while (end != npos && end > at_ && text_[end - 1] == '\\' && text_[end - 2] != '\\') {
      end = text_.find(quote, end + 1);
    }
    return std::min(end, text_.size());
  }

  /// Punctuation ends a value only where what follows cannot be more of a password.
  [[nodiscard]] bool ends_value(std::size_t at) const {
    const char byte = text_[at];
    if (is_blank(byte)) return true;
    if (is_among(byte, "&;,")) {
      return starts_with_name(at + 1, byte == ';' ? "= " : "=") ||
             is_among(byte_at(text_, at + 1), "\"'");
    }
    if (is_among(byte, "\"'`")) return !is_word(byte_at(text_, at + 1));
    const std::string_view rest = text_.substr(at);
    return rest.starts_with("</") || rest.starts_with("，") || rest.starts_with("。") ||
           rest.starts_with("；") || rest.starts_with("）");
  }

  [[nodiscard]] std::size_t bare_end() const {
    std::size_t end = at_;
    while (end < text_.size() && !ends_value(end)) ++end;
    while (end > at_ && is_among(text_[end - 1], ",;.:)]}\\")) --end;
    return end;
  }

  [[nodiscard]] bool is_secret(Span span, bool is_quoted) const {
    static constexpr WordSet parser_words("unexpected illegal unknown unrecognized expected near");
    const std::string_view value = slice(span);
    if (is_harmless(value)) return false;
    if (kind_ == Kind::key) return true;
    const bool is_prose_like = sign_ == ':' && !is_quoted;
    const bool is_chinese_clause =
        value.size() <= longest_clause_bytes && std::ranges::all_of(value, is_beyond_ascii);
    if (is_prose_like && is_chinese_clause) return false;
    if (kind_ == Kind::password || value.size() >= key_like_bytes) return true;
    if (value.size() <= 4 && std::ranges::all_of(value, is_digit)) return false;
    const std::size_t lead_end = run_begin(text_, place_.begin, is_blank);
    const std::string_view lead = slice({run_begin(text_, lead_end, is_letter), lead_end});
    if (equals_folded(name_, "token") && parser_words.contains(lead)) return false;
    // "failed to refresh token: context canceled" goes on in words.
    const bool goes_on =
        is_among(byte_at(text_, span.end), " :") && !starts_with_name(span.end + 1, "=");
    return !is_prose_like || looks_random(value) || !std::ranges::all_of(value, is_letter) ||
           !goes_on || span.end == text_.size();
  }

  Found login_password() {
    // Docker's "-u 1000:1000" names a group.
    if (is_digit(byte_at(text_, at_))) return {};
    at_ =
        run_end(text_, at_, [](char byte) { return is_secret_name_byte(byte) || byte == '@'; }) + 1;
    if (byte_at(text_, at_ - 1) != ':' || byte_at(text_, at_) == '/' || starts_no_secret()) {
      return {};
    }
    const Span password{at_, bare_end()};
    return is_harmless(slice(password)) ? Found() : password;
  }

  [[nodiscard]] Found after_scheme(std::size_t end) const {
    const std::size_t begin = run_end(text_, end, is_blank);
    end = run_end(text_, begin,
                  [](char byte) { return is_secret_name_byte(byte) || is_among(byte, "~+/"); });
    end = run_end(text_, end, [](char byte) { return byte == '='; });
    while (end > begin && text_[end - 1] == '.') --end;
    const std::string_view value = slice({begin, end});
    const bool fits =
        equals_folded(name_, "bearer")
            ? looks_random(value) || value.size() >= 20
            : looks_random(value) && value.size() % 4 == 0 && value.find_first_of("-._") == npos;
    return begin > place_.end && value.size() >= 8 && fits ? Found({begin, end}) : Found();
  }

  /// To the quote that closes the header, or to the end of the line.
  [[nodiscard]] Found to_header_end(std::size_t begin) const {
    begin = run_end(text_, begin, is_blank);
    if (text_.substr(begin).starts_with(redaction_mark)) return {};
    std::size_t end = begin;
    for (bool is_inside = false; end < text_.size(); ++end) {
      if (!is_among(text_[end], "\"'")) continue;
      const bool opens = !is_inside &&
                         byte_at(text_, end - (text_[end - 1] == '\\' ? 2 : 1)) == '=' &&
                         is_word(byte_at(text_, end + 1));
      if (!opens && !is_inside) break;
      is_inside = opens;
    }
    while (end > begin && text_[end - 1] == '\\') --end;
    return Span{begin, end};
  }

  std::string_view text_;
  std::string_view name_;
  Span place_;
  Kind kind_;
  char sign_ = ' ';
  std::size_t at_ = 0;
};

/// The cheap test that spares most words the look at their name.
bool may_name_secret(std::string_view text, Span word) {
  const char next = byte_at(text, word.end);
  if (next != ' ') return is_among(next, "=:\"'\\>]%\t\xef");
  const char first = folded(text[word.begin]);
  return first == '-' || first == 'b' || is_among(byte_at(text, word.end + 1), "=:' ");
}

}  // namespace

void find_named_secrets(std::string_view text, std::vector<Span>& secrets) {
  static constexpr std::array<std::string_view, 5> chinese_names{"密码", "口令", "密钥", "秘钥",
                                                                 "令牌"};
  for (std::size_t at = 0; at < text.size();) {
    Span name{at, run_end(text, at, is_secret_name_byte)};
    Kind kind = Kind::none;
    if (name.end > at) {
      if (may_name_secret(text, name)) kind = kind_of(text.substr(at, name.end - at));
      if (kind == Kind::key && is_key_in_words(text, name)) kind = Kind::token;
    } else if (is_beyond_ascii(text[at]) &&
               std::ranges::find(chinese_names, text.substr(at, 6)) != chinese_names.end()) {
      name.end = at + 6;
      kind = Kind::password;
    }
    at = std::max(name.end, at + 1);
    if (kind == Kind::none) continue;
    if (const Found secret = Assignment(text, name, kind).secret();
        secret && secret->end > secret->begin) {
      secrets.push_back(*secret);
      at = secret->end;
    }
  }
}

}  // namespace errkb::summary
