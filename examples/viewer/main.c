/* errkb-view: a pager that finds the known errors in a log. See docs/embedding.md. */

#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "glyph.h"
#include "screen.h"
#include "words.h"

enum { TICK_MS = 100, FAILED = 2 };

static const char* usage(void) {
  return say(
      "Usage: errkb-view FILE\n"
      "  n N      the next and the previous hit    Enter  show or hide the fix\n"
      "  j k h l  scroll, as do the arrows         [ ]    scroll the fix\n"
      "  Space b  a page down and up               r      scan anew\n"
      "  g G      the start; follow the end        q      quit\n",
      "用法：errkb-view 文件\n"
      "  n N      下一处、上一处命中    Enter  显示或隐藏修复\n"
      "  j k h l  滚动，也可用方向键    [ ]    滚动修复\n"
      "  Space b  向下、向上翻页        r      重新扫描\n"
      "  g G      开头；跟随末尾        q      退出\n");
}

static int complain(const char* subject, const char* cause) {
  (void)fputs("errkb-view: ", stderr);
  for (const char* end = subject + strlen(subject); subject < end;) {
    const Glyph glyph = glyph_at(subject, (size_t)(end - subject), 0);
    (void)fprintf(stderr, "%ls", glyph.text);
    subject += glyph.bytes;
  }
  (void)fprintf(stderr, ": %s\n", cause);
  return FAILED;
}

static int at_least_zero(int value) { return value > 0 ? value : 0; }

static void press(Viewer* viewer, int key) {
  const int half_panel = viewer_panel_rows(viewer) / 2;
  viewer->notice[0] = '\0';
  switch (key) {
    case 'n': viewer_jump(viewer, 1); break;
    case 'N': viewer_jump(viewer, -1); break;
    case 'j':
    case KEY_DOWN: viewer_scroll(viewer, 1); break;
    case 'k':
    case KEY_UP: viewer_scroll(viewer, -1); break;
    case ' ':
    case KEY_NPAGE: viewer_scroll(viewer, viewer_log_rows(viewer)); break;
    case 'b':
    case KEY_PPAGE: viewer_scroll(viewer, -viewer_log_rows(viewer)); break;
    case 'h':
    case KEY_LEFT: viewer->left = at_least_zero(viewer->left - (COLS / 2)); break;
    case 'l':
    case KEY_RIGHT: viewer->left += COLS / 2; break;
    case 'g':
    case KEY_HOME: viewer_show_start(viewer); break;
    case 'G':
    case KEY_END: viewer_show_end(viewer); break;
    case '\n':
    case KEY_ENTER: viewer_toggle_panel(viewer); break;
    case '[': viewer->panel_top = at_least_zero(viewer->panel_top - half_panel); break;
    case ']': viewer->panel_top += half_panel; break;
    case 'r': viewer->is_reload_due = 1; break;
    default: break;
  }
}

int main(int argc, char** argv) {
  (void)setlocale(LC_CTYPE, "");
  /* The library's text is UTF-8, whatever the locale. */
  if (strcmp(nl_langinfo(CODESET), "UTF-8") != 0) (void)setlocale(LC_CTYPE, "C.UTF-8");
  if (argc != 2 || strcmp(argv[1], "--help") == 0) {
    (void)fputs(usage(), argc == 2 ? stdout : stderr);
    return argc == 2 ? 0 : FAILED;
  }
  static Viewer viewer;
  const char* failure = viewer_open(&viewer, argv[1]);
  if (failure != NULL) return complain(argv[1], failure);
  if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO) || !screen_open()) {
    viewer_close(&viewer);
    return complain(argv[1], say("it takes a terminal to view it", "需要在终端中查看"));
  }

  timeout(TICK_MS);
  /* A terminal that has hung up is none any more. */
  for (int key = ERR; key != 'q' && isatty(STDIN_FILENO); key = getch()) {
    viewer.screen_rows = LINES;
    viewer.screen_columns = COLS;
    if (key != ERR) press(&viewer, key);
    viewer_update(&viewer);
    screen_draw(&viewer);
  }
  endwin();

  /* errkb_matcher_new may be waiting for a locked store, and cannot be cancelled. */
  if (scan_status(viewer.scan).state == SCAN_LOADING) _exit(0);
  viewer_close(&viewer);
  return 0;
}
