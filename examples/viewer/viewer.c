#include "viewer.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "excerpt.h"
#include "glyph.h"
#include "words.h"

enum { FEWEST_ROWS_WITH_PANEL = 8 };

static void notify(Viewer* viewer, const char* notice) {
  (void)snprintf(viewer->notice, sizeof viewer->notice, "%s", notice);
}

const char* viewer_open(Viewer* viewer, const char* path) {
  memset(viewer, 0, sizeof *viewer);
  viewer->wants_panel = 1;
  const char* failure = log_open(&viewer->log, path);
  if (failure != NULL) return failure;
  viewer->scan = scan_start(path, viewer->log.descriptor);
  if (viewer->scan != NULL) return NULL;
  log_close(&viewer->log);
  return strerror(EAGAIN);
}

void viewer_close(Viewer* viewer) {
  scan_stop(viewer->scan);
  errkb_report_free(viewer->advice); /* A report outlives the matcher that it came from. */
  log_close(&viewer->log);
}

int viewer_panel_rows(const Viewer* viewer) {
  const int is_shown = viewer->wants_panel && viewer->advice != NULL &&
                       viewer->screen_rows >= FEWEST_ROWS_WITH_PANEL;
  return is_shown ? viewer->screen_rows * 3 / 5 : 0;
}

int viewer_log_rows(const Viewer* viewer) {
  return viewer->screen_rows - 1 - viewer_panel_rows(viewer);
}

static uint64_t rows_from(LogFile* log, uint64_t row, int count) {
  for (; count > 0 && row < log->size; --count) row = log_next_row(log, row);
  for (; count < 0 && row > 0; ++count) row = log_row_start(log, row - 1);
  return row;
}

static uint64_t last_top(Viewer* viewer) {
  return rows_from(&viewer->log, viewer->log.size, -viewer_log_rows(viewer));
}

void viewer_scroll(Viewer* viewer, int rows) {
  const uint64_t top = rows_from(&viewer->log, viewer->top, rows);
  const uint64_t last = last_top(viewer);
  viewer->top = top < last ? top : last;
  if (rows < 0) viewer->is_following = 0;
}

void viewer_show_start(Viewer* viewer) {
  viewer->top = 0;
  viewer->left = 0;
  viewer->is_following = 0;
}

void viewer_show_end(Viewer* viewer) {
  viewer->top = last_top(viewer);
  viewer->is_following = 1;
}

static void drop_advice(Viewer* viewer) {
  errkb_report_free(viewer->advice);
  viewer->advice = NULL;
}

/* A report for every hit would be far too much to keep, so one is made when it is wanted. The
 * matcher is the worker's: threads may share it. */
static void explain_selection(Viewer* viewer) {
  errkb_error* error = NULL;
  excerpt_explain(scan_status(viewer->scan).matcher, viewer->log.descriptor,
                  viewer->selection.offset, &viewer->advice, &error);
  if (viewer->advice == NULL) {
    notify(viewer, error != NULL ? errkb_error_message(error, language())
                                 : say("This hit cannot be explained", "无法解释这处命中"));
  }
  errkb_error_free(error);
}

static void bring_into_view(Viewer* viewer, Hit hit) {
  char text[ROW_CAPACITY];
  const uint64_t row = log_row_start(&viewer->log, hit.offset);
  const size_t length = log_read_row(&viewer->log, row, text);
  const size_t begin = hit.offset - row < length ? (size_t)(hit.offset - row) : length;
  const size_t end = begin + hit.length < length ? begin + hit.length : length;
  const int room = viewer->screen_columns - GUTTER_COLUMNS;
  const int left = columns_of(text, end) <= room ? 0 : columns_of(text, begin) - (room / 4);
  viewer->left = left > 0 ? left : 0;
  viewer->top = rows_from(&viewer->log, row, -viewer_log_rows(viewer) / 2);
  viewer->is_following = 0;
}

void viewer_jump(Viewer* viewer, int direction) {
  const uint64_t bottom = rows_from(&viewer->log, viewer->top, viewer_log_rows(viewer));
  const uint64_t selected = viewer->selection.offset;
  size_t index = 0;
  if (viewer->has_selection && selected >= viewer->top && selected < bottom) {
    index = scan_find(viewer->scan, direction > 0 ? selected + viewer->selection.length : selected);
  } else {
    index = scan_find(viewer->scan, direction > 0 ? viewer->top : bottom);
  }
  Hit hit;
  if ((direction < 0 && index == 0) ||
      !scan_hit(viewer->scan, direction > 0 ? index : index - 1, &hit)) {
    notify(viewer, scan_status(viewer->scan).state == SCAN_CAUGHT_UP
                       ? say("No more hits", "没有更多命中")
                       : say("No more hits so far", "暂时没有更多命中"));
    return;
  }
  viewer->selection = hit;
  viewer->has_selection = 1;
  viewer->is_selection_stale = 0;
  viewer->panel_top = 0;
  drop_advice(viewer);
  explain_selection(viewer);
  bring_into_view(viewer, hit);
}

void viewer_toggle_panel(Viewer* viewer) {
  viewer->wants_panel = !viewer->has_selection || !viewer->wants_panel;
  if (!viewer->has_selection) {
    viewer_jump(viewer, 1);
  } else if (viewer->wants_panel) {
    bring_into_view(viewer, viewer->selection);
  }
}

/* A matcher never changes, so new records take a new one, and a scan from the start. */
static void reload(Viewer* viewer) {
  viewer->is_reload_due = 0;
  Scan* fresh = scan_start(viewer->log.path, viewer->log.descriptor);
  if (fresh == NULL) {
    notify(viewer, strerror(EAGAIN));
    return;
  }
  scan_stop(viewer->scan);
  viewer->scan = fresh;
  viewer->is_selection_stale = viewer->has_selection;
}

/* Until the new scan has come as far, the old advice stays on the screen. */
static void renew_selection(Viewer* viewer) {
  const ScanState state = scan_status(viewer->scan).state;
  const Hit old = viewer->selection;
  Hit hit = {0};
  const int is_reached = scan_hit(viewer->scan, scan_find(viewer->scan, old.offset), &hit);
  if (!is_reached && (state == SCAN_LOADING || state == SCAN_READING)) return;
  viewer->is_selection_stale = 0;
  viewer->has_selection = is_reached && hit.offset < old.offset + old.length;
  viewer->selection = hit;
  drop_advice(viewer);
  if (viewer->has_selection) explain_selection(viewer);
}

void viewer_update(Viewer* viewer) {
  if (log_refresh(&viewer->log) == LOG_REPLACED) {
    viewer->is_reload_due = 1;
    viewer->has_selection = 0;
    viewer->top = 0;
    drop_advice(viewer);
  }
  if (viewer->is_following) viewer_show_end(viewer);

  const ScanStatus status = scan_status(viewer->scan);
  if (status.matcher != NULL && !errkb_matcher_is_current(status.matcher)) {
    viewer->is_reload_due = 1;
  }
  if (viewer->is_reload_due && status.state != SCAN_LOADING) reload(viewer);
  if (viewer->has_selection && viewer->is_selection_stale) renew_selection(viewer);
}
