#include "scan.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "words.h"

enum { BLOCK_BYTES = 64 * 1024, REST_NS = 100 * 1000 * 1000, SECOND_NS = 1000 * 1000 * 1000 };

struct Scan {
  pthread_t thread;
  const char* name;
  int file;

  /* The worker's own. */
  uint64_t line_feeds;
  uint64_t last_hit_line;
  uint64_t last_peeked_line;
  char block[BLOCK_BYTES];
  char failure[1024];

  /* Written only under the lock. No call into the library is made while it is held. */
  pthread_mutex_t lock;
  pthread_cond_t cancelled;
  int is_cancelled;
  ScanStatus status;
  errkb_matcher* matcher;
  Hit* hits;
  size_t hit_capacity;
  size_t tentative_count; /* The last so many hits may change when the file grows. */
  uint64_t* block_lines;  /* The line on which each block starts. */
  size_t block_count;
  size_t block_capacity;
};

/* ---- The worker thread ---- */

static void set_state(Scan* scan, ScanState state) {
  pthread_mutex_lock(&scan->lock);
  scan->status.state = state;
  scan->status.matcher = scan->matcher;
  if (state == SCAN_FAILED) scan->status.failure = scan->failure;
  pthread_mutex_unlock(&scan->lock);
}

/* The first failure is the one to show. */
static void fail(Scan* scan, const char* cause) {
  if (scan->status.state == SCAN_FAILED) return;
  (void)snprintf(scan->failure, sizeof scan->failure, "%s",
                 cause != NULL ? cause : say("out of memory", "内存不足"));
  set_state(scan, SCAN_FAILED);
}

/* Gives the array with room for one more item, or NULL. */
static void* with_room(void* items, size_t count, size_t* capacity, size_t item_size) {
  if (count < *capacity) return items;
  const size_t larger = (2 * *capacity) + 256;
  void* moved = realloc(items, larger * item_size);
  if (moved != NULL) *capacity = larger;
  return moved;
}

/* The hit is valid only during its callback, so what is needed of it is copied. */
static void keep_hit(Scan* scan, const errkb_hit* hit, int is_tentative) {
  const uint32_t length = hit->byte_length > 0 ? (uint32_t)hit->byte_length : 1;
  const Hit kept = {hit->byte_offset, length, hit->severity};
  pthread_mutex_lock(&scan->lock);
  Hit* hits = with_room(scan->hits, scan->status.hit_count, &scan->hit_capacity, sizeof *hits);
  if (hits != NULL) {
    scan->hits = hits;
    hits[scan->status.hit_count++] = kept;
    scan->tentative_count += (size_t)is_tentative;
  }
  pthread_mutex_unlock(&scan->lock);
  if (hits == NULL) fail(scan, NULL);
}

static int should_stop(Scan* scan) {
  pthread_mutex_lock(&scan->lock);
  const int stop = scan->is_cancelled || scan->status.state == SCAN_FAILED;
  pthread_mutex_unlock(&scan->lock);
  return stop;
}

static int on_hit(const errkb_hit* hit, void* user_data) {
  Scan* scan = user_data;
  if (hit->line != scan->last_hit_line) keep_hit(scan, hit, 0);
  scan->last_hit_line = hit->line;
  return should_stop(scan);
}

static int on_held_hit(const errkb_hit* hit, void* user_data) {
  Scan* scan = user_data;
  if (hit->line != scan->last_peeked_line) keep_hit(scan, hit, 1);
  scan->last_peeked_line = hit->line;
  return 0;
}

/* Gives the count of bytes that are now in `block`. A read never spans two blocks. */
static size_t read_next(Scan* scan) {
  const uint64_t offset = scan->status.bytes_read;
  const ssize_t count =
      pread(scan->file, scan->block, BLOCK_BYTES - (offset % BLOCK_BYTES), (off_t)offset);
  if (count < 0) fail(scan, strerror(errno));
  if (count <= 0) return 0;

  pthread_mutex_lock(&scan->lock);
  uint64_t* lines =
      with_room(scan->block_lines, scan->block_count, &scan->block_capacity, sizeof *lines);
  if (lines != NULL) {
    scan->block_lines = lines;
    if (offset % BLOCK_BYTES == 0) lines[scan->block_count++] = scan->line_feeds + 1;
    scan->status.hit_count -= scan->tentative_count;
    scan->tentative_count = 0;
    scan->status.state = SCAN_READING;
    scan->status.bytes_read += (uint64_t)count;
  }
  pthread_mutex_unlock(&scan->lock);
  if (lines == NULL) fail(scan, NULL);

  const char* end = scan->block + count;
  for (const char* at = scan->block; (at = memchr(at, '\n', (size_t)(end - at))) != NULL; ++at) {
    ++scan->line_feeds;
  }
  return (size_t)count;
}

/* An input that cannot be scanned, such as a compressed one, fails no call. */
static errkb_status check_for_problems(Scan* scan, errkb_scanner* scanner, errkb_error** error) {
  errkb_report* report = NULL;
  const errkb_status status = errkb_scanner_peek(scanner, &report, error);
  if (errkb_report_problem_count(report) > 0) fail(scan, errkb_report_problem(report, 0));
  errkb_report_free(report);
  return status;
}

static void rest(Scan* scan) {
  struct timespec until;
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_sec += (until.tv_nsec + REST_NS) / SECOND_NS;
  until.tv_nsec = (until.tv_nsec + REST_NS) % SECOND_NS;
  pthread_mutex_lock(&scan->lock);
  if (!scan->is_cancelled) pthread_cond_timedwait(&scan->cancelled, &scan->lock, &until);
  pthread_mutex_unlock(&scan->lock);
}

static errkb_status follow(Scan* scan, errkb_scanner* scanner, errkb_error** error) {
  errkb_status status = errkb_scanner_start_input(scanner, scan->name, error);
  set_state(scan, SCAN_READING);
  while (status == ERRKB_OK && !should_stop(scan)) {
    const size_t count = read_next(scan);
    if (count > 0) {
      status = errkb_scanner_feed(scanner, scan->block, count, error);
      const int is_first_block = scan->status.bytes_read <= BLOCK_BYTES;
      if (status == ERRKB_OK && is_first_block) status = check_for_problems(scan, scanner, error);
    } else if (scan->status.state == SCAN_READING) {
      /* Finishing would give the hits that are held back too, but it would end the input. */
      scan->last_peeked_line = scan->last_hit_line;
      status = errkb_scanner_peek_hits(scanner, on_held_hit, scan, error);
      if (!should_stop(scan)) set_state(scan, SCAN_CAUGHT_UP);
    } else {
      rest(scan);
    }
  }
  return status;
}

static void* work(void* user_data) {
  Scan* scan = user_data;
  errkb_scanner_options options = ERRKB_SCANNER_OPTIONS_INIT;
  options.mode = ERRKB_MODE_SCAN;
  options.language = language();
  options.on_hit = on_hit;
  options.user_data = scan;

  errkb_db* db = NULL;
  errkb_scanner* scanner = NULL;
  errkb_error* error = NULL;
  errkb_status status = errkb_db_open(NULL, NULL, &db, &error);
  if (status == ERRKB_OK) status = errkb_matcher_new(db, NULL, &scan->matcher, &error);
  errkb_db_close(db); /* The matcher keeps what it needs. */
  if (status == ERRKB_OK) status = errkb_scanner_new(scan->matcher, &options, &scanner, &error);
  if (status == ERRKB_OK) status = follow(scan, scanner, &error);
  if (status != ERRKB_OK && status != ERRKB_STOPPED) {
    fail(scan, error != NULL ? errkb_error_message(error, language()) : NULL);
  }
  errkb_error_free(error);
  errkb_scanner_free(scanner);
  return NULL;
}

/* ---- The main thread ---- */

static void release(Scan* scan) {
  errkb_matcher_free(scan->matcher);
  pthread_cond_destroy(&scan->cancelled);
  pthread_mutex_destroy(&scan->lock);
  if (scan->file >= 0) close(scan->file);
  free(scan->hits);
  free(scan->block_lines);
  free(scan);
}

Scan* scan_start(const char* name, int file) {
  Scan* scan = calloc(1, sizeof *scan);
  if (scan == NULL) return NULL;
  scan->name = name;
  scan->file = dup(file);
  pthread_mutex_init(&scan->lock, NULL);
  pthread_cond_init(&scan->cancelled, NULL);
  if (scan->file >= 0 && pthread_create(&scan->thread, NULL, work, scan) == 0) return scan;
  release(scan);
  return NULL;
}

void scan_stop(Scan* scan) {
  pthread_mutex_lock(&scan->lock);
  scan->is_cancelled = 1;
  pthread_cond_signal(&scan->cancelled);
  pthread_mutex_unlock(&scan->lock);
  pthread_join(scan->thread, NULL);
  release(scan);
}

ScanStatus scan_status(Scan* scan) {
  pthread_mutex_lock(&scan->lock);
  const ScanStatus status = scan->status;
  pthread_mutex_unlock(&scan->lock);
  return status;
}

size_t scan_find(Scan* scan, uint64_t offset) {
  pthread_mutex_lock(&scan->lock);
  size_t low = 0;
  for (size_t high = scan->status.hit_count; low < high;) {
    const size_t middle = low + ((high - low) / 2);
    if (scan->hits[middle].offset + scan->hits[middle].length > offset) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  pthread_mutex_unlock(&scan->lock);
  return low;
}

int scan_hit(Scan* scan, size_t index, Hit* hit) {
  pthread_mutex_lock(&scan->lock);
  const int exists = index < scan->status.hit_count;
  if (exists) *hit = scan->hits[index];
  pthread_mutex_unlock(&scan->lock);
  return exists;
}

uint64_t scan_line_near(Scan* scan, uint64_t* offset) {
  const uint64_t block = *offset / BLOCK_BYTES;
  pthread_mutex_lock(&scan->lock);
  const uint64_t line = block < scan->block_count ? scan->block_lines[block] : 0;
  pthread_mutex_unlock(&scan->lock);
  *offset = block * BLOCK_BYTES;
  return line;
}
