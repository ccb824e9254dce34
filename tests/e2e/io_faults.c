/* Preloaded into errkb, to make a fault strike at an exact one of the calls that change files.
 *
 *   IO_TRACE=FILE   lists those calls, each with its file
 *   IO_FAULT_AT=N   the call, from 1
 *   IO_FAULT=NAME   kill; tear (kill after half of a write); stop; EIO (that call fails);
 *                   ENOSPC (no file grows from then on); ENOLCK or ENOSYS (all locks fail)
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static long calls_left(void) {
  static long count;
  const char* at = getenv("IO_FAULT_AT");
  return at == NULL ? 1 : atol(at) - ++count;
}

static int is_fault(const char* name) {
  const char* fault = getenv("IO_FAULT");
  return fault != NULL && strcmp(fault, name) == 0;
}

static void trace(const char* call, int descriptor, const char* path) {
  char link[32];
  char target[4096] = "";
  FILE* file = getenv("IO_TRACE") == NULL ? NULL : fopen(getenv("IO_TRACE"), "a");
  if (file == NULL) return;
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  if (path == NULL && readlink(link, target, sizeof target - 1) < 0) abort();
  fprintf(file, "%s %s\n", call, path == NULL ? target : path);
  fclose(file);
}

/* Whether the call is to fail. */
static int strikes(long left) {
  if (left != 0) return 0;
  if (is_fault("kill") || is_fault("tear")) raise(SIGKILL);
  if (is_fault("stop")) raise(SIGSTOP);
  errno = EIO;
  return is_fault("EIO");
}

static int fails(const char* call, int descriptor, const char* path) {
  trace(call, descriptor, path);
  return strikes(calls_left());
}

ssize_t pwrite64(int descriptor, const void* bytes, size_t count, off64_t offset) {
  struct stat status;
  const long left = calls_left();
  trace("write", descriptor, NULL);
  if (left == 0 && is_fault("tear")) syscall(SYS_pwrite64, descriptor, bytes, count / 2, offset);
  if (left <= 0 && is_fault("ENOSPC") && fstat(descriptor, &status) == 0 &&
      offset + (off64_t)count > status.st_size) {
    errno = ENOSPC;
    return -1;
  }
  return strikes(left) ? -1 : syscall(SYS_pwrite64, descriptor, bytes, count, offset);
}

/* Here alone, the fault comes after the call: the user has been told. */
ssize_t write(int descriptor, const void* bytes, size_t count) {
  const ssize_t written = syscall(SYS_write, descriptor, bytes, count);
  if (descriptor == STDOUT_FILENO) fails("answer", descriptor, "stdout");
  return written;
}

int fsync(int descriptor) {
  return fails("sync", descriptor, NULL) ? -1 : (int)syscall(SYS_fsync, descriptor);
}

int fdatasync(int descriptor) { return fsync(descriptor); }

int ftruncate64(int descriptor, off64_t size) {
  return fails("truncate", descriptor, NULL) ? -1 : (int)syscall(SYS_ftruncate, descriptor, size);
}

int unlink(const char* path) {
  return fails("unlink", -1, path) ? -1 : (int)syscall(SYS_unlinkat, AT_FDCWD, path, 0);
}

int fcntl64(int descriptor, int command, ...) {
  va_list arguments;
  va_start(arguments, command);
  void* argument = va_arg(arguments, void*);
  va_end(arguments);
  if (command == F_SETLK && (is_fault("ENOLCK") || is_fault("ENOSYS"))) {
    errno = is_fault("ENOLCK") ? ENOLCK : ENOSYS;
    return -1;
  }
  return (int)syscall(SYS_fcntl, descriptor, command, argument);
}
