/* Writes wrapped text into some rows of the screen. */
#ifndef PEN_H
#define PEN_H

#include <curses.h>

typedef struct Pen {
  int first_row; /* It writes only in [first_row, end_row). */
  int end_row;
  int row;
  int column;
  int indent; /* Of the rows that follow. */
} Pen;

void pen_write(Pen* pen, attr_t look, const char* text);
void pen_new_row(Pen* pen, int indent);

#endif
