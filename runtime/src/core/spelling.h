/* Measures how near a misspelling is to a name, for messages that ask "did you mean". It does not allocate. */
#ifndef VOLERY_CORE_SPELLING_H
#define VOLERY_CORE_SPELLING_H

#include <stddef.h>

enum { VY_SPELLING_MAX_LENGTH = 79 };

/* The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`. A change of case is
 * free. SIZE_MAX if either is longer than VY_SPELLING_MAX_LENGTH bytes. */
size_t vy_edit_distance(const char *a, const char *b);

#endif
