#include "screen.h"

#include <inttypes.h>
#include <stdio.h>

#include "glyph.h"
#include "panel.h"
#include "words.h"

enum { ERROR_COLOUR = 1, WARNING_COLOUR, SPELLED_COLOUR };

int screen_open(void) {
  if (newterm(NULL, stdout, stdin) == NULL) return 0;
  cbreak();
  noecho();
  keypad(stdscr, TRUE);
  curs_set(0);
  if (start_color() == OK && use_default_colors() == OK) {
    init_pair(ERROR_COLOUR, COLOR_RED, -1);
    init_pair(WARNING_COLOUR, COLOR_YELLOW, -1);
    init_pair(SPELLED_COLOUR, COLOR_CYAN, -1);
  }
  return 1;
}

static int is_selected(const Viewer* viewer, Hit hit) {
  return viewer->has_selection && hit.offset == viewer->selection.offset;
}

static attr_t look_of(const Viewer* viewer, Hit hit) {
  const int colour = hit.severity == ERRKB_SEVERITY_ERROR ? ERROR_COLOUR : WARNING_COLOUR;
  return COLOR_PAIR(colour) | A_BOLD | (is_selected(viewer, hit) ? A_REVERSE : A_NORMAL);
}

static void draw_row(Viewer* viewer, int screen_row, uint64_t row) {
  char text[ROW_CAPACITY];
  const size_t length = log_read_row(&viewer->log, row, text);
  Hit hit = {0};
  if (scan_hit(viewer->scan, scan_find(viewer->scan, row), &hit) && hit.offset < row + length) {
    mvaddch(screen_row, GUTTER_COLUMNS - 2,
            (is_selected(viewer, hit) ? '>' : '*') | look_of(viewer, hit));
  }
  int column = 0;
  for (size_t done = 0; done < length;) {
    const Glyph glyph = glyph_at(text + done, length - done, column);
    const int place = GUTTER_COLUMNS + column - viewer->left;
    if (place + glyph.columns > COLS) break;
    if (column >= viewer->left) {
      const int is_hit = row + done >= hit.offset && row + done < hit.offset + hit.length;
      const attr_t plain = glyph.is_spelled_out ? COLOR_PAIR(SPELLED_COLOUR) : A_NORMAL;
      attrset(is_hit ? look_of(viewer, hit) : plain);
      mvaddwstr(screen_row, place, glyph.text);
    }
    column += glyph.columns;
    done += glyph.bytes;
  }
  attrset(A_NORMAL);
}

static void draw_log(Viewer* viewer) {
  LogFile* log = &viewer->log;
  uint64_t row = viewer->top;
  uint64_t counted = row;
  uint64_t line = scan_line_near(viewer->scan, &counted);
  for (int screen_row = 0; screen_row < viewer_log_rows(viewer) && row < log->size; ++screen_row) {
    if (line > 0) {
      const uint64_t line_feeds = log_count_line_feeds(log, counted, row);
      line += line_feeds;
      counted = row;
      attrset(A_DIM);
      if (screen_row == 0 || line_feeds > 0) mvprintw(screen_row, 0, "%8" PRIu64, line);
      attrset(A_NORMAL);
    }
    draw_row(viewer, screen_row, row);
    row = log_next_row(log, row);
  }
}

/* A row in reverse, and a pen for it. */
static Pen bar_at(int row) {
  const Pen pen = {row, row + 1, row, 0, 0};
  mvhline(row, 0, ' ' | A_REVERSE, COLS);
  return pen;
}

static void draw_panel(Viewer* viewer) {
  const errkb_match* match = errkb_report_match(viewer->advice, 0);
  const int first = viewer_log_rows(viewer) + 1;
  const int height = viewer_panel_rows(viewer) - 1;
  Pen measure = {-2, 0, 0, 0, 0}; /* Its rows are off the screen. */
  panel_write(&measure, match);
  const int hidden = measure.row + 1 > height ? measure.row + 1 - height : 0;
  if (viewer->panel_top > hidden) viewer->panel_top = hidden;
  Pen pen = {first, first + height, first - viewer->panel_top, 0, 0};
  panel_write(&pen, match);

  Pen title = bar_at(first - 1);
  pen_write(&title, A_REVERSE | A_BOLD, match->hit->id);
  if (hidden > 0) pen_write(&title, A_REVERSE, say("  [ ] scroll", "  [ ] 滚动"));
}

static void draw_status(Viewer* viewer) {
  const ScanStatus status = scan_status(viewer->scan);
  Pen pen = bar_at(LINES - 1);
  if (status.state == SCAN_FAILED) {
    pen_write(&pen, A_REVERSE | A_BOLD, say("Not scanned (r retries): ", "未扫描（r 重试）："));
    pen_write(&pen, A_REVERSE, status.failure);
    return;
  }
  char text[128];
  if (viewer->has_selection && !viewer->is_selection_stale) {
    (void)snprintf(text, sizeof text, say("hit %zu of %zu", "第 %zu 处命中，共 %zu 处"),
                   scan_find(viewer->scan, viewer->selection.offset) + 1, status.hit_count);
  } else {
    (void)snprintf(text, sizeof text, say("hits: %zu", "命中 %zu 处"), status.hit_count);
  }
  pen_write(&pen, A_REVERSE | A_BOLD, text);
  if (status.state != SCAN_CAUGHT_UP) {
    const uint64_t size = viewer->log.size;
    (void)snprintf(text, sizeof text, say(", scanning %d%%", "，已扫描 %d%%"),
                   status.bytes_read < size ? (int)(100 * status.bytes_read / size) : 100);
    pen_write(&pen, A_REVERSE, text);
  }
  pen_write(&pen, A_REVERSE, " | ");
  pen_write(&pen, A_REVERSE,
            viewer->notice[0] != '\0' ? viewer->notice
                                      : say("n/N hits  Enter fix  r reload  q quit",
                                            "n/N 跳转  Enter 修复  r 重新加载  q 退出"));
  pen_write(&pen, A_REVERSE, " | ");
  pen_write(&pen, A_REVERSE, viewer->log.path);
}

void screen_draw(Viewer* viewer) {
  erase();
  draw_log(viewer);
  if (viewer_panel_rows(viewer) > 0) draw_panel(viewer);
  draw_status(viewer);
  refresh();
}
