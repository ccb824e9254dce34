#include "intake/json_slips.hpp"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/ascii.hpp"

namespace errkb::intake {
namespace {

using model::say;

/// Negative for a byte that is not UTF-8.
UChar32 take_character(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t length = 0;
  UChar32 character = 0;
  U8_NEXT(bytes, length, text.size(), character);
  text.remove_prefix(length);
  return character;
}

bool is_all_utf8(std::string_view text) {
  while (!text.empty()) {
    if (take_character(text) < 0) return false;
  }
  return true;
}

model::Text wrong_quote(std::string_view mark) {
  return say("{} stands where JSON needs a plain double quote", "{} 应改为英文双引号", mark);
}

std::optional<model::Text> slip_in_character(std::string_view rest) {
  const std::string_view whole = rest;
  const UChar32 character = take_character(rest);
  const std::string_view mark = whole.substr(0, whole.size() - rest.size());
  if (character < 0 || character == '"') return std::nullopt;
  if (u_hasBinaryProperty(character, UCHAR_QUOTATION_MARK) != 0) return wrong_quote(mark);
  if (character < 0x80) return std::nullopt;
  if (character == 0xfeff) {
    return say("a byte order mark, as where two files were joined; give them one by one",
               "这里有 BOM，可能是两个文件被拼在了一起；请分别提供");
  }
  if (u_isUWhiteSpace(character) != 0 ||
      u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0) {
    return say("a no-break or invisible space ({}); replace it with a plain one",
               "不间断或不可见的空格（{}）；请改为普通空格", fmt::format("U+{:04X}", character));
  }
  if (u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH) == U_EA_FULLWIDTH) {
    return say("the full-width {}; replace it with the ASCII one", "全角的 {}；请改为半角", mark);
  }
  return std::nullopt;
}

}  // namespace

std::optional<model::Text> slip_at(std::string_view json, std::size_t at) {
  at = std::min(at, json.size());
  const std::string_view before = model::trimmed(json.substr(0, at));
  const std::string_view rest = json.substr(at);
  const std::size_t line_begin = json.substr(0, at).rfind('\n') + 1;
  const std::string_view line = json.substr(0, json.find('\n', at)).substr(line_begin);
  if (!is_all_utf8(line)) {
    return say("the text is not UTF-8, but perhaps GBK or Latin-1; save it as UTF-8",
               "文本不是 UTF-8，可能是 GBK 或 Latin-1；请另存为 UTF-8");
  }
  if (rest.starts_with("```") || rest.starts_with("~~~")) {
    return say("a Markdown code fence; remove this line", "Markdown 代码块标记；请删除这一行");
  }
  if (before.ends_with(',') && (rest.starts_with('}') || rest.starts_with(']'))) {
    return say("a trailing comma before this {}; remove the comma", "{} 之前有多余的逗号；请删除",
               rest.front());
  }
  if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#')) {
    return say("a comment, which JSON does not have", "JSON 不支持注释");
  }
  for (const std::string_view word : {"NaN", "Infinity", "True", "False", "None"}) {
    if (!rest.starts_with(word)) continue;
    return say("{} is no JSON value; write a number, true, false or null",
               "{} 不是 JSON 的值；请写数字、true、false 或 null", word);
  }
  if ((rest.starts_with('{') || rest.starts_with('[') || rest.starts_with(',')) &&
      nlohmann::json::accept(before)) {
    return say("more follows a complete value; put several in one array, or one on each line",
               "一个完整的值之后还有内容；多个值请放进一个数组，或每行一个且不加逗号");
  }
  if (rest.empty() || rest.starts_with('\n') || rest.starts_with('\r')) {
    // A string that the wrong quote has left open runs to the end of its line.
    const bool is_open = model::trimmed(line, " \t\r,}]").ends_with("”");
    return is_open ? std::optional(wrong_quote("”")) : std::nullopt;
  }
  return slip_in_character(rest);
}

}  // namespace errkb::intake
