#include "words.h"

#include <stdlib.h>
#include <string.h>

const char* language(void) {
  const char* const variables[] = {"LC_ALL", "LC_MESSAGES", "LANG"};
  for (size_t index = 0; index < sizeof variables / sizeof *variables; ++index) {
    const char* name = getenv(variables[index]);
    if (name != NULL && *name != '\0') return name;
  }
  return "en";
}

const char* say(const char* english, const char* chinese) {
  return strncmp(language(), "zh", 2) == 0 ? chinese : english;
}
