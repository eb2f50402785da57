#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif
#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ATTEMPTS = 100 };

static bool fill(int descriptor, bool durable, vy_file_writer *write, const void *user) {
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

vy_status vy_file_replace(const char *path, vy_file_writer *write, const void *user) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    /* A pipe or a device cannot be replaced, only written. */
    if (exists && !S_ISREG(old.st_mode)) {
        int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return descriptor >= 0 && fill(descriptor, false, write, user) ? VY_OK : VY_ERROR_IO;
    }
    char resolved[PATH_MAX];
    if (exists && realpath(path, resolved)) path = resolved;

    char temporary[PATH_MAX + 64];
    int descriptor = -1;
    errno = EEXIST;
    for (int attempt = 0; descriptor < 0 && errno == EEXIST && attempt < ATTEMPTS; attempt++) {
        (void)snprintf(temporary, sizeof temporary, "%s.%ld-%d.tmp", path, (long)getpid(), attempt);
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? old.st_mode & 0777 : 0666);
    }
    if (descriptor < 0) return VY_ERROR_IO;
    if (fill(descriptor, true, write, user) && rename(temporary, path) == 0) return VY_OK;
    int cause = errno;
    unlink(temporary);
    errno = cause;
    return VY_ERROR_IO;
}
