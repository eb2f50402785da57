/* Files by their paths, which are UTF-8. After any failure here, errno has the cause. */
#ifndef VOLERY_OS_FILE_H
#define VOLERY_OS_FILE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { VY_PATH_SIZE = 4096 };

#ifdef _WIN32
#define VY_SEPARATORS "/\\"
#else
#define VY_SEPARATORS "/"
#endif

/* Whether no folder may be put before it. */
bool vy_path_is_rooted(const char *path);

typedef enum vy_file_kind {
    VY_FILE_FAILED,
    VY_FILE_REGULAR,
    VY_FILE_FOLDER,
    VY_FILE_PIPE,
    VY_FILE_DEVICE
} vy_file_kind;

/* Opens only a regular file, since opening any other can block or have effects. */
vy_file_kind vy_open_regular(const char *path, int *descriptor, uint64_t *size);
/* `*length` may be less than `size`, and is 0 at the end of the file. */
bool vy_read_at(int descriptor, uint64_t offset, void *bytes, size_t size, size_t *length);
void vy_close(int descriptor);

/* Opens for writing what cannot be replaced, such as a device. Null if it fails. */
FILE *vy_open_in_place(const char *path);
/* Whether all that has been flushed is on the disk, or the stream has no disk. */
bool vy_sync_stream(FILE *stream);

#endif
