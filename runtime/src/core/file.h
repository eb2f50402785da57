/* Whole files. Reading never blocks on a pipe or a device, and writing never leaves half a file. */
#ifndef VOLERY_CORE_FILE_H
#define VOLERY_CORE_FILE_H

#include <stdio.h>

#include "volery/base.h"

/* Reads a regular file of at most `limit` bytes into new memory, with no NUL at its end. On failure `*text` is null. */
vy_status vy_file_read(const char *file, size_t limit, const vy_allocator *allocator, char **text, size_t *length,
                       vy_error *error);

/* Returns false if it fails. */
typedef bool vy_file_writer(FILE *file, const void *user);

/* Writes a file beside `path` and renames it, so that a failure or a kill leaves the old one whole. On VY_ERROR_IO,
 * errno has the cause. */
vy_status vy_file_replace(const char *path, vy_file_writer *write, const void *user);

#endif
