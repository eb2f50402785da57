/* Secrets, with POSIX calls. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "../secret.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool vy_random_bytes(unsigned char *bytes, size_t size) {
    int source = open("/dev/urandom", O_RDONLY | O_CLOEXEC);
    if (source < 0) return false;
    bool whole = read(source, bytes, size) == (ssize_t)size;
    vy_close(source);
    return whole;
}

unsigned long vy_process_id(void) {
    return (unsigned long)getpid();
}

static bool join(char *path, const char *start, const char *end) {
    if (snprintf(path, VY_PATH_SIZE, "%s%s", start, end) < VY_PATH_SIZE) return true;
    errno = ENAMETOOLONG;
    return false;
}

bool vy_secret_folder(char folder[VY_PATH_SIZE]) {
    static const char *const places[][2] = {
        {"VOLERY_INSPECT_DIR", ""}, {"XDG_RUNTIME_DIR", "/volery"}, {"HOME", "/.cache/volery"}};
    *folder = '\0';
    for (size_t k = 0; k < sizeof places / sizeof *places; k++) {
        const char *start = getenv(places[k][0]);
        if (!start || !*start) continue;
        if (!join(folder, start, places[k][1])) return false;
        for (char *end = strchr(folder + 1, '/'); end; end = strchr(end + 1, '/')) {
            *end = '\0';
            (void)mkdir(folder, S_IRWXU);
            *end = '/';
        }
        return mkdir(folder, S_IRWXU) == 0 || errno == EEXIST;
    }
    errno = ENOENT;
    return false;
}

bool vy_secret_write(const char *path, const char *bytes, size_t size) {
    char draft[VY_PATH_SIZE];
    if (!join(draft, path, ".tmp")) return false;
    (void)unlink(draft);
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) return false;
    errno = ENOSPC; /* a short write sets none */
    bool whole = write(file, bytes, size) == (ssize_t)size;
    vy_close(file);
    if (whole && rename(draft, path) == 0) return true;
    vy_secret_remove(draft);
    return false;
}

void vy_secret_remove(const char *path) {
    int cause = errno;
    (void)unlink(path);
    errno = cause;
}
