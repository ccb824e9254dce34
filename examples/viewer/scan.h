/* Streams a file through errkb on a worker thread, and goes on with whatever is added to it.
 * The main thread may call these functions at any time; none waits for the worker's reading. */
#ifndef SCAN_H
#define SCAN_H

#include <errkb.h>

typedef struct Scan Scan;

/* All that is kept of a hit. A line has one, its best. */
typedef struct Hit {
  uint64_t offset;
  uint32_t length;
  errkb_severity severity;
} Hit;

typedef enum ScanState { SCAN_LOADING, SCAN_READING, SCAN_CAUGHT_UP, SCAN_FAILED } ScanState;

typedef struct ScanStatus {
  ScanState state;
  uint64_t bytes_read;
  size_t hit_count;
  /* These two are the scan's, and last until scan_stop. */
  const errkb_matcher* matcher; /* NULL until the records are loaded. */
  const char* failure;
} ScanStatus;

/* The scan has its own copy of the descriptor. Gives NULL if there is no thread or memory. */
Scan* scan_start(const char* name, int file);
/* Cancels the scan, waits for its thread, and frees it. Loading cannot be cancelled. */
void scan_stop(Scan* scan);

ScanStatus scan_status(Scan* scan);
/* The index of the first hit that ends after `offset`; the count of hits if there is none. */
size_t scan_find(Scan* scan, uint64_t offset);
/* Returns 0 for an index past the last. */
int scan_hit(Scan* scan, size_t index, Hit* hit);
/* Moves `*offset` back a little, to a place whose line number is known, and gives that number.
 * Gives 0 where the scan has not come so far. */
uint64_t scan_line_near(Scan* scan, uint64_t* offset);

#endif
