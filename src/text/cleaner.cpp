#include "text/cleaner.hpp"

#include <unicode/ucnv.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <span>

#include "model/error.hpp"
#include "text/byte_search.hpp"
#include "text/encoding.hpp"
#include "text/lane_search.hpp"

namespace errkb::text {
namespace {

using Characters = std::span<const Character>;

constexpr char32_t escape = 0x1b;
constexpr UChar32 substitute = 0x1a;
constexpr char32_t dropped = 0;

char32_t normalized(char32_t character) {
  switch (character) {
    case 0xfeff:  // A byte order mark, also where files were joined.
    case 0x200b:
    case 0x2060: return dropped;
    case 0xa0:
    case 0x2007:
    case 0x202f:
    case U'\r':
    case U'\n': return U' ';
    // These two fold to ASCII letters, which Hyperscan's byte-wise folding would not see.
    case 0x17f: return U's';
    case 0x212a: return U'K';
    default: return character;
  }
}

/// Negative for a byte that is not UTF-8.
UChar32 next_utf8(std::string_view raw, std::size_t& at) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(raw.data());
  UChar32 character = 0;
  U8_NEXT(bytes, at, raw.size(), character);
  return character;
}

/// The length of the terminal escape sequence (ECMA-48) at the start of `rest`.
std::size_t escape_length(Characters rest) {
  const auto is_within = [&](std::size_t at, char32_t first, char32_t last) {
    return at < rest.size() && rest[at].value >= first && rest[at].value <= last;
  };
  std::size_t at = 1;
  if (is_within(1, U'[', U'[')) {
    for (at = 2; is_within(at, 0x20, 0x3f);) ++at;
    return at + (is_within(at, 0x40, 0x7e) ? 1 : 0);
  }
  if (is_within(1, U']', U']')) {
    // A title or a link runs to a bell or the next escape. If it never ends, its text is kept.
    for (at = 2; at < rest.size(); ++at) {
      if (rest[at].value == U'\a') return at + 1;
      if (rest[at].value == escape) return at;
    }
    return 2;
  }
  while (is_within(at, U'!', U'/')) ++at;
  // An escape before a letter is more likely stray than a command.
  const bool before_word = at == 1 && is_within(1, U'A', U'z') && !is_within(1, U'\\', U'\\');
  return at + (is_within(at, 0x30, 0x7e) && !before_word ? 1 : 0);
}

/// The same for raw bytes that start with ESC and `[`.
std::size_t control_sequence_length(std::string_view rest) {
  std::size_t at = 2;
  while (at < rest.size() && rest[at] >= 0x20 && rest[at] <= 0x3f) ++at;
  return at + (at < rest.size() && rest[at] >= 0x40 && rest[at] <= 0x7e ? 1 : 0);
}

/// NULs between every two characters are UTF-16 that was appended to an 8-bit file.
bool is_widened_ascii(Characters characters) {
  std::size_t gaps = 0;
  std::size_t others = 0;
  for (std::size_t at = 0; at < characters.size(); ++at) {
    if (characters[at].value == 0) continue;
    ++others;
    gaps += at + 1 < characters.size() && characters[at + 1].value == 0 ? 1 : 0;
  }
  return gaps * 2 > others;
}

void strip(std::vector<Character>& characters) {
  const auto is_nul = [](const Character& character) { return character.value == 0; };
  if (std::ranges::any_of(characters, is_nul) && is_widened_ascii(characters)) {
    std::erase_if(characters, is_nul);
  }
  std::size_t kept = 0;
  for (std::size_t at = 0; at < characters.size(); ++at) {
    Character character = characters[at];
    if (character.value == escape) {
      at += escape_length(Characters(characters).subspan(at)) - 1;
      continue;
    }
    if (character.value == 0 && kept > 0 && characters[kept - 1].value != U' ' &&
        at + 1 < characters.size() && characters[at + 1].value > U' ') {
      character.value = U' ';
    }
    character.value = normalized(character.value);
    if (character.value != dropped) characters[kept++] = character;
  }
  characters.resize(kept);
}

bool is_utf8(std::string_view raw) {
  for (std::size_t at = 0; at < raw.size();) {
    if (next_utf8(raw, at) < 0) return false;
  }
  return true;
}

}  // namespace

bool Cleaner::is_clean(std::string_view raw) const {
  if (encoding_.unit_bytes > 1) return raw.empty();
  for (std::size_t at = 0; at < raw.size();) {
    if (raw[at] >= ' ' && raw[at] <= '~') at = find_special_byte(raw, at);
    if (at == raw.size()) break;
    const UChar32 decoded = next_utf8(raw, at);
    const auto character = static_cast<char32_t>(decoded);
    if (decoded <= 0 || character == escape || normalized(character) != character) return false;
    if (character > 0x7f && !may_be_utf8_) return false;
  }
  return true;
}

void Cleaner::decode_utf8(std::string_view raw) {
  for (std::size_t at = 0; at < raw.size();) {
    const auto begin = static_cast<std::uint32_t>(at);
    const UChar32 character = next_utf8(raw, at);
    characters_.push_back({character < 0 ? replacement_character : static_cast<char32_t>(character),
                           begin, static_cast<std::uint32_t>(at)});
  }
}

void Cleaner::decode_with_icu(std::string_view raw) {
  UErrorCode status = U_ZERO_ERROR;
  if (!converter_) {
    converter_ = {ucnv_open(encoding_.name.empty() ? "gb18030" : encoding_.name.c_str(), &status),
                  ucnv_close};
  }
  units_.resize((2 * raw.size()) + 2);
  unit_offsets_.resize(units_.size());
  char16_t* target = units_.data();
  const char* source = raw.data();
  ucnv_resetToUnicode(converter_.get());
  ucnv_toUnicode(converter_.get(), &target, units_.data() + units_.size(), &source,
                 raw.data() + raw.size(), unit_offsets_.data(), 1, &status);
  if (U_FAILURE(status) != 0) {
    throw model::Error(model::Fault::internal,
                       model::say("ICU could not decode a line: {}", "ICU 无法解码某一行：{}",
                                  u_errorName(status)));
  }
  const auto count = static_cast<std::size_t>(target - units_.data());
  for (std::size_t at = 0; at < count;) {
    const std::uint32_t earlier = characters_.empty() ? 0 : characters_.back().begin;
    const auto begin =
        std::max(earlier, static_cast<std::uint32_t>(std::max(unit_offsets_[at], 0)));
    UChar32 character = 0;
    U16_NEXT_OR_FFFD(units_, at, count, character);
    // Some converters substitute the control character SUB for a single bad byte.
    if (character == substitute && begin < raw.size() &&
        static_cast<unsigned char>(raw[begin]) >= 0x80) {
      character = replacement_character;
    }
    if (!characters_.empty()) characters_.back().end = begin;
    characters_.push_back(
        {static_cast<char32_t>(character), begin, static_cast<std::uint32_t>(raw.size())});
  }
}

const std::vector<Character>& Cleaner::clean(std::string_view raw) {
  characters_.clear();
  if (encoding_.name.empty() ? is_utf8(raw) || !looks_like_gb18030(raw)
                             : encoding_.name == "UTF-8") {
    decode_utf8(raw);
  } else if (!raw.empty()) {
    decode_with_icu(raw);
  }
  strip(characters_);
  return characters_;
}

void Cleaner::append_cleaned(std::string_view raw, std::string& text) {
  const std::vector<Character>& characters = clean(raw);
  std::size_t length = text.size();
  text.resize(length + (characters.size() * U8_MAX_LENGTH));
  char* bytes = text.data();
  for (const Character& character : characters) U8_APPEND_UNSAFE(bytes, length, character.value);
  text.resize(length);
}

bool Cleaner::append_uncoloured(TracedView raw, TracedText& text) const {
  const std::string_view bytes = raw.bytes;
  for (std::size_t at = 0; at < bytes.size();) {
    if (bytes.substr(at).starts_with("\x1b[")) {
      at += control_sequence_length(bytes.substr(at));
      continue;
    }
    const std::size_t unusual =
        lanes::find(bytes, at, [](lanes::Bytes each) { return each < ' '; });
    std::size_t end = unusual;
    if (end < bytes.size() && bytes[end] != '\x1b') {
      end = std::min(bytes.find('\x1b', end), bytes.size());
      if (!is_clean(bytes.substr(unusual, end - unusual))) return false;
    }
    if (end == at) return false;
    text.append(raw.slice(at, end));
    at = end;
  }
  return true;
}

void Cleaner::append_cleaned(TracedView raw, TracedText& text) {
  const std::size_t before = text.size();
  if (may_be_utf8_ && append_uncoloured(raw, text)) return;
  text.truncate(before);
  if (raw.origins == nullptr) {
    cleaned_.clear();
    append_cleaned(raw.bytes, cleaned_);
    text.append({cleaned_});
    return;
  }
  for (const Character& character : clean(raw.bytes)) {
    // ICU may make two characters of the same bytes, which leaves the first with none.
    const std::size_t begin = std::min<std::size_t>(character.begin, raw.bytes.size() - 1);
    text.append_character(raw.slice(begin, std::max<std::size_t>(character.end, begin + 1)),
                          character.value);
  }
}

}  // namespace errkb::text
