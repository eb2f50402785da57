/* Files, with POSIX calls. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "../file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../draft.h"

bool vy_path_is_rooted(const char *path) {
    return *path == '/';
}

static vy_file_kind kind_of(const struct stat *about) {
    if (S_ISREG(about->st_mode)) return VY_FILE_REGULAR;
    return S_ISDIR(about->st_mode) ? VY_FILE_FOLDER : S_ISFIFO(about->st_mode) ? VY_FILE_PIPE : VY_FILE_DEVICE;
}

vy_file_kind vy_open_regular(const char *path, int *descriptor, uint64_t *size) {
    /* Check again after opening, since another process can replace the file in between. */
    struct stat about;
    vy_file_kind kind = stat(path, &about) ? VY_FILE_FAILED : kind_of(&about);
    if (kind != VY_FILE_REGULAR) return kind;
    int opened = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (opened < 0) return VY_FILE_FAILED;
    kind = fstat(opened, &about) ? VY_FILE_FAILED : kind_of(&about);
    if (kind == VY_FILE_REGULAR) {
        *descriptor = opened;
        *size = (uint64_t)about.st_size;
    } else {
        vy_close(opened);
    }
    return kind;
}

bool vy_read_at(int descriptor, uint64_t offset, void *bytes, size_t size, size_t *length) {
    /* macOS refuses 2 GiB at once. */
    if (size > 1 << 30) size = 1 << 30;
    ssize_t count = 0;
    while ((count = pread(descriptor, bytes, size, (off_t)offset)) < 0 && errno == EINTR) continue;
    *length = count < 0 ? 0 : (size_t)count;
    return count >= 0;
}

void vy_close(int descriptor) {
    int cause = errno;
    close(descriptor);
    errno = cause;
}

static FILE *stream_of(int descriptor) {
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!stream && descriptor >= 0) vy_close(descriptor);
    return stream;
}

FILE *vy_open_in_place(const char *path) {
    return stream_of(open(path, O_WRONLY | O_TRUNC | O_CLOEXEC));
}

FILE *vy_draft_stream(const vy_draft *draft) {
#ifdef __EMSCRIPTEN__
    /* Under node, closing a duplicate closes the original too. */
    return vy_open_in_place(draft->name);
#else
    return stream_of(fcntl(draft->descriptor, F_DUPFD_CLOEXEC, 0));
#endif
}

bool vy_sync_stream(FILE *stream) {
    struct stat about;
    return fstat(fileno(stream), &about) == 0 && (!S_ISREG(about.st_mode) || fsync(fileno(stream)) == 0);
}
