/* Writes a file beside its destination and renames it, so that a failure or a kill leaves the old one whole. */
#ifndef VOLERY_FILE_H
#define VOLERY_FILE_H

#include <stdio.h>

#include "volery/base.h"

/* Returns false if it fails. */
typedef bool vy_file_writer(FILE *file, const void *user);

/* On VY_ERROR_IO, errno has the cause. */
vy_status vy_file_replace(const char *path, vy_file_writer *write, const void *user);

#endif
