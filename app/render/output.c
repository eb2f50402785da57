#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/file.h"
#include "support.h"

enum { NAME_SIZE = PATH_MAX + 64, NAME_ATTEMPTS = 1000 };

vy_status rd_fail_write(vy_error *error, const char *path, int code) {
    return rd_fail(error, VY_ERROR_IO, path, "cannot write the file: %s",
                   code == ENOENT ? "its folder does not exist; make the folder first" : strerror(code));
}

void rd_folder_of(const char *path, char *folder) {
    const char *slash = strrchr(path, '/');
    if (slash)
        (void)snprintf(folder, PATH_MAX, "%.*s", (int)(slash - path) + 1, path);
    else
        (void)snprintf(folder, PATH_MAX, "./");
}

bool rd_write_all(int descriptor, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)data + done, size - done);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
}

static void temporary_name(const rd_output *output, int attempt, char *name) {
    (void)snprintf(name, NAME_SIZE, "%s.volery-%ld-%d.tmp", output->folder, (long)getpid(), attempt);
}

static int create_temporary(const rd_output *output, char *name) {
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        temporary_name(output, attempt, name);
        int descriptor = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST) return descriptor;
    }
    return -1;
}

vy_status rd_output_open(rd_output *output, const char *path, vy_error *error) {
    output->descriptor = -1;
    output->path = path;
    if (!path[0]) return rd_fail(error, VY_ERROR_ARGUMENT, NULL, "the name of the output file is empty");
    if (strlen(path) >= PATH_MAX) return rd_fail_write(error, path, ENAMETOOLONG);
    struct stat existing;
    if (stat(path, &existing) == 0) {
        if (!S_ISREG(existing.st_mode)) {
            return rd_fail(error, VY_ERROR_IO, path, "this is %s; give the name of a file",
                           S_ISDIR(existing.st_mode) ? "a folder" : "a device or a pipe");
        }
        if (access(path, W_OK) != 0 || !realpath(path, output->target)) return rd_fail_write(error, path, errno);
    } else if (errno == ENOENT) {
        (void)snprintf(output->target, sizeof output->target, "%s", path);
    } else {
        return rd_fail_write(error, path, errno);
    }
    rd_folder_of(output->target, output->folder);

#ifdef O_TMPFILE
    output->descriptor = open(output->folder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);
    if (output->descriptor >= 0) return VY_OK;
#endif
    char name[NAME_SIZE];
    output->descriptor = create_temporary(output, name);
    if (output->descriptor < 0) return rd_fail_write(error, path, errno);
    unlink(name);
    return VY_OK;
}

static bool name_by_linking(const rd_output *output, char *name) {
    char source[32];
    (void)snprintf(source, sizeof source, "/proc/self/fd/%d", output->descriptor);
    temporary_name(output, NAME_ATTEMPTS + output->descriptor, name);
    return fsync(output->descriptor) == 0 && linkat(AT_FDCWD, source, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

static bool copy_contents(FILE *copy, const void *user) {
    const rd_output *output = user;
    char block[1 << 16];
    ssize_t count = 0;
    for (off_t done = 0; (count = pread(output->descriptor, block, sizeof block, done)) > 0; done += count)
        if (fwrite(block, 1, (size_t)count, copy) != (size_t)count) return false;
    return count == 0;
}

vy_status rd_output_commit(rd_output *output, vy_error *error) {
    struct stat existing;
    bool replaces = stat(output->target, &existing) == 0;
    char name[NAME_SIZE];
    int code = 0;
    if (name_by_linking(output, name)) {
        if (replaces) chmod(name, existing.st_mode & 0777);
        if (rename(name, output->target) != 0) {
            code = errno;
            unlink(name);
        }
    } else if (vy_file_replace(output->target, copy_contents, output) != VY_OK) { /* where there is no O_TMPFILE */
        code = errno;
    } else if (replaces) {
        chmod(output->target, existing.st_mode & 0777); /* the bits that the umask took */
    }
    rd_output_discard(output);
    return code ? rd_fail_write(error, output->path, code) : VY_OK;
}

void rd_output_discard(rd_output *output) {
    if (output->descriptor >= 0) close(output->descriptor);
    output->descriptor = -1;
}
