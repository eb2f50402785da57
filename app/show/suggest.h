/* Finds the name that a misspelling was meant to be. */
#ifndef DRONESHOW_SHOW_SUGGEST_H
#define DRONESHOW_SHOW_SUGGEST_H

#include <stddef.h>

/* Set `wanted` and zero the rest, then offer each name. */
typedef struct ds_suggestion {
    const char *wanted;
    size_t distance;
    char text[96]; /* "; did you mean `name`?", or "" when none is near */
} ds_suggestion;

void ds_suggest(ds_suggestion *suggestion, const char *name);

#endif
