/* What is on view, and what the keys do to it. Nothing here draws. */
#ifndef VIEWER_H
#define VIEWER_H

#include "log_file.h"
#include "scan.h"

enum { GUTTER_COLUMNS = 10 };

typedef struct Viewer {
  LogFile log;
  Scan* scan;
  int screen_rows;
  int screen_columns;
  uint64_t top;     /* The first row on the screen. */
  int left;         /* Columns scrolled out of sight. */
  int is_following; /* The end stays in view. */

  int has_selection;
  int is_selection_stale; /* It is from before a reload. */
  Hit selection;
  errkb_report* advice; /* For the selection; NULL until it is explained. */
  int wants_panel;
  int panel_top; /* Rows of the panel scrolled out of sight. */

  int is_reload_due;
  char notice[256]; /* Until the next key. */
} Viewer;

/* Returns NULL, or why not. */
const char* viewer_open(Viewer* viewer, const char* path);
void viewer_close(Viewer* viewer);

int viewer_log_rows(const Viewer* viewer);
int viewer_panel_rows(const Viewer* viewer);

void viewer_scroll(Viewer* viewer, int rows);
void viewer_show_start(Viewer* viewer);
void viewer_show_end(Viewer* viewer);
/* To the next hit, or with `direction` -1 to the one before. */
void viewer_jump(Viewer* viewer, int direction);
/* With no hit selected, it goes to one. */
void viewer_toggle_panel(Viewer* viewer);
/* Takes up changes to the file, the records and the scan. */
void viewer_update(Viewer* viewer);

#endif
