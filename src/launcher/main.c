// The `errkb` that pip puts on the PATH. The real command lies in the Python package beside its
// libraries, and where that is differs from one installation to the next. This finds and starts
// it, without the cost of starting Python.
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "errkb.h"

enum { status_failed = 2 };

// Where installers put packages, seen from the folder above the scripts.
static const char* const package_folders[] = {
    "lib*/*/*-packages",  // Environments, --user and --prefix.
    "lib*/python",        // --home
    ".",                  // --target
};

static const char* say(const char* english, const char* chinese) {
  const char* const variables[] = {"LC_ALL", "LC_MESSAGES", "LANG"};
  for (size_t index = 0; index < sizeof variables / sizeof *variables; ++index) {
    const char* locale = getenv(variables[index]);
    if (locale != NULL && *locale != '\0') return strncmp(locale, "zh", 2) == 0 ? chinese : english;
  }
  return english;
}

static int fail(const char* path, const char* cause) {
  (void)fprintf(stderr, "errkb: %s: %s; %s python -m errkb\n", path, cause,
                say("install it again, or run", "请重新安装，或运行"));
  return status_failed;
}

static void drop_last_name(char* path) {
  char* slash = strrchr(path, '/');
  if (slash != NULL) *slash = '\0';
}

// Several Pythons may share a prefix, so only a package of this very version counts.
static bool find_command(const char* prefix, const char* folder, char command[PATH_MAX]) {
  char pattern[3 * PATH_MAX];
  size_t length = 0;
  for (; *prefix != '\0'; ++prefix) {
    if (strchr("*?[\\", *prefix) != NULL) pattern[length++] = '\\';
    pattern[length++] = *prefix;
  }
  (void)snprintf(pattern + length, sizeof pattern - length, "/%s/errkb-%s.dist-info", folder,
                 ERRKB_VERSION);
  glob_t found = {0};
  bool is_found = false;
  if (glob(pattern, 0, NULL, &found) == 0) {
    for (size_t index = 0; index < found.gl_pathc && !is_found; ++index) {
      drop_last_name(found.gl_pathv[index]);
      const int size = snprintf(command, PATH_MAX, "%s/errkb/bin/errkb", found.gl_pathv[index]);
      if (size < PATH_MAX && access(command, F_OK) == 0) is_found = true;
    }
  }
  globfree(&found);
  return is_found;
}

int main(int argc, char** argv) {
  (void)argc;
  char prefix[PATH_MAX];
  if (realpath("/proc/self/exe", prefix) == NULL) return fail("/proc/self/exe", strerror(errno));
  drop_last_name(prefix);
  drop_last_name(prefix);
  for (size_t index = 0; index < sizeof package_folders / sizeof *package_folders; ++index) {
    char command[PATH_MAX];
    if (!find_command(prefix, package_folders[index], command)) continue;
    execv(command, argv);
    return fail(command, strerror(errno));
  }
  return fail(prefix, say("the Python package errkb " ERRKB_VERSION " is not there",
                          "其中没有 Python 包 errkb " ERRKB_VERSION));
}
