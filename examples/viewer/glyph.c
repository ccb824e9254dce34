#include "glyph.h"

#include <string.h>

enum { TAB_COLUMNS = 8, MOST_MARKS = 4, LONGEST_CODE = 64 };

/* The length of a code that sets a colour or clears the line, or 0. */
static size_t colour_code_at(const char* bytes, size_t length) {
  if (length < 3 || bytes[0] != '\x1b' || bytes[1] != '[') return 0;
  size_t end = 2;
  while (end < length && end < LONGEST_CODE && bytes[end] >= '0' && bytes[end] <= ';') ++end;
  return end < length && (bytes[end] == 'm' || bytes[end] == 'K') ? end + 1 : 0;
}

/* Gives the character's length, or 0 where the bytes are none. */
static size_t decode(const char* bytes, size_t length, wchar_t* character) {
  mbstate_t state;
  memset(&state, 0, sizeof state);
  const size_t count = mbrtowc(character, bytes, length, &state);
  return count <= 4 ? count : 0;
}

/* It has no width, and yet is no mark on a letter: it could hide, or reorder the line. */
static int is_invisible(wchar_t character) {
  return character == 0x061c || (character >= 0x200b && character <= 0x200f) ||
         (character >= 0x2028 && character <= 0x202e) ||
         (character >= 0x2060 && character <= 0x206f) || character == 0xfeff;
}

static Glyph spelled_out(const wchar_t* format, unsigned value, size_t bytes) {
  Glyph glyph = {{0}, bytes, 0, 1};
  glyph.columns = swprintf(glyph.text, sizeof glyph.text / sizeof *glyph.text, format, value);
  return glyph;
}

Glyph glyph_at(const char* bytes, size_t length, int column) {
  Glyph glyph = {{0}, colour_code_at(bytes, length), 0, 0};
  if (glyph.bytes > 0) return glyph;
  const unsigned char first = (unsigned char)bytes[0];
  if (first == '\t') {
    glyph.bytes = 1;
    glyph.columns = TAB_COLUMNS - (column % TAB_COLUMNS);
    wmemset(glyph.text, L' ', (size_t)glyph.columns);
    return glyph;
  }
  if (first < ' ' || first == 0x7f) return spelled_out(L"^%c", first ^ 0x40U, 1);
  glyph.bytes = decode(bytes, length, glyph.text);
  if (glyph.bytes == 0) return spelled_out(L"<%02X>", first, 1);
  glyph.columns = wcwidth(glyph.text[0]);
  if (glyph.columns <= 0) return spelled_out(L"<U+%04X>", (unsigned)glyph.text[0], glyph.bytes);

  for (int marks = 1; marks <= MOST_MARKS && glyph.bytes < length; ++marks) {
    wchar_t mark = 0;
    const size_t count = decode(bytes + glyph.bytes, length - glyph.bytes, &mark);
    if (count == 0 || wcwidth(mark) != 0 || is_invisible(mark)) break;
    glyph.text[marks] = mark;
    glyph.bytes += count;
  }
  return glyph;
}

int columns_of(const char* bytes, size_t length) {
  int columns = 0;
  for (size_t done = 0; done < length;) {
    const Glyph glyph = glyph_at(bytes + done, length - done, columns);
    columns += glyph.columns;
    done += glyph.bytes;
  }
  return columns;
}
