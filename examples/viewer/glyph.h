/* Turns any bytes into what is safe to put on a terminal. Logs, records and file names all pass
 * through here: the library leaves control characters in its text. */
#ifndef GLYPH_H
#define GLYPH_H

#include <stddef.h>
#include <wchar.h>

typedef struct Glyph {
  wchar_t text[12]; /* A character with its combining marks, a tab's spaces, or such as "^[". */
  size_t bytes;     /* That it stands for. */
  int columns;      /* 0 for a colour code, which is left out. */
  int is_spelled_out;
} Glyph;

/* The first glyph of one or more bytes, which is to stand in `column`. */
Glyph glyph_at(const char* bytes, size_t length, int column);

int columns_of(const char* bytes, size_t length);

#endif
