#include "text/encoding.hpp"

#include <unicode/ucnv.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>

#include "model/error.hpp"

namespace errkb::text {
namespace {

constexpr std::size_t sniff_bytes = 512;
constexpr std::size_t longest_bom = 4;

std::optional<Encoding> wide_encoding(const std::string& name) {
  if (!name.starts_with("UTF-16") && !name.starts_with("UTF-32")) return std::nullopt;
  const bool big_endian = name.find("BE") != std::string::npos;
  return Encoding{name.substr(0, 6) + (big_endian ? "BE" : "LE"),
                  name.starts_with("UTF-16") ? 2U : 4U, big_endian};
}

std::optional<Encoding> from_bom(std::string_view head) {
  UErrorCode status = U_ZERO_ERROR;
  const std::string start(head.substr(0, longest_bom));
  const char* name = ucnv_detectUnicodeSignature(
      start.c_str(), static_cast<std::int32_t>(start.size()), nullptr, &status);
  return name == nullptr ? std::nullopt : wide_encoding(name);
}

/// ASCII in UTF-16 has a zero in every unit, always on the same side.
std::optional<Encoding> from_zero_bytes(std::string_view head) {
  std::array<std::size_t, 2> zeros{};
  for (std::size_t at = 0; at + 1 < head.size(); at += 2) {
    if ((head[at] == '\0') != (head[at + 1] == '\0')) ++zeros.at(head[at] == '\0' ? 0 : 1);
  }
  const auto [few, many] = std::minmax(zeros[0], zeros[1]);
  if (many < 2 || many < 4 * few || many * 8 < head.size()) return std::nullopt;
  return wide_encoding(zeros[0] > zeros[1] ? "UTF-16BE" : "UTF-16LE");
}

/// Bytes in well-formed sequences, from the character `least` on. GB18030 seldom forms those of
/// three or four by chance.
std::size_t utf8_bytes(std::string_view line, UChar32 least = 0x800) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(line.data());
  std::size_t count = 0;
  for (std::size_t at = 0; at < line.size();) {
    UChar32 character = 0;
    U8_NEXT(bytes, at, line.size(), character);
    if (character >= least) count += U8_LENGTH(character);
  }
  return count;
}

/// A whole first line of 8-bit text settles the matter, so a live log is not held back.
bool starts_with_narrow_line(std::string_view head) {
  const std::size_t end = head.find('\n', longest_bom);
  if (end == std::string_view::npos) return false;
  const std::string_view line = head.substr(0, end);
  const auto ascii = static_cast<std::size_t>(
      std::ranges::count_if(line, [](unsigned char byte) { return byte > 0 && byte < 0x80; }));
  return line.find('\0') == std::string_view::npos &&
         (ascii + utf8_bytes(line, 2 * ascii > line.size() ? 0x80 : 0x800) == line.size() ||
          looks_like_gb18030(line));
}

/// Such text looks like ASCII, which is not decoded, or depends on the lines before it.
bool hides_its_state(const UConverter* converter, std::string_view name) {
  const UConverterType type = ucnv_getType(converter);
  return type == UCNV_UTF7 || type == UCNV_IMAP_MAILBOX || type == UCNV_HZ || type == UCNV_SCSU ||
         name.starts_with("ISO_2022,locale=ko");
}

}  // namespace

char32_t Encoding::unit_at(std::string_view bytes, std::size_t offset) const {
  char32_t unit = 0;
  for (std::size_t index = 0; index < unit_bytes; ++index) {
    const char byte = bytes[offset + (big_endian ? index : unit_bytes - 1 - index)];
    unit = (unit << 8U) | static_cast<unsigned char>(byte);
  }
  return unit;
}

std::string canonical_encoding(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(name.c_str(), &status));
  if (U_FAILURE(status) != 0) {
    throw model::Error(
        model::Fault::argument,
        model::say("unknown encoding \"{}\"; try utf-8, gb18030, utf-16 or latin1",
                   "未知的编码“{}”；可以试试 utf-8、gb18030、utf-16 或 latin1", name));
  }
  std::string canonical = ucnv_getName(converter.getAlias(), &status);
  if (hides_its_state(converter.getAlias(), canonical)) {
    throw model::Error(
        model::Fault::argument,
        model::say("the encoding \"{}\" cannot be read line by line; convert the log with iconv",
                   "编码“{}”无法逐行读取；请先用 iconv 转换日志", name));
  }
  const std::string_view probe = "A\r\n";
  std::array<char16_t, 8> decoded{};
  ucnv_toUChars(converter.getAlias(), decoded.data(), decoded.size() - 1, probe.data(),
                static_cast<std::int32_t>(probe.size()), &status);
  if (!wide_encoding(canonical) && std::u16string_view(decoded.data()) != u"A\r\n") {
    throw model::Error(
        model::Fault::argument,
        model::say("the encoding \"{}\" does not extend ASCII; convert the log with iconv",
                   "编码“{}”与 ASCII 不兼容；请先用 iconv 转换日志", name));
  }
  return canonical;
}

std::optional<Encoding> detect_encoding(const std::string& requested, std::string_view head,
                                        bool at_end) {
  std::optional<Encoding> wide = wide_encoding(requested);
  const bool order_unknown = requested == "UTF-16" || requested == "UTF-32";
  if (!requested.empty() && !order_unknown) return wide.value_or(Encoding{requested});

  head = head.substr(0, sniff_bytes);
  if (head.size() < longest_bom && !at_end) return std::nullopt;
  std::optional<Encoding> found = from_bom(head);
  if (!found && (wide || !starts_with_narrow_line(head))) {
    if (head.size() < sniff_bytes && !at_end) return std::nullopt;
    found = from_zero_bytes(head);
  }
  if (wide && (!found || found->unit_bytes != wide->unit_bytes)) return wide;
  return found.value_or(Encoding{});
}

std::string to_utf8(std::string_view bytes) {
  const Encoding encoding = detect_encoding({}, bytes, true).value_or(Encoding{});
  if (encoding.unit_bytes == 1) return std::string(bytes);
  // ICU counts in 32 bits, and two bytes may become three.
  constexpr std::size_t most_bytes = std::size_t{1} << 30U;
  if (bytes.size() > most_bytes) {
    throw model::Error(model::Fault::argument,
                       model::say("over 1 GiB of {}; save it as UTF-8",
                                  "{} 文本超过 1 GiB；请另存为 UTF-8", encoding.name));
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding.name.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  std::string text(bytes.size() / 2 * 3, '\0');
  const std::int32_t length = ucnv_toAlgorithmic(
      UCNV_UTF8, converter.getAlias(), text.data(), static_cast<std::int32_t>(text.size()),
      bytes.data(), static_cast<std::int32_t>(bytes.size()), &status);
  if (U_FAILURE(status) != 0) {
    throw model::Error(model::Fault::argument,
                       model::say("starts as {}, but is cut short or mixed with another encoding",
                                  "开头是 {}，但内容被截断或混有其他编码", encoding.name));
  }
  text.resize(static_cast<std::size_t>(length));
  return text;
}

bool looks_like_gb18030(std::string_view line) {
  const auto byte_at = [&](std::size_t at) {
    return at < line.size() ? static_cast<unsigned char>(line[at]) : 0;
  };
  std::size_t high_bytes = 0;
  std::size_t likely = 0;
  std::size_t unlikely = 0;
  for (std::size_t at = 0; at < line.size(); ++at) high_bytes += byte_at(at) >= 0x80 ? 1 : 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (byte_at(at) < 0x80) continue;
    const int second = byte_at(at + 1);
    if (byte_at(at) >= 0xa1 && byte_at(at) <= 0xf7 && second >= 0xa1 && second < 0xff) {
      ++likely;  // The GB2312 area, where everyday Chinese lies.
      at += 1;
    } else if (second >= '0' && second <= '9' && byte_at(at + 2) > 0x80 && byte_at(at + 3) >= '0' &&
               byte_at(at + 3) <= '9') {
      ++likely;
      at += 3;
    } else {
      ++unlikely;
      at += second >= 0x40 ? 1 : 0;
    }
  }
  return likely > unlikely && utf8_bytes(line) * 2 <= high_bytes;
}

bool is_foreign_to(const Encoding& encoding, std::string_view segment) {
  constexpr std::size_t least_bytes = 16;
  const auto is_printable = [](char byte) { return byte >= ' ' && byte <= '~'; };
  if (encoding.unit_bytes == 1) {
    std::size_t widened = 0;
    for (std::size_t at = segment.find('\0'); at != std::string_view::npos;
         at = segment.find('\0', at + 1)) {
      widened += at >= 3 && segment[at - 2] == '\0' && is_printable(segment[at - 1]) &&
                         is_printable(segment[at - 3])
                     ? 1
                     : 0;
    }
    return widened >= 2 &&
           std::ranges::any_of(segment, [](unsigned char byte) { return byte >= 0x80; });
  }
  // Chinese in UTF-16 has printable bytes too, but next to no spaces among them.
  std::size_t run = 0;
  std::size_t spaces = 0;
  for (const char byte : segment) {
    run = is_printable(byte) ? run + 1 : 0;
    spaces = run == 0 ? 0 : spaces + static_cast<std::size_t>(byte == ' ');
    if (run >= least_bytes && spaces >= 3) return true;
  }
  return false;
}

}  // namespace errkb::text
