#include "panel.h"

#include <inttypes.h>
#include <stdio.h>

#include "words.h"

static void write_detail(Pen* pen, const char* label, const char* text) {
  if (*text == '\0') return;
  pen_new_row(pen, 5);
  pen_write(pen, A_DIM, label);
  pen_write(pen, A_NORMAL, text);
}

static void write_fix(Pen* pen, size_t index, const errkb_fix* fix, int is_workaround) {
  char text[128];
  (void)snprintf(text, sizeof text, "%zu. ", index + 1);
  pen_new_row(pen, 2);
  pen->indent = 5;
  pen_write(pen, A_NORMAL, text);
  pen_write(pen, A_BOLD, fix->action);

  const char* verb = is_workaround ? say("works", "成功率") : say("fails", "无效率");
  if (fix->reports == 0) {
    (void)snprintf(text, sizeof text, say(" (%s: est. %.0f%%)", "（估计%s %.0f%%）"), verb,
                   100 * fix->rate);
  } else {
    (void)snprintf(text, sizeof text,
                   say(" (%s: %.0f%%, reports: %" PRIu64 ")", "（%s %.0f%%，%" PRIu64 " 次反馈）"),
                   verb, 100 * fix->rate, fix->reports);
  }
  pen_write(pen, A_DIM, text);
  if (!fix->applies) {
    write_detail(pen, say("Only if: ", "适用条件："), fix->condition);
    write_detail(pen, say("To tell: ", "判断方法："), fix->how_to_tell);
  }
  write_detail(pen, "", fix->detail);
  write_detail(pen, say("Risk: ", "风险："), fix->risk);
}

static void write_heading(Pen* pen, const char* heading) {
  pen_new_row(pen, 0);
  pen_write(pen, A_BOLD, heading);
}

void panel_write(Pen* pen, const errkb_match* match) {
  pen_write(pen, A_BOLD,
            match->general ? say("Why (general advice: the exact cause is not known)",
                                 "原因（通用建议，具体原因未知）")
                           : say("Why", "原因"));
  pen_new_row(pen, 2);
  pen_write(pen, A_NORMAL, *match->root_cause != '\0' ? match->root_cause : match->signature);
  if (match->outside_versions) {
    pen_new_row(pen, 2);
    pen_write(pen, A_NORMAL,
              say("This record is for other versions than those in the log.",
                  "这条记录适用的版本与日志中的不同。"));
  }
  if (match->workaround_count > 0) write_heading(pen, say("Try", "建议尝试"));
  for (size_t index = 0; index < match->workaround_count; ++index) {
    write_fix(pen, index, errkb_match_workaround(match, index), 1);
  }
  if (match->dead_end_count > 0) write_heading(pen, say("Avoid", "不要白费力气"));
  for (size_t index = 0; index < match->dead_end_count; ++index) {
    write_fix(pen, index, errkb_match_dead_end(match, index), 0);
  }
}
