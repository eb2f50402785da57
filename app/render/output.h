/* A file that appears whole or not at all. Unlike vy_file_replace, it can wait for as long as an export takes, and
 * another process can write it. Until it is committed it has no name, so that even a kill leaves nothing. Where the
 * system has no such files it waits in a draft folder, which the next export to the same name clears after a kill. */
#ifndef RENDER_OUTPUT_H
#define RENDER_OUTPUT_H

#include "os/child.h"
#include "os/draft.h"
#include "volery/base.h"

/* All zero is closed. */
typedef struct rd_output {
    enum { RD_OUTPUT_CLOSED, RD_OUTPUT_NAMELESS, RD_OUTPUT_IN_FOLDER } state;
    const char *path;                 /* as the user gave it; not owned */
    char target[VY_PATH_SIZE];        /* with symbolic links followed, so that they stay links */
    char scratch[VY_PATH_SIZE + 128]; /* open this to write the contents */
    os_nameless nameless;
    vy_draft folder;
} rd_output;

/* Fails at once if the file could not be committed later. */
vy_status rd_output_open(rd_output *output, const char *path, vy_error *error);

/* Each of these closes the output. */
vy_status rd_output_commit(rd_output *output, vy_error *error);
void rd_output_discard(rd_output *output);

/* Gives a finished file the name `to`, and keeps the link or the permissions of what is there. `from` may remain. */
vy_status rd_output_move(const char *from, const char *to, vy_error *error);

/* Explains an errno value. */
vy_status rd_fail_write(vy_error *error, const char *path, int code);

#endif
