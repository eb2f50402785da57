/* Reads and replaces files with POSIX calls. No failure leaves a descriptor open or a temporary file behind. */
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif
#include "file.h"

#include "alloc.h"
#include "draft.h"
#include "error.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static vy_status unreadable(const char *path, vy_error *error) {
    return vy_error_set(error, VY_ERROR_IO, path, "%s", errno == ENOENT ? "there is no such file" : strerror(errno));
}

static vy_status check_regular(vy_file *file, const struct stat *about, vy_error *error) {
    file->size = (uint64_t)about->st_size;
    if (S_ISREG(about->st_mode)) return VY_OK;
    file->is_special = !S_ISDIR(about->st_mode);
    const char *kind = !file->is_special ? "folder" : S_ISFIFO(about->st_mode) ? "pipe" : "device or socket";
    return vy_error_set(error, VY_ERROR_IO, file->path, "it is a %s, not a file", kind);
}

vy_status vy_file_open(const char *path, vy_file *file, vy_error *error) {
    *file = (vy_file){.path = path, .descriptor = -1};
    /* Check before opening, since opening a device can have effects, and again after, since another process can
     * replace the file in between. */
    struct stat about;
    vy_status status = stat(path, &about) ? unreadable(path, error) : check_regular(file, &about, error);
    if (status) return status;
    file->descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file->descriptor < 0) return unreadable(path, error);
    status = fstat(file->descriptor, &about) ? unreadable(path, error) : check_regular(file, &about, error);
    if (status) vy_file_close(file);
    return status;
}

vy_status vy_file_read_start(const vy_file *file, char *bytes, size_t size, size_t *length, vy_error *error) {
    for (*length = 0; *length < size;) {
        ssize_t count = pread(file->descriptor, bytes + *length, size - *length, (off_t)*length);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return unreadable(file->path, error);
        if (count > 0) *length += (size_t)count;
    }
    return VY_OK;
}

void vy_file_close(vy_file *file) {
    close(file->descriptor);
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

/* Closes the descriptor, which is -1 if it could not be opened. */
static bool fill(int descriptor, bool durable, vy_file_writer *write, const void *user) {
    if (descriptor < 0) return false;
    FILE *file = fdopen(descriptor, "wb");
    if (!file) {
        close(descriptor);
        return false;
    }
    bool written = write(file, user) && fflush(file) == 0 && !ferror(file) && (!durable || fsync(descriptor) == 0);
    int cause = errno;
    bool closed = fclose(file) == 0;
    if (!written) errno = cause;
    return written && closed;
}

static int make_file(const char *name, const void *mode) {
    return open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, *(const mode_t *)mode);
}

vy_status vy_file_replace(const char *path, vy_file_writer *write, const void *user) {
    char target[VY_PATH_SIZE];
    vy_link_end end = vy_follow_links(path, target);
    if (end == VY_LINK_FAILED) return VY_ERROR_IO;
    struct stat old;
    bool exists = stat(path, &old) == 0, regular = exists && S_ISREG(old.st_mode);
    /* A pipe or a device cannot be replaced, and replacing an open file would lose what is written to it next. */
    if (end == VY_LINK_TO_DESCRIPTOR || (exists && !regular))
        return fill(open(path, O_WRONLY | O_TRUNC | O_CLOEXEC), regular, write, user) ? VY_OK : VY_ERROR_IO;

    vy_draft draft;
    if (!vy_draft_create(&draft, target, make_file, &(mode_t){exists ? 0600 : 0666})) return VY_ERROR_IO;
    vy_copy_permissions(target, draft.descriptor);
    if (fill(fcntl(draft.descriptor, F_DUPFD_CLOEXEC, 0), false, write, user))
        return vy_draft_commit(&draft, target) ? VY_OK : VY_ERROR_IO;
    vy_draft_discard(&draft);
    return VY_ERROR_IO;
}
