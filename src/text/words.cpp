#include "text/words.hpp"

#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <memory>

#include "model/error.hpp"

namespace errkb::text {
namespace {

void require(UErrorCode status) {
  if (U_FAILURE(status) == 0) return;
  throw model::Error(model::Fault::internal,
                     model::say("ICU failed: {}", "ICU 出错：{}", u_errorName(status)));
}

icu::UnicodeString normalized(std::string_view text) {
  // ICU counts in 32 bits, and NFKC makes up to 18 characters of one.
  text = text.substr(0, std::size_t{64} << 20U);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* nfkc = icu::Normalizer2::getNFKCInstance(status);
  require(status);
  icu::UnicodeString result = nfkc->normalize(icu::UnicodeString::fromUTF8(text), status);
  require(status);
  return result.findAndReplace(u"’", u"'")
      .findAndReplace(u"an't", u"annot")
      .findAndReplace(u"n't", u" not");
}

std::string folded(const icu::UnicodeString& text, std::int32_t begin, std::int32_t end) {
  std::string utf8;
  icu::UnicodeString(text, begin, end - begin).foldCase().toUTF8String(utf8);
  return utf8;
}

bool is_ideograph(UChar32 character) {
  return u_hasBinaryProperty(character, UCHAR_IDEOGRAPHIC) != 0;
}

bool is_spelled(UChar32 character) {
  return (U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_N_MASK | U_GC_M_MASK)) != 0 &&
         !is_ideograph(character);
}

/// "JSONDecodeError" gives json, decode and error.
void add_name(const icu::UnicodeString& text, std::int32_t begin, std::int32_t end,
              std::vector<Token>& tokens) {
  Token& name = tokens.emplace_back(Token{folded(text, begin, end)});
  const auto is_lower = [&](std::int32_t at) { return at < end && u_islower(text[at]) != 0; };
  std::int32_t part = begin;
  for (std::int32_t at = begin + 1; at < end; ++at) {
    const bool starts_part = is_lower(at - 1) || (is_lower(at + 1) && is_lower(at + 2));
    if (u_isupper(text[at]) == 0 || !starts_part) continue;
    name.parts.push_back(folded(text, part, at));
    part = at;
  }
  if (part > begin) name.parts.push_back(folded(text, part, end));
}

std::vector<Token> split(const icu::UnicodeString& text, icu::BreakIterator* words) {
  std::vector<Token> tokens;
  for (std::int32_t at = 0; at < text.length();) {
    const std::int32_t begin = at;
    const UChar32 character = text.char32At(at);
    at = text.moveIndex32(at, 1);
    if (is_ideograph(character)) {
      tokens.push_back(
          {folded(text, begin, at), {}, true, words == nullptr || words->isBoundary(begin) != 0});
    } else if (is_spelled(character)) {
      while (at < text.length() && is_spelled(text.char32At(at))) at = text.moveIndex32(at, 1);
      add_name(text, begin, at, tokens);
    }
  }
  return tokens;
}

}  // namespace

std::vector<Token> tokens_of(std::string_view text) { return split(normalized(text), nullptr); }

std::vector<Token> tokens_in_words(std::string_view text) {
  const icu::UnicodeString normal = normalized(text);
  if (static_cast<std::size_t>(normal.length()) == text.size()) {
    return split(normal, nullptr);  // ASCII.
  }
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> words(
      icu::BreakIterator::createWordInstance(icu::Locale::getChinese(), status));
  require(status);
  words->setText(normal);
  return split(normal, words.get());
}

}  // namespace errkb::text
