#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#include "../core/alloc.h"
#include "tree.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static vy_status unreadable(const char *file, vy_error *error) {
    return vy_error_set(error, VY_ERROR_IO, file, "%s", errno == ENOENT ? "there is no such file" : strerror(errno));
}

static vy_status check_file(const char *file, const struct stat *about, vy_error *error) {
    if (!S_ISREG(about->st_mode)) {
        const char *kind = S_ISDIR(about->st_mode) ? "folder" : S_ISFIFO(about->st_mode) ? "pipe" : "device or socket";
        return vy_error_set(error, VY_ERROR_IO, file, "it is a %s, not a file", kind);
    }
    if (about->st_size <= VY_JSON_MAX_BYTES) return VY_OK;
    return vy_error_set(error, VY_ERROR_LIMIT, file, "the file is larger than the limit of %d MiB",
                        VY_JSON_MAX_BYTES >> 20);
}

static vy_status read_all(int descriptor, const char *file, char *text, size_t size, size_t *length, vy_error *error) {
    for (*length = 0; *length < size;) {
        ssize_t count = read(descriptor, text + *length, size - *length);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return unreadable(file, error);
        if (count > 0) *length += (size_t)count;
    }
    return VY_OK;
}

vy_status vy_json_read_file(const char *file, const vy_allocator *allocator, char **text, size_t *length,
                            vy_error *error) {
    *text = NULL;
    /* Look before opening, since opening a device can have effects, and again after, since the name can change hands.
     */
    struct stat about;
    vy_status status = stat(file, &about) ? unreadable(file, error) : check_file(file, &about, error);
    if (status) return status;
    int descriptor = open(file, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0) return unreadable(file, error);
    status = fstat(descriptor, &about) ? unreadable(file, error) : check_file(file, &about, error);
    if (!status) {
        *text = vy_allocate(allocator, (size_t)about.st_size);
        status = *text ? read_all(descriptor, file, *text, (size_t)about.st_size, length, error)
                       : vy_error_set(error, VY_ERROR_MEMORY, file, "out of memory");
    }
    close(descriptor);
    if (status) {
        vy_release(allocator, *text);
        *text = NULL;
    }
    return status;
}
