/* Reads and replaces files. No failure leaves a descriptor open or a temporary file behind. */
#include "file.h"

#include "../os/draft.h"
#include "alloc.h"
#include "error.h"

#include <errno.h>
#include <string.h>

static vy_status unreadable(const char *path, vy_error *error) {
    return vy_error_set(error, VY_ERROR_IO, path, "%s", errno == ENOENT ? "there is no such file" : strerror(errno));
}

vy_status vy_file_open(const char *path, vy_file *file, vy_error *error) {
    *file = (vy_file){.path = path, .descriptor = -1};
    vy_file_kind kind = vy_open_regular(path, &file->descriptor, &file->size);
    if (kind == VY_FILE_REGULAR) return VY_OK;
    if (kind == VY_FILE_FAILED) return unreadable(path, error);
    file->is_special = kind != VY_FILE_FOLDER;
    const char *name = kind == VY_FILE_FOLDER ? "folder" : kind == VY_FILE_PIPE ? "pipe" : "device or socket";
    return vy_error_set(error, VY_ERROR_IO, path, "it is a %s, not a file", name);
}

vy_status vy_file_read_start(const vy_file *file, char *bytes, size_t size, size_t *length, vy_error *error) {
    *length = 0;
    for (size_t count = 1; count && *length < size; *length += count) {
        if (!vy_read_at(file->descriptor, *length, bytes + *length, size - *length, &count))
            return unreadable(file->path, error);
    }
    return VY_OK;
}

void vy_file_close(vy_file *file) {
    vy_close(file->descriptor);
    file->descriptor = -1;
}

vy_status vy_file_read(const char *path, size_t limit, const vy_allocator *allocator, char **text, size_t *length,
                       vy_error *error) {
    *text = NULL;
    vy_file file;
    vy_status status = vy_file_open(path, &file, error);
    if (status) return status;
    if (file.size > limit) {
        status = vy_error_set(error, VY_ERROR_LIMIT, path, "the file is larger than the limit of %zu MiB", limit >> 20);
    } else {
        *text = vy_allocate(allocator, (size_t)file.size);
        status = *text ? vy_file_read_start(&file, *text, (size_t)file.size, length, error)
                       : vy_error_set(error, VY_ERROR_MEMORY, path, "out of memory");
    }
    vy_file_close(&file);
    if (status) {
        vy_release(allocator, *text);
        *text = NULL;
    }
    return status;
}

/* Closes the stream, which is null if it could not be opened. */
static bool fill(FILE *file, bool durable, vy_file_writer *write, const void *user) {
    if (!file) return false;
    bool written = write(file, user) && fflush(file) == 0 && !ferror(file) && (!durable || vy_sync_stream(file));
    int cause = errno;
    bool closed = fclose(file) == 0;
    if (!written) errno = cause;
    return written && closed;
}

vy_status vy_file_replace(const char *path, vy_file_writer *write, const void *user) {
    char target[VY_PATH_SIZE];
    vy_link_end end = vy_follow_links(path, target);
    if (end == VY_LINK_FAILED) return VY_ERROR_IO;
    /* A pipe or a device cannot be replaced, and replacing an open file would lose what is written to it next. */
    if (end != VY_LINK_TO_NAME) return fill(vy_open_in_place(path), true, write, user) ? VY_OK : VY_ERROR_IO;

    vy_draft draft;
    if (!vy_draft_create(&draft, target, NULL, NULL)) return VY_ERROR_IO;
    if (fill(vy_draft_stream(&draft), false, write, user)) return vy_draft_commit(&draft, target) ? VY_OK : VY_ERROR_IO;
    vy_draft_discard(&draft);
    return VY_ERROR_IO;
}
