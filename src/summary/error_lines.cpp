#include "summary/error_lines.hpp"

#include <algorithm>
#include <array>
#include <new>

#include "summary/bytes.hpp"
#include "summary/error_wording.hpp"
#include "summary/log_header.hpp"

namespace errkb::summary {
namespace {

struct TriggerWord {
  std::string_view text;
  Trigger trigger;
};

using enum Trigger;

// Found in any case. Every line with an error level holds one of them too.
constexpr auto trigger_words = std::to_array<TriggerWord>({
    {"error", noun},
    {"exception", noun},
    {"fail", fail},
    {"fatal", label},
    {"panic", label},
    {"err", label},
    {"cannot", phrase},
    {"can not", phrase},
    {"can't", phrase},
    {"could not", phrase},
    {"couldn't", phrase},
    {"unable to", phrase},
    {"denied", phrase},
    {"refused", phrase},
    {"timed out", phrase},
    {"segfault", phrase},
    {"segmentation fault", phrase},
    {"core dumped", phrase},
    {"out of memory", phrase},
    {"no such", phrase},
    {"not found", phrase},
    {"not permitted", phrase},
    {"no space left", phrase},
    {"unreachable", phrase},
    {"reset by peer", phrase},
    {"broken pipe", phrase},
    {"panicked", phrase},
    {"crashed", phrase},
    {"aborted", phrase},
    {"terminate called", phrase},
    {"undefined reference", phrase},
    {"deadline exceeded", phrase},
    {"错误", chinese},
    {"失败", chinese},
    {"异常", chinese},
    {"无法", chinese},
    {"未能", chinese},
    {"出错", chinese},
    {"超时", chinese},
    {"拒绝", chinese},
    {"崩溃", chinese},
    {"crit", level},
    {"severe", level},
    {"emerg", level},
    {"alert", level},
    {"ftl", level},
    {"level\":5", level},
    {"level\":6", level},
    {"level\": 5", level},
    {"level\": 6", level},
    {R"("s":"e)", level},
    {R"("s":"f)", level},
    {" e ", level},
    {" f ", level},
    {" e/", level},
    {" f/", level},
});

const match::ExpressionSet& trigger_database() {
  static const match::ExpressionSet database = [] {
    std::vector<std::string> expressions;
    expressions.reserve(trigger_words.size());
    for (const TriggerWord& word : trigger_words) {
      expressions.push_back(match::literal_expression(word.text));
    }
    return std::get<match::ExpressionSet>(
        match::ExpressionSet::compile(expressions, match::host_cpu()));
  }();
  return database;
}

/// Whether the line starts with a level's letter, as in glog's "E0306", PyTorch's "[rank3]:[E306"
/// and Android's "E/Tag". These are too short and too like hex digits to search a block for.
bool may_start_with_letter(std::string_view line) {
  constexpr std::size_t label_bytes = 16;
  const auto is_letter_at = [&](std::size_t at) {
    const char next = byte_at(line, at + 1);
    return is_among(byte_at(line, at), "EF") && (next == '/' || (next >= '0' && next <= '9'));
  };
  if (is_letter_at(0)) return true;
  if (byte_at(line, 0) != '[' && byte_at(line, 1) != ':' && byte_at(line, 2) != ':') return false;
  for (std::size_t at = 1; at < label_bytes; ++at) {
    if (is_letter_at(at)) return true;
  }
  return false;
}

}  // namespace

ErrorLineFinder::ErrorLineFinder() { trigger_database().prepare(scratch_); }

void ErrorLineFinder::mark_words(std::string_view text) {
  marks_.clear();
  const auto keep = [](unsigned number, unsigned long long /*unused*/, unsigned long long end,
                       unsigned /*flags*/, void* marks) {
    try {
      static_cast<std::vector<Mark>*>(marks)->push_back({number, end});
      return 0;
    } catch (const std::bad_alloc&) {
      return 1;
    }
  };
  if (!trigger_database().scan(text, scratch_, keep, &marks_)) throw std::bad_alloc();
}

bool ErrorLineFinder::is_error_like(std::string_view line, std::size_t offset,
                                    std::span<const Mark> marks) {
  const LogHeader header = read_header(line);
  const Claim needed = header.level == Level::routine ? Claim::exception : Claim::failure;
  const auto suffices = [&](const Mark& mark) {
    const TriggerWord& word = trigger_words.at(mark.word);
    const std::size_t end = mark.end - offset;
    if (end < word.text.size() || (needed == Claim::exception && word.trigger != noun)) {
      return false;
    }
    return claim_of(line, {end - word.text.size(), end}, word.trigger) >= needed;
  };
  if (header.level != Level::error && std::ranges::none_of(marks, suffices)) return false;
  const std::size_t message = run_end(line, header.message, is_blank);
  const bool is_indented = line.substr(0, message).ends_with("   ") ||
                           (message > 0 && run_end(line, 0, is_blank) == message);
  return !is_bystander(line.substr(message), is_indented);
}

void ErrorLineFinder::find(std::string_view text, std::vector<model::Span>& segments) {
  mark_words(text);
  auto mark = marks_.begin();
  std::size_t feed = text.find('\n');
  std::size_t carriage_return = text.find('\r');
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    if (feed < begin) feed = text.find('\n', begin);
    if (carriage_return < begin) carriage_return = text.find('\r', begin);
    end = std::min({feed, carriage_return, text.size()});
    const std::string_view line = text.substr(begin, end - begin);
    const auto first_mark = mark;
    while (mark != marks_.end() && mark->end <= end) ++mark;
    if (first_mark == mark && !may_start_with_letter(line)) continue;
    if (is_error_like(line, begin, {first_mark, mark})) segments.push_back({begin, end});
  }
}

}  // namespace errkb::summary
