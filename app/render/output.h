/* A file that appears whole or not at all. It has no name until it is committed, so even SIGKILL leaves nothing.
 * Unlike vy_file_replace, it stays open for as long as an export takes, and another process can write to it. */
#ifndef RENDER_OUTPUT_H
#define RENDER_OUTPUT_H

#include <limits.h>

#include "core/draft.h"
#include "volery/base.h"

typedef struct rd_output {
    int descriptor;
    const char *path;          /* as the user gave it; not owned */
    char target[VY_PATH_SIZE]; /* with symbolic links followed, so that they stay links */
} rd_output;

/* Fails at once if the file could not be committed later. */
vy_status rd_output_open(rd_output *output, const char *path, vy_error *error);

/* Each of these closes the file. */
vy_status rd_output_commit(rd_output *output, vy_error *error);
void rd_output_discard(rd_output *output);

/* Gives a finished file the name `to`, and keeps the link or the permissions of what is there. `from` may remain. */
vy_status rd_output_move(const char *from, const char *to, vy_error *error);

/* False, with errno set, on failure. */
bool rd_write_all(int descriptor, const void *data, size_t size);

/* `folder` holds PATH_MAX bytes. */
void rd_folder_of(const char *path, char *folder);

/* Explains an errno value. */
vy_status rd_fail_write(vy_error *error, const char *path, int code);

#endif
