/* Files. Reading never blocks on a pipe or a device, and writing never leaves half a file. */
#ifndef VOLERY_CORE_FILE_H
#define VOLERY_CORE_FILE_H

#include <stdio.h>

#include "volery/base.h"

/* A regular file that is open for reading, for callers that look at its start before they read it all. */
typedef struct vy_file {
    const char *path; /* borrowed */
    uint64_t size;    /* when it was opened */
    int descriptor;
    bool is_special; /* vy_file_open refused it for being a pipe, a device or a socket */
} vy_file;

/* Refuses anything but a regular file. After a failure there is nothing to close. */
vy_status vy_file_open(const char *path, vy_file *file, vy_error *error);
/* Reads the first `size` bytes. `*length` is less than that only if the file ends sooner. */
vy_status vy_file_read_start(const vy_file *file, char *bytes, size_t size, size_t *length, vy_error *error);
void vy_file_close(vy_file *file);

/* Reads a regular file of at most `limit` bytes into new memory, with no NUL at its end. On failure `*text` is null. */
vy_status vy_file_read(const char *path, size_t limit, const vy_allocator *allocator, char **text, size_t *length,
                       vy_error *error);

/* Returns false if it fails. */
typedef bool vy_file_writer(FILE *file, const void *user);

/* Writes a draft (os/draft.h) and renames it, so that a failure or a kill leaves the old file whole. It keeps links and
 * permissions. On VY_OK the file is on the disk, and on VY_ERROR_IO errno has the cause. */
vy_status vy_file_replace(const char *path, vy_file_writer *write, const void *user);

#endif
