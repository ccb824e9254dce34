/* Draws the log, the panel and the status line with curses. */
#ifndef SCREEN_H
#define SCREEN_H

#include "viewer.h"

/* Returns 0 where the terminal cannot be used. endwin() undoes it. */
int screen_open(void);
void screen_draw(Viewer* viewer);

#endif
