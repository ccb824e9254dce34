#include "excerpt.h"

#include <unistd.h>

#include "words.h"

/* Advice goes by what came before the hit. Versions are mostly told at a log's start, and what the
 * program was doing just before the error. */
enum { CHUNK_BYTES = 16 * 1024, CONTEXT_BYTES = 16 * CHUNK_BYTES };

typedef struct Search {
  uint64_t byte_offset; /* In what is fed. */
  errkb_report** report;
  errkb_error** error;
  errkb_status status;
} Search;

static int on_hit(const errkb_hit* hit, void* user_data) {
  Search* search = user_data;
  if (hit->byte_offset != search->byte_offset) return 0;
  search->status = errkb_hit_explain(hit, search->report, search->error);
  return 1;
}

static errkb_status feed_range(errkb_scanner* scanner, int file, uint64_t begin, uint64_t end,
                               errkb_error** error) {
  char chunk[CHUNK_BYTES];
  errkb_status status = ERRKB_OK;
  while (status == ERRKB_OK && begin < end) {
    const size_t wanted = end - begin < sizeof chunk ? (size_t)(end - begin) : sizeof chunk;
    const ssize_t count = pread(file, chunk, wanted, (off_t)begin);
    if (count <= 0) break;
    status = errkb_scanner_feed(scanner, chunk, (size_t)count, error);
    begin += (uint64_t)count;
  }
  return status;
}

errkb_status excerpt_explain(const errkb_matcher* matcher, int file, uint64_t offset,
                             errkb_report** report, errkb_error** error) {
  /* Whole chunks are skipped, so that UTF-16 stays in step. */
  const uint64_t fed = 2 * (uint64_t)CONTEXT_BYTES;
  const uint64_t skipped = offset > fed ? (offset - fed) / CHUNK_BYTES * CHUNK_BYTES : 0;
  Search search = {offset - skipped, report, error, ERRKB_OK};
  *report = NULL;

  errkb_scanner_options options = ERRKB_SCANNER_OPTIONS_INIT;
  options.mode = ERRKB_MODE_SCAN;
  options.language = language();
  options.on_hit = on_hit;
  options.user_data = &search;

  errkb_scanner* scanner = NULL;
  errkb_status status = errkb_scanner_new(matcher, &options, &scanner, error);
  if (status == ERRKB_OK) status = feed_range(scanner, file, 0, CONTEXT_BYTES, error);
  if (status == ERRKB_OK) {
    status = feed_range(scanner, file, CONTEXT_BYTES + skipped, offset + CONTEXT_BYTES, error);
  }
  if (status == ERRKB_OK) status = errkb_scanner_peek_hits(scanner, on_hit, &search, error);
  errkb_scanner_free(scanner);
  return status == ERRKB_STOPPED ? search.status : status;
}
