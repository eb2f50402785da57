#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "os/host.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

bool os_is_separator(char c) {
    return c == '/';
}

size_t os_root_length(const char *path) {
    return path[0] == '/';
}

bool os_full_path(const char *path, char full[OS_PATH_SIZE]) {
    return realpath(path, full) != NULL;
}

bool os_program_path(char full[OS_PATH_SIZE]) {
#if defined(__APPLE__)
    char path[OS_PATH_SIZE];
    return _NSGetExecutablePath(path, &(uint32_t){sizeof path}) == 0 && os_full_path(path, full);
#elif defined(__EMSCRIPTEN__)
    full[0] = '\0';
    errno = ENOSYS;
    return false;
#else
    return os_full_path("/proc/self/exe", full);
#endif
}

const char *os_temporary_folder(void) {
    const char *chosen = getenv("TMPDIR");
    return chosen && os_can_write(chosen) ? chosen : "/tmp";
}

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static int64_t read_clock(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return nanoseconds(now);
}

int64_t os_time(void) {
    return read_clock(CLOCK_REALTIME);
}

int64_t os_file_time(void) {
#ifdef __linux__
    return read_clock(CLOCK_REALTIME_COARSE);
#else
    return os_time();
#endif
}

bool os_stat(const char *path, os_file_info *info) {
    struct stat status;
    if (stat(path, &status) != 0) return false;
    *info = (os_file_info){.kind = S_ISREG(status.st_mode)   ? OS_FILE
                                   : S_ISDIR(status.st_mode) ? OS_FOLDER
                                                             : OS_SPECIAL,
                           .volume = (uint64_t)status.st_dev,
                           .number = status.st_ino,
                           .size = (uint64_t)status.st_size,
                           .modified = nanoseconds(status.st_mtim),
                           .changed = nanoseconds(status.st_ctim)};
    return true;
}

bool os_name_is_taken(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool os_can_write(const char *path) {
    return access(path, W_OK) == 0;
}

bool os_list_folder(const char *folder, bool (*visit)(const char *name, void *user), void *user) {
    DIR *listing = opendir(folder);
    if (!listing) return false;
    const struct dirent *entry = NULL;
    do {
        errno = 0;
        entry = readdir(listing);
    } while (entry && visit(entry->d_name, user));
    int cause = errno;
    closedir(listing);
    errno = cause;
    return !entry && !cause;
}

bool os_make_folder(const char *path) {
    return mkdir(path, 0777) == 0;
}

bool os_remove(const char *path) {
    return remove(path) == 0;
}

bool os_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

FILE *os_open(const char *path, os_open_mode mode) {
    static const int flags[] = {[OS_READ] = O_RDONLY,
                                [OS_WRITE] = O_WRONLY | O_CREAT | O_TRUNC,
                                [OS_APPEND] = O_WRONLY | O_CREAT | O_APPEND,
                                [OS_CREATE] = O_WRONLY | O_CREAT | O_EXCL};
    int descriptor = open(path, flags[mode] | O_CLOEXEC, 0666);
    if (descriptor < 0) return NULL;
    FILE *stream = fdopen(descriptor, mode == OS_READ ? "r" : mode == OS_APPEND ? "a" : "w");
    if (!stream) close(descriptor);
    return stream;
}
