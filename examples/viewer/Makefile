# Needs errkb installed, and ncursesw. See docs/embedding.md.
CFLAGS ?= -O2 -Wall -Wextra -pedantic
flags = -std=c99 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -pthread

errkb-view: $(wildcard *.c *.h)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^) \
	  $(flags) $$(pkg-config --cflags --libs errkb ncursesw)
