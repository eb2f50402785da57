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

static int make_file(const char *name, const void *user) {
    (void)user;
    return open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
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
        if (access(path, W_OK) != 0) return rd_fail_write(error, path, errno);
    }
    vy_link_end end = vy_follow_links(path, output->target);
    if (end == VY_LINK_FAILED || (end == VY_LINK_TO_DESCRIPTOR && !realpath(path, output->target)))
        return rd_fail_write(error, path, errno);

#ifdef O_TMPFILE
    char folder[PATH_MAX];
    rd_folder_of(output->target, folder);
    output->descriptor = open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);
    if (output->descriptor >= 0) return VY_OK;
#endif
    vy_draft draft;
    if (!vy_draft_create(&draft, output->target, make_file, NULL)) return rd_fail_write(error, path, errno);
    unlink(draft.name);
    output->descriptor = draft.descriptor;
    return VY_OK;
}

static int make_link(const char *name, const void *user) {
    const rd_output *output = user;
    char source[32];
    (void)snprintf(source, sizeof source, "/proc/self/fd/%d", output->descriptor);
    if (linkat(AT_FDCWD, source, AT_FDCWD, name, AT_SYMLINK_FOLLOW) != 0) return -1;
    return fcntl(output->descriptor, F_DUPFD_CLOEXEC, 0);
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
    vy_draft draft;
    vy_copy_permissions(output->target, output->descriptor);
    /* It is copied where it cannot be linked: with no O_TMPFILE, or from another file system. */
    bool done = vy_draft_create(&draft, output->target, make_link, output)
                    ? vy_draft_commit(&draft, output->target)
                    : vy_file_replace(output->target, copy_contents, output) == VY_OK;
    int code = errno;
    rd_output_discard(output);
    return done ? VY_OK : rd_fail_write(error, output->path, code);
}

vy_status rd_output_move(const char *from, const char *to, vy_error *error) {
    struct stat existing;
    if (lstat(to, &existing) != 0) return rename(from, to) == 0 ? VY_OK : rd_fail_write(error, to, errno);
    rd_output output;
    vy_status status = rd_output_open(&output, to, error);
    if (status) return status;
    rd_output_discard(&output);
    output.descriptor = open(from, O_RDONLY | O_CLOEXEC);
    return output.descriptor < 0 ? rd_fail_write(error, to, errno) : rd_output_commit(&output, error);
}

void rd_output_discard(rd_output *output) {
    if (output->descriptor >= 0) close(output->descriptor);
    output->descriptor = -1;
}
