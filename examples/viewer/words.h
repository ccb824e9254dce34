/* The language of the viewer's own words, and of the library's advice. */
#ifndef WORDS_H
#define WORDS_H

/* The locale's name, which the library takes as it is. */
const char* language(void);
const char* say(const char* english, const char* chinese);

#endif
