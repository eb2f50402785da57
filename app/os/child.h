/* A program that we feed through a pipe, and a file that it can write for us. Emscripten has neither. */
#ifndef DRONESHOW_OS_CHILD_H
#define DRONESHOW_OS_CHILD_H

#include "os/host.h"

/* A file with no name in any folder, so that even a kill leaves nothing. Only Linux has them. */
typedef struct os_nameless {
    int descriptor;
    char path[32];          /* opens it afresh */
    const char *child_path; /* the same, in a child that is given it */
} os_nameless;

/* On the file system of `folder`. */
bool os_nameless_open(os_nameless *file, const char *folder);
/* A vy_draft_maker, whose `file` is an os_nameless: gives it a name, and returns a new descriptor or -1. */
int os_nameless_link(const char *name, const void *file);
void os_nameless_close(os_nameless *file);

typedef struct os_child os_child;

/* Starts `arguments[0]`, from a folder on PATH and with no shell. `arguments` ends with null, and `file` may be null.
 * On failure it returns null, and errno is ENOENT if there is no such program. */
os_child *os_child_start(const char *const *arguments, const os_nameless *file);
/* Writes to its standard input. False if it has gone. */
bool os_child_write(os_child *child, const void *data, size_t size);

typedef struct os_ending {
    int status;
    const char *signal;   /* the name of what killed it, or null */
    char first_line[400]; /* of all that it printed */
} os_ending;

/* Ends its input and waits for it. A second call gives the same answer. */
os_ending os_child_wait(os_child *child);
/* Kills it if it still runs. Takes null too. */
void os_child_free(os_child *child);

#endif
