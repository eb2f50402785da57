/* Preloaded into ffmpeg, this makes opening /dev/fd/N a dup, as it is on macOS. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int open64(const char *path, int flags, ...) {
    static const char folder[] = "/dev/fd/";
    if (strncmp(path, folder, strlen(folder)) == 0) return dup((int)strtol(path + strlen(folder), NULL, 10));
    va_list arguments;
    va_start(arguments, flags);
    unsigned mode = flags & O_CREAT ? va_arg(arguments, unsigned) : 0;
    va_end(arguments);
    return openat(AT_FDCWD, path, flags, mode);
}
