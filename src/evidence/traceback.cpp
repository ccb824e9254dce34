#include "evidence/traceback.hpp"

#include <algorithm>

#include "model/ascii.hpp"

namespace errkb::evidence {
namespace {

using model::npos;

bool has_source_margin(std::string_view text) {
  const std::size_t digits = text.find_first_not_of(' ');
  const std::size_t after = text.find_first_not_of("0123456789", digits);
  return digits > 0 && after != npos && after > digits && text.substr(after).starts_with(" | ");
}

bool is_raising_statement(std::string_view text) {
  if (text.find('(') == npos) return false;
  for (const std::string_view keyword : {"raise ", "throw new "}) {
    const std::size_t at = text.find(keyword);
    if (at == npos || (at > 0 && text[at - 1] != ' ' && text[at - 1] != '\t')) continue;
    const std::string_view rest = text.substr(at + keyword.size());
    const auto* const after_name =
        std::ranges::find_if(rest, [](char byte) { return !model::is_word(byte) && byte != '.'; });
    if (after_name != rest.end() && *after_name == '(') return true;
  }
  return false;
}

}  // namespace

bool quotes_source(std::string_view text) {
  return has_source_margin(text) || is_raising_statement(text);
}

TracebackLine TracebackReader::read(std::string_view text, std::uint64_t line) {
  using Kind = TracebackLine::Kind;
  const bool was_handled =
      text.ends_with("During handling of the above exception, another exception occurred:");
  if (was_handled ||
      text.ends_with("The above exception was the direct cause of the following exception:")) {
    if (state_ == State::outside) chain_ = {Kind::exception, last_line_};
    chain_.handled += was_handled ? 1 : 0;
    state_ = State::linked;
    return {};
  }
  if (const std::size_t column = text.find("File \"");
      column != npos && text.find("\", line ", column) != npos) {
    if (state_ == State::outside || state_ == State::after_exception) {
      chain_ = {Kind::exception, line};
    }
    frame_column_ = column;
    state_ = State::in_frames;
    return {Kind::frame};
  }
  if (!model::trimmed(text).empty()) last_line_ = line;
  if (state_ != State::in_frames) return {has_source_margin(text) ? Kind::source : Kind::other};
  // A statement starts two columns right of its frame, the exception two columns left.
  const std::size_t margin = frame_column_ - std::min<std::size_t>(frame_column_, 2);
  const std::size_t start = text.find_first_not_of(' ', margin);
  if (start == npos) return {};
  if (start > frame_column_ + 1 && frame_column_ >= 2) return {Kind::source};
  if (start > margin) return {};
  state_ = State::after_exception;
  return chain_;
}

}  // namespace errkb::evidence
