/* volery-host: the process in which `volery live` runs one build of a program after another. Linux only.
 *
 * A build is a shared module with a `main`. Each runs on a stack of its own, on the one thread that owns the window, so
 * a new build can start while the old one waits in its loop. No module is ever closed, so callbacks stay good.
 *
 * The watcher, in codegen/volery/tools/live, is at the other end of a socket. It answers a first packet with the build
 * to start, and then sends packets that begin with one of the letters below. */
#define _GNU_SOURCE

#include <volery/internal/live_host.h>

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    NEW_BUILD = 'N',  /* its path follows */
    SAME_BUILD = 'S', /* likewise; only data has changed, so it is worth a start only if it was refused */
    FAILED = 'F',     /* the errors follow */
};
enum { PACKET_SIZE = 8192, STACK_SIZE = 16 << 20, GUARD_SIZE = 1 << 20 };

typedef struct build {
    int (*main)(int, char **);
    ucontext_t context;
    void *stack;
    enum { STARTING, PLAYING, LEAVING } stage;
    bool resumed;
} build;

typedef struct kept {
    struct kept *next;
    char *name;
    void *memory;
    size_t size;
} kept;

static struct {
    int argc, watcher;
    char **argv;
    build builds[2];
    build *running, *waiting; /* one waits only during a reload */
    void *world;              /* encoded, while a new build starts */
    size_t world_size;
    kept *kept;
    char problem[PACKET_SIZE];
} host;

/* Keeps the first reason that a reload meets. */
__attribute__((format(printf, 1, 2))) static void refuse(const char *format, ...) {
    if (*host.problem) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(host.problem, sizeof host.problem, format, arguments);
    va_end(arguments);
}

static void refuse_for(const vy_error *error) {
    char text[2048];
    refuse("%s", vy_error_format(error, "error", text, sizeof text));
}

static void take_turns(void) {
    build *from = host.running;
    host.running = host.waiting;
    host.waiting = from;
    swapcontext(&from->context, &host.running->context);
}

static void drop_waiting(void) {
    munmap(host.waiting->stack, STACK_SIZE);
    host.waiting = NULL;
}

/* This stands before the C library's, so that a build that gives up as it starts does not take the game with it. */
void exit(int status) {
    if (gettid() == getpid() && host.waiting) {
        if (host.running->stage == STARTING)
            refuse("error: the new build ended with status %d before its loop; the terminal has what it said", status);
        take_turns();
    }
    void (*next)(int) = NULL;
    *(void **)&next = dlsym(RTLD_NEXT, "exit");
    if (next) next(status);
    _exit(status);
}

static void run_main(void) {
    optind = 0; /* for getopt to start again */
    exit(host.running->main(host.argc, host.argv));
}

static bool load(build *self, const char *path) {
    *self = (build){.stage = STARTING};
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (module) *(void **)&self->main = dlsym(module, "main");
    if (!self->main) {
        refuse("error: %s", dlerror());
        return false;
    }
    self->stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (self->stack == MAP_FAILED) {
        refuse("error: no stack for the new build: %s", strerror(errno));
        return false;
    }
    mprotect(self->stack, GUARD_SIZE, PROT_NONE);
    getcontext(&self->context);
    self->context.uc_stack = (stack_t){.ss_sp = self->stack, .ss_size = STACK_SIZE};
    makecontext(&self->context, run_main, 0);
    return true;
}

static bool receive(char packet[PACKET_SIZE], int flags) {
    ssize_t size = host.watcher < 0 ? -1 : recv(host.watcher, packet, PACKET_SIZE - 1, flags);
    if (size > 0) packet[size] = 0;
    if (size == 0) {
        close(host.watcher);
        host.watcher = -1;
        fputs("volery live: the watcher has ended, so saves will not be reloaded\n", stderr);
    }
    return size > 0;
}

/* Whether the build got as far as its loop, with the world. */
static bool try_build(const char *path) {
    build *next = &host.builds[host.running == host.builds];
    if (!load(next, path)) return false;
    host.waiting = next;
    take_turns();
    if (next->stage == PLAYING) return true;
    drop_waiting();
    return false;
}

/* The first vy_live_reload of a new build. False if it is refused. */
static bool take_over(void) {
    if (!host.running->resumed) refuse("error: the new build did not call vy_live_resume, so the world would be lost");
    if (*host.problem) return false;
    host.running->stage = PLAYING;
    host.waiting->stage = LEAVING;
    take_turns();
    drop_waiting();
    fflush(stdout);
    fputs("volery live: reloaded\n", stderr);
    return true;
}

bool vy_host_reload(const vy_world *world, const vy_snapshot_options *options, vy_host_encoder *encode,
                    void (*free_encoded)(const vy_world *, void *)) {
    if (host.running->stage != PLAYING) return host.running->stage == LEAVING || !take_over();
    char packet[PACKET_SIZE];
    if (!receive(packet, MSG_DONTWAIT) || (*packet == SAME_BUILD && !*host.problem)) return false;
    *host.problem = 0;
    if (*packet == FAILED) {
        refuse("%s", packet + 1);
        return false;
    }
    vy_error error;
    bool encoded = encode(world, options, &host.world, &host.world_size, &error) == VY_OK;
    if (!encoded) refuse_for(&error);
    bool taken = encoded && try_build(packet + 1);
    if (encoded) free_encoded(world, host.world);
    host.world = NULL;
    if (!taken) fprintf(stderr, "%s\nvolery live: not reloaded; the game runs on as it was\n", host.problem);
    return taken;
}

vy_status vy_host_resume(vy_world *world, const vy_snapshot_options *options, vy_error *error,
                         vy_host_decoder *decode) {
    if (host.running->stage != STARTING) return VY_OK;
    vy_error own;
    if (!error) error = &own;
    vy_status status = decode(world, host.world, host.world_size, options, error);
    if (status != VY_OK) refuse_for(error);
    host.running->resumed = true;
    return status;
}

const char *vy_host_problem(void) {
    return host.problem;
}

void *vy_host_keep(const char *name, const void *first, size_t size) {
    kept *item = host.kept;
    while (item && strcmp(item->name, name) != 0) item = item->next;
    if (item && item->size == size) return item->memory;
    if (item) {
        refuse("error: the kept `%s` has %zu bytes, not %zu; change it back, or start again", name, item->size, size);
    } else {
        enum { ALIGNMENT = 64 };
        kept made = {host.kept, strdup(name), aligned_alloc(ALIGNMENT, (size / ALIGNMENT + 1) * ALIGNMENT), size};
        item = made.name && made.memory ? malloc(sizeof *item) : NULL;
        if (item) {
            *item = made;
            host.kept = item;
            return memcpy(item->memory, first, size);
        }
        free(made.name);
        free(made.memory);
        refuse("error: no memory to keep `%s`", name);
    }
    if (host.running->stage != STARTING) fprintf(stderr, "volery live: %s\n", host.problem);
    exit(1);
}

bool vy_host_goes_on(void) {
    return host.waiting != NULL;
}

bool vy_host_wait(double seconds) {
    fflush(stdout);
    int milliseconds = seconds > 0 ? (int)(1000 * (seconds < 1e6 ? seconds : 1e6)) : 0;
    poll(&(struct pollfd){.fd = host.watcher, .events = POLLIN}, 1, milliseconds);
    return true;
}

int main(int argc, char **argv) {
    char packet[PACKET_SIZE];
    host.watcher = argc > 2 ? (int)strtol(argv[1], NULL, 10) : -1;
    if (send(host.watcher, "?", 1, MSG_NOSIGNAL) != 1 || !receive(packet, 0)) {
        fputs("volery-host: error: this is for `volery live` to start; run that instead\n", stderr);
        return 2;
    }
    fcntl(host.watcher, F_SETFD, FD_CLOEXEC);
    /* When a debugger starts it again, packets for the last run may come first. */
    while (*packet == FAILED && receive(packet, 0)) continue;
    host.argc = argc - 2;
    host.argv = argv + 2;
    host.running = host.builds;
    if (load(host.running, packet + 1)) {
        host.running->stage = PLAYING;
        setcontext(&host.running->context);
    }
    fprintf(stderr, "volery live: %s\n", host.problem);
    return 1;
}
