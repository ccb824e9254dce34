#include "summary/error_wording.hpp"

#include "model/ascii.hpp"
#include "summary/word_set.hpp"

namespace errkb::summary {
namespace {

using model::npos;

using model::Span;

constexpr std::size_t context_bytes = 160;

/// A word and what stands near it.
struct Context {
  std::string_view before;
  std::string_view word;
  std::string_view after;

  [[nodiscard]] char previous(std::size_t back = 1) const {
    return byte_at(before, before.size() - back);
  }
  [[nodiscard]] char next(std::size_t ahead = 1) const { return byte_at(after, ahead - 1); }
};

Context context_of(std::string_view line, Span word) {
  const std::size_t reach = std::min(word.begin, context_bytes);
  return {line.substr(word.begin - reach, reach), line.substr(word.begin, word.end - word.begin),
          line.substr(word.end, context_bytes)};
}

/// The word with which `text` ends, less the spaces after it. Leaves in `text` what precedes it.
std::string_view take_last_word(std::string_view& text) {
  const std::size_t end = run_begin(text, text.size(), is_blank);
  const std::size_t begin =
      run_begin(text, end, [](char byte) { return is_word(byte) || byte == '-'; });
  const std::string_view word = text.substr(begin, end - begin);
  text = text.substr(0, begin);
  return word;
}

std::string_view last_word(std::string_view text) { return take_last_word(text); }

std::string_view first_word(std::string_view text) {
  const std::size_t begin = run_end(text, 0, is_blank);
  return text.substr(begin, run_end(text, begin, is_word) - begin);
}

bool is_count(std::string_view word) {
  return !word.empty() && word != "0" && std::ranges::all_of(word, is_digit);
}

/// Part of a file's, flag's, package's or function's name, or a word quoted by itself.
bool is_in_name(const Context& at) {
  if (is_word(at.previous()) || is_word(at.next())) return true;
  if (is_among(at.previous(), "-/\\$@") || at.before.ends_with("::")) return true;
  if (at.previous() == '.' && is_word(at.previous(2))) return true;
  if (is_among(at.next(), ".-/\\@") && is_word(at.next(2))) return true;
  if (at.after.starts_with("::")) return true;
  if (at.next() == '(' && at.word.front() != 'E' && !is_digit(at.next(2)) && at.next(2) != 's') {
    return true;
  }
  if (at.before.ends_with("‘") && at.after.starts_with("’")) return true;
  const bool is_quoted = is_among(at.previous(), "'`\"") && at.next() == at.previous();
  const bool is_json = at.next(2) == ':' || at.previous(2) == ':' || at.previous(3) == ':';
  return is_quoted && (!is_json || at.next() == '`');
}

/// The value in "word: value", "word=value" or JSON, if the word has one.
std::size_t value_offset(std::string_view after) {
  const std::size_t sign = run_end(after, 0, [](char byte) { return is_among(byte, "\"' "); });
  if (after.substr(sign).starts_with("：")) return run_end(after, sign + 3, is_blank);
  return is_among(byte_at(after, sign), ":=") ? run_end(after, sign + 1, is_blank) : npos;
}

/// "0.25" or "3%", but not an address or a version.
bool is_measurement(std::string_view text) {
  const std::size_t whole = run_end(text, 0, is_digit);
  if (whole == 0) return false;
  if (byte_at(text, whole) != '.') return byte_at(text, whole) == '%';
  const std::size_t end = run_end(text, whole + 1, is_digit);
  return end > whole + 1 && (byte_at(text, end) != '.' || !is_digit(byte_at(text, end + 1)));
}

/// "failed=0", "error: none", "error 0.25".
bool has_harmless_value(std::string_view after) {
  static constexpr WordSet nothing("0 none null nil false ok success");
  const std::size_t offset = value_offset(after);
  if (offset == npos) return is_measurement(after.substr(run_end(after, 0, is_blank)));
  std::string_view value = after.substr(offset);
  if (starts_with_any(value, "\"\"", "''", "[]", "{}", "no error", "No error", "无")) {
    return !value.starts_with("无法") && !value.starts_with("无效");
  }
  if (is_among(byte_at(value, 0), "\"'<(")) value.remove_prefix(1);
  if (is_measurement(value)) return true;
  const std::string_view word = first_word(value);
  if (!nothing.contains(word)) return false;
  // "error: null pointer" and "error: none of the hosts answered" go on; "failed=0 took=5" does
  // not.
  const std::string_view rest = value.substr(run_end(value, 0, is_blank) + word.size());
  const std::string_view following = first_word(rest);
  return word == "0" || following.empty() ||
         value_offset(rest.substr(run_end(rest, 0, is_blank) + following.size())) != npos;
}

/// "no errors", "0 tests failed", "on failure".
bool is_denied(std::string_view before) {
  static constexpr WordSet denials(
      "no 0 zero without never not none on upon if should expected ignore ignoring ignored");
  const std::string_view last = take_last_word(before);
  if (last.empty()) return false;
  // A zero after a name is an index, as in "rank 0 failed".
  if (last == "0") {
    return last_word(before).empty() || before.ends_with("with ") || before.ends_with("and ") ||
           before.ends_with("Found ");
  }
  if (denials.contains(last)) return true;
  const std::string_view earlier = take_last_word(before);
  return (earlier == "0" && last_word(before).empty()) || equals_folded(earlier, "no") ||
         earlier == "without";
}

/// Plurals are mostly headings and names, unless something counts them.
bool is_counted(const Context& at) {
  static constexpr WordSet leads("with many multiple several following had has encountered");
  static constexpr WordSet verbs("occurred detected found encountered while during were");
  std::string_view before = at.before;
  const std::string_view last = take_last_word(before);
  const std::size_t offset = value_offset(at.after);
  if (offset != npos) return is_count(first_word(at.after.substr(offset))) || leads.contains(last);
  const std::string_view earlier = take_last_word(before);
  return is_count(last) || is_count(earlier) || is_count(last_word(before)) ||
         leads.contains(last) || leads.contains(earlier) || verbs.contains(first_word(at.after));
}

/// "error rate", "mean squared error".
bool is_topic(const Context& at) {
  static constexpr WordSet<256> qualifiers(
      "squared square absolute relative standard std mean average avg max rms top-1 top-5 train "
      "training val validation rounding reconstruction of and");
  static constexpr WordSet subjects(
      "rate rates ratio count counter handling handler handlers log logs logging reporting page "
      "pages bar bars budget threshold correction support detection detector recovery policy "
      "mode injection tracking level");
  return subjects.contains(first_word(at.after)) ||
         (qualifiers.contains(last_word(at.before)) && !is_upper(at.word.front()) &&
          (at.next() != ':' || is_digit(at.next(3))));
}

/// "KeyError: 'x'", "java.io.EOFException", "socket.gaierror: ...".
bool is_thrown_class(const Context& at) {
  const std::size_t simple = run_begin(at.before, at.before.size(), is_word);
  const std::size_t full =
      run_begin(at.before, simple, [](char byte) { return is_word(byte) || is_among(byte, ".$"); });
  const std::string_view name = at.before.substr(simple);
  const bool is_qualified = full + 1 < simple || at.before.substr(0, simple).ends_with("::");
  const bool has_message = at.after.starts_with(": ");
  if (is_among(byte_at(at.before, full - 1), "/\\-")) return false;
  if (at.after.starts_with("s.")) {  // "db.errors.DuplicateTable: ..."
    const std::size_t end = run_end(at.after, 2, is_word);
    return is_upper(at.next(3)) && at.after.substr(end).starts_with(": ");
  }
  if (is_word(at.next())) return false;
  if (is_qualified && has_message) return !has_harmless_value(at.after);
  if (!is_upper(at.word.front()) || name.starts_with("Test")) return false;
  if (name.empty() ? !is_qualified : is_lower(name.front())) return false;
  if (has_message) return !is_measurement(at.after.substr(2));
  static constexpr WordSet verbs("raised threw thrown caught uncaught unhandled got with by to");
  const std::string_view lead = at.before.substr(0, full);
  if (verbs.contains(last_word(lead))) return !is_among(at.next(), ".$");
  // Node and .NET put a code before the colon.
  if (starts_with_any(at.after, " [", " (0x")) return true;
  const bool ends_line = model::trimmed(at.after, " :").empty();
  if (ends_line && is_qualified) return last_word(lead) != "import";
  return (ends_line || at.next() == '(') && (lead.empty() || lead.ends_with(": "));
}

Claim claim_of_noun(Context at) {
  if (is_thrown_class(at)) return Claim::exception;
  const bool is_plural = folded(at.next()) == 's';
  if (is_plural) at.after.remove_prefix(1);
  if (is_in_name(at) || is_denied(at.before) || has_harmless_value(at.after) || is_topic(at)) {
    return Claim::none;
  }
  return !is_plural || is_counted(at) ? Claim::failure : Claim::none;
}

bool states_failing(Context at) {
  static constexpr WordSet endings("ed s ure ures ing");
  const std::string_view ending = at.after.substr(0, run_end(at.after, 0, is_letter));
  if (!ending.empty() && !endings.contains(ending)) return false;
  at.after.remove_prefix(ending.size());
  if (is_in_name(at) || is_denied(at.before) || has_harmless_value(at.after)) return false;
  if (equals_folded(ending, "ures")) return is_counted(at);
  if (equals_folded(ending, "ure")) return !is_topic(at);
  const std::string_view following = first_word(at.after);
  if (ending.empty()) {
    static constexpr WordSet modals("may might will would could can to");
    return !modals.contains(last_word(at.before)) && following != "fast" && following != "over";
  }
  // In "retrying failed requests" the word only describes.
  const bool describes = following.size() > 4 && following.back() == 's' &&
                         !ends_with_any(following, "ss", "us") && is_lower(at.word.front()) &&
                         value_offset(at.after.substr(following.size() + 1)) == npos;
  return !describes || is_count(last_word(at.before));
}

bool is_label(const Context& at) {
  return !is_in_name(at) && !is_denied(at.before) && !has_harmless_value(at.after) &&
         (byte_at(at.after, run_end(at.after, 0, is_blank)) == ':' || at.next() == '!' ||
          is_upper(at.word.back()) || equals_folded(first_word(at.after), "signal") ||
          last_word(at.before) == "Kernel");
}

bool states_in_chinese(const Context& at) {
  const std::string_view before = model::trimmed(at.before, " ");
  if (ends_with_any(before, "没有", "无", "未", "未发现", "没有发现", "零", "忽略", "如果", "犯")) {
    return false;
  }
  std::string_view counted = before;
  if (ends_with_any(counted, "个", "次", "条", "项")) {
    counted.remove_suffix(3);
    if (last_word(counted) == "0") return false;
  }
  if (starts_with_any(at.after, "率", "数", "次数", "处理", "日志", "时间", "检测", "设置", "是")) {
    return at.word == "无法" || at.word == "未能";
  }
  return !has_harmless_value(at.after) && first_word(at.after) != "0";
}

bool is_source_code(std::string_view message) {
  static constexpr WordSet keywords(
      "at raise throw return except catch if elif def class import from assert with await");
  const std::string_view first = first_word(message);
  if (!first.empty() && is_lower(first.front()) && keywords.contains(first)) return true;
  if (is_among(message.back(), ";{")) return true;
  const std::size_t name_end =
      run_end(message, 0, [](char byte) { return is_word(byte) || byte == '.'; });
  return name_end > 0 && !is_upper(message.front()) &&
         (byte_at(message, name_end) == '(' || message.substr(name_end).starts_with(" = "));
}

}  // namespace

Claim claim_of(std::string_view line, Span word, Trigger trigger) {
  const Context at = context_of(line, word);
  bool is_failure = false;
  switch (trigger) {
    case Trigger::level: break;
    case Trigger::noun: return claim_of_noun(at);
    case Trigger::fail: is_failure = states_failing(at); break;
    case Trigger::label: is_failure = is_label(at); break;
    case Trigger::phrase:
      is_failure = !is_in_name(at) && !has_harmless_value(at.after) &&
                   (last_word(at.before) != "0" || !is_denied(at.before));
      break;
    case Trigger::chinese: is_failure = states_in_chinese(at); break;
  }
  return is_failure ? Claim::failure : Claim::none;
}

bool is_bystander(std::string_view message, bool is_indented) {
  message = model::trimmed(message);
  if (message.empty()) return true;
  if (starts_with_any(message, "File \"", "Traceback (most recent", "During handling of the above",
                      "The above exception was", "raise ", "throw new ", "... ", "^", "frame #",
                      "checking ", "=== RUN", "--- PASS", "--- SKIP", "XFAIL ", "SKIPPED ", "PASS",
                      "ok ", "✓", "✔", "= note", "= help", "| ", "// ")) {
    return true;
  }
  // CMake's probes fail as a matter of course.
  if (message.starts_with("-- ")) return message.find(" error") == npos;
  // A compiler's excerpt, "12 | code", and a debugger's frame, "#3 0x...".
  const std::size_t number_end = run_end(message, message[0] == '#' ? 1 : 0, is_digit);
  if (number_end > 0 && starts_with_any(message.substr(number_end), " | ", " 0x", "  0x")) {
    return true;
  }
  if (message.starts_with("at ") && message.find('(') != npos) return true;
  if (ends_with_any(message, "... ok", " PASSED")) return true;
  if (message.ends_with("%]") && message.find(" FAILED") == npos &&
      message.find(" ERROR") == npos) {
    return true;
  }
  return is_indented && is_source_code(message);
}

}  // namespace errkb::summary
