/* These examples stop at the first error. A real program would handle it. */
#ifndef MUST_H
#define MUST_H

#include <stdio.h>
#include <stdlib.h>
#include <volery.h>

#define MUST(call) must((call), __FILE__, __LINE__)

static inline void must(vy_status status, const char *file, int line) {
    if (status == VY_OK) return;
    fprintf(stderr, "%s:%d: error: %s\n", file, line, vy_status_text(status));
    exit(1);
}

#endif
