#include "os/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef __linux__
extern char **environ;
#endif

enum { SHARED_DESCRIPTOR = 3 };

struct os_child {
    pid_t process; /* zero once it has been waited for */
    int pipe;
    FILE *log;
    os_ending ending;
};

/* /dev/fd would not serve for other systems. On macOS, opening it is a dup, which shares the file's offset: ffmpeg
 * opens an MP4 twice, and would corrupt it without noticing. */
bool os_nameless_open(os_nameless *file, const char *folder) {
    *file = (os_nameless){.descriptor = -1, .child_path = "/proc/self/fd/3"};
#ifdef __linux__
    file->descriptor = open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);
    (void)snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", file->descriptor);
    if (file->descriptor >= 0 && !os_can_write(file->path)) os_nameless_close(file); /* /proc is not mounted */
#else
    (void)folder;
    errno = ENOSYS;
#endif
    return file->descriptor >= 0;
}

int os_nameless_link(const char *name, const void *file) {
    const os_nameless *nameless = file;
    if (linkat(AT_FDCWD, nameless->path, AT_FDCWD, name, AT_SYMLINK_FOLLOW) != 0) return -1;
    return fcntl(nameless->descriptor, F_DUPFD_CLOEXEC, 0);
}

void os_nameless_close(os_nameless *file) {
    if (file->descriptor >= 0) close(file->descriptor);
    file->descriptor = -1;
}

/* Returns an errno value. */
static int spawn(os_child *child, const char *const *arguments, int input, const os_nameless *file) {
    /* Copies above the child's numbers, so that no dup2 overwrites the source of a later one. */
    const int sources[] = {input, fileno(child->log), fileno(child->log), file ? file->descriptor : -1};
    const int count = file ? SHARED_DESCRIPTOR + 1 : SHARED_DESCRIPTOR;
    int copies[SHARED_DESCRIPTOR + 1];
    posix_spawn_file_actions_t actions;
    int code = posix_spawn_file_actions_init(&actions);
    if (code) return code;
    for (int i = 0; i < count; i++) {
        copies[i] = fcntl(sources[i], F_DUPFD_CLOEXEC, SHARED_DESCRIPTOR + 1);
        if (!code) code = copies[i] < 0 ? errno : posix_spawn_file_actions_adddup2(&actions, copies[i], i);
    }
    if (!code) code = posix_spawnp(&child->process, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    if (code) child->process = 0;
    for (int i = 0; i < count; i++)
        if (copies[i] >= 0) close(copies[i]);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

static int start(os_child *child, const char *const *arguments, const os_nameless *file) {
    int ends[2];
    child->log = tmpfile();
    if (!child->log || pipe(ends) != 0) return errno;
    for (int i = 0; i < 2; i++) fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    child->pipe = ends[1];
#ifdef F_SETPIPE_SZ
    fcntl(child->pipe, F_SETPIPE_SZ, 1 << 20);
#endif
#ifdef F_SETNOSIGPIPE
    fcntl(child->pipe, F_SETNOSIGPIPE, 1); /* macOS would send it to any thread, not to the one that blocks it */
#endif
    int code = spawn(child, arguments, ends[0], file);
    close(ends[0]);
    return code;
}

os_child *os_child_start(const char *const *arguments, const os_nameless *file) {
    os_child *child = malloc(sizeof *child);
    if (!child) return NULL;
    *child = (os_child){.pipe = -1, .ending.status = 1};
    int code = start(child, arguments, file);
    if (!code) return child;
    os_child_free(child);
    errno = code;
    return NULL;
}

static bool write_all(int descriptor, const char *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, data + done, size - done);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
}

/* If it has gone, the write raises SIGPIPE. That is blocked and taken here, so the program's handlers stay as set. */
bool os_child_write(os_child *child, const void *data, size_t size) {
    sigset_t broken_pipe, before, pending;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    bool written = write_all(child->pipe, data, size);
    if (!written && sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE)) sigwait(&broken_pipe, &(int){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return written;
}

os_ending os_child_wait(os_child *child) {
    if (child->pipe >= 0) close(child->pipe);
    child->pipe = -1;
    os_ending *ending = &child->ending;
    if (!child->process) return *ending;
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(child->process, &status, 0)) < 0 && errno == EINTR) {
    }
    child->process = 0;
    if (ended > 0 && WIFEXITED(status)) ending->status = WEXITSTATUS(status);
    if (ended > 0 && WIFSIGNALED(status)) ending->signal = strsignal(WTERMSIG(status));
    rewind(child->log);
    if (!fgets(ending->first_line, sizeof ending->first_line, child->log)) ending->first_line[0] = '\0';
    ending->first_line[strcspn(ending->first_line, "\r\n")] = '\0';
    return *ending;
}

void os_child_free(os_child *child) {
    if (!child) return;
    if (child->process) kill(child->process, SIGKILL);
    os_child_wait(child);
    if (child->log) (void)fclose(child->log);
    free(child);
}
