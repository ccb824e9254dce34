#include "log_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "words.h"

/* Not mmap, which would crash the viewer when a log is truncated. Gives LF for what is gone. */
static char byte_at(LogFile* log, uint64_t offset) {
  if (offset - log->cache_offset >= log->cache_length) {
    const uint64_t half = sizeof log->cache / 2;
    log->cache_offset = offset > half ? offset - half : 0;
    const ssize_t count =
        pread(log->descriptor, log->cache, sizeof log->cache, (off_t)log->cache_offset);
    log->cache_length = count > 0 ? (size_t)count : 0;
    if (offset - log->cache_offset >= log->cache_length) return '\n';
  }
  return log->cache[offset - log->cache_offset];
}

static void read_ending(const LogFile* log, char* into) {
  const size_t length = log->size < sizeof log->ending ? (size_t)log->size : sizeof log->ending;
  memset(into, 0, sizeof log->ending);
  if (pread(log->descriptor, into, length, (off_t)(log->size - length)) < 0) into[0] = '\0';
}

static void adopt(LogFile* log, const struct stat* status) {
  log->status = *status;
  log->size = (uint64_t)status->st_size;
  log->cache_length = 0;
  read_ending(log, log->ending);
}

const char* log_open(LogFile* log, const char* path) {
  struct stat status;
  const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return strerror(errno);
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(descriptor);
    return say("not a regular file", "不是普通文件");
  }
  log->path = path;
  log->descriptor = descriptor;
  log->cache_offset = 0;
  adopt(log, &status);
  return NULL;
}

void log_close(LogFile* log) { close(log->descriptor); }

LogChange log_refresh(LogFile* log) {
  struct stat status;
  if (stat(log->path, &status) != 0) return LOG_SAME; /* Rotated, and not yet made anew. */
  if (status.st_ino != log->status.st_ino || status.st_dev != log->status.st_dev) {
    const int old = log->descriptor;
    if (log_open(log, log->path) != NULL) return LOG_SAME;
    close(old);
    return LOG_REPLACED;
  }
  const uint64_t size = (uint64_t)status.st_size;
  if (size == log->size && status.st_mtim.tv_sec == log->status.st_mtim.tv_sec &&
      status.st_mtim.tv_nsec == log->status.st_mtim.tv_nsec) {
    return LOG_SAME;
  }
  char ending[sizeof log->ending];
  read_ending(log, ending);
  const int has_grown = size >= log->size && memcmp(ending, log->ending, sizeof ending) == 0;
  adopt(log, &status);
  return has_grown ? LOG_GROWN : LOG_REPLACED;
}

static int is_continuation(char byte) { return ((unsigned char)byte & 0xc0U) == 0x80; }

/* An endless line is cut at the first character of each stride, so that rows are the same from
 * whichever side they are reached. */
static int is_cut(LogFile* log, uint64_t offset) {
  const uint64_t late = offset % ROW_STRIDE;
  if (offset < ROW_STRIDE || late > 3) return 0;
  if (late < 3 && is_continuation(byte_at(log, offset))) return 0;
  for (uint64_t back = 1; back <= late; ++back) {
    if (!is_continuation(byte_at(log, offset - back))) return 0;
  }
  for (uint64_t back = 0; back <= ROW_STRIDE; ++back) {
    const char byte = byte_at(log, offset - back);
    if (byte == '\n' || byte == '\r') return 0;
  }
  return 1;
}

static int starts_row(LogFile* log, uint64_t offset) {
  if (offset == 0) return 1;
  const char before = byte_at(log, offset - 1);
  return before == '\n' || (before == '\r' && byte_at(log, offset) != '\n') || is_cut(log, offset);
}

uint64_t log_row_start(LogFile* log, uint64_t offset) {
  if (offset >= log->size) offset = log->size > 0 ? log->size - 1 : 0;
  while (!starts_row(log, offset)) --offset;
  return offset;
}

uint64_t log_next_row(LogFile* log, uint64_t row) {
  uint64_t offset = row + 1;
  while (offset < log->size && !starts_row(log, offset)) ++offset;
  return offset < log->size ? offset : log->size;
}

size_t log_read_row(LogFile* log, uint64_t row, char into[ROW_CAPACITY]) {
  const uint64_t end = log_next_row(log, row);
  size_t length = 0;
  for (; row + length < end && length < ROW_CAPACITY; ++length) {
    into[length] = byte_at(log, row + length);
    if (into[length] == '\n' || into[length] == '\r') break;
  }
  return length;
}

uint64_t log_count_line_feeds(LogFile* log, uint64_t begin, uint64_t end) {
  uint64_t count = 0;
  for (uint64_t offset = begin; offset < end; ++offset) count += byte_at(log, offset) == '\n';
  return count;
}
