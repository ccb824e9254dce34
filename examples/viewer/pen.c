#include "pen.h"

#include <string.h>

#include "glyph.h"

void pen_new_row(Pen* pen, int indent) {
  ++pen->row;
  pen->column = pen->indent = indent;
}

/* Up to the next space or wide character, as Chinese may break anywhere. */
static int word_columns(const char* text, const char* end) {
  int columns = 0;
  while (text < end && *text != ' ' && *text != '\n' && columns <= COLS) {
    const Glyph glyph = glyph_at(text, (size_t)(end - text), 0);
    if (glyph.columns == 2 && !glyph.is_spelled_out) break;
    columns += glyph.columns;
    text += glyph.bytes;
  }
  return columns;
}

void pen_write(Pen* pen, attr_t look, const char* text) {
  const char* end = text + strlen(text);
  const int may_wrap = pen->end_row - pen->first_row > 1;
  attrset(look);
  for (int starts_word = 1; text < end;) {
    const Glyph glyph = glyph_at(text, (size_t)(end - text), pen->column);
    const int word = starts_word && may_wrap ? word_columns(text, end) : 0;
    const int needed = word > glyph.columns && word <= COLS - pen->indent ? word : glyph.columns;
    const int breaks = *text == '\n' || pen->column + needed > COLS;
    if (breaks) pen_new_row(pen, pen->indent);
    starts_word = *text == ' ' || *text == '\n' || glyph.columns == 2;
    if (!breaks || (*text != '\n' && *text != ' ')) {
      if (pen->row >= pen->first_row && pen->row < pen->end_row) {
        mvaddwstr(pen->row, pen->column, glyph.text);
      }
      pen->column += glyph.columns;
    }
    text += glyph.bytes;
  }
  attrset(A_NORMAL);
}
