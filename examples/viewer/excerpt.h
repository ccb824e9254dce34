/* Explains a hit by scanning its place in the file again, at a cost that does not depend on the
 * file's size. */
#ifndef EXCERPT_H
#define EXCERPT_H

#include <errkb.h>

/* `*report` is for the best hit that starts at `offset`, and NULL if there is none. Any thread may
 * call this, as it has a scanner of its own. */
errkb_status excerpt_explain(const errkb_matcher* matcher, int file, uint64_t offset,
                             errkb_report** report, errkb_error** error);

#endif
