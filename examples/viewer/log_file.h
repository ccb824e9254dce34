/* The file as rows, read where it is looked at. A place in it is a byte offset, as in a hit, so
 * nothing has to be read before it can be shown. For the main thread only. */
#ifndef LOG_FILE_H
#define LOG_FILE_H

#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

/* A row ends at LF, at a lone CR, or after some thousand bytes without either. */
enum { ROW_STRIDE = 4096, ROW_CAPACITY = 3 * ROW_STRIDE };

typedef struct LogFile {
  const char* path;
  int descriptor;
  uint64_t size;
  struct stat status;
  char ending[256]; /* The last bytes. If they change, the file was rewritten. */
  char cache[8 * ROW_STRIDE];
  uint64_t cache_offset;
  size_t cache_length;
} LogFile;

typedef enum LogChange { LOG_SAME, LOG_GROWN, LOG_REPLACED } LogChange;

/* Returns NULL, or why it cannot be opened. */
const char* log_open(LogFile* log, const char* path);
void log_close(LogFile* log);
/* Takes up what has happened to the file. After LOG_REPLACED, earlier offsets mean nothing. */
LogChange log_refresh(LogFile* log);

uint64_t log_row_start(LogFile* log, uint64_t offset);
/* `size` after the last row. */
uint64_t log_next_row(LogFile* log, uint64_t row);
/* Gives the length of the row without its line end. */
size_t log_read_row(LogFile* log, uint64_t row, char into[ROW_CAPACITY]);
uint64_t log_count_line_feeds(LogFile* log, uint64_t begin, uint64_t end);

#endif
