/* Shows a match: its cause, its fixes and its dead ends. */
#ifndef PANEL_H
#define PANEL_H

#include <errkb.h>

#include "pen.h"

void panel_write(Pen* pen, const errkb_match* match);

#endif
