#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "os/host.h"

#ifdef __EMSCRIPTEN__
#include <emscripten/heap.h>
#endif

void os_prepare_console(void) {
    /* Its streams pass bytes as they are. */
}

bool os_has_terminal(void) {
    return isatty(STDERR_FILENO);
}

void os_print_quoted(const char *word) {
    bool plain = !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./")];
    if (!plain) putchar('\'');
    for (; *word; word++) {
        if (*word == '\'') fputs("'\\'", stdout);
        putchar(*word);
    }
    if (!plain) putchar('\'');
}

static volatile sig_atomic_t caught_signal;

static void note_signal(int number) {
    caught_signal = number;
}

/* A signal that is ignored, as under nohup, stays so. */
void os_catch_interrupts(void) {
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESETHAND | SA_RESTART};
    for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++) {
        struct sigaction before;
        if (sigaction(numbers[k], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[k], &action, NULL);
    }
}

bool os_is_interrupted(void) {
    return caught_signal;
}

void os_end_if_interrupted(void) {
    if (caught_signal) raise(caught_signal);
}

uint64_t os_peak_memory(void) {
#if defined(__EMSCRIPTEN__)
    return emscripten_get_heap_size(); /* which never shrinks */
#else
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
#if defined(__APPLE__)
    return (uint64_t)usage.ru_maxrss;
#else
    /* Linux carries getrusage's peak across exec, so that one would be the parent's whenever the parent is larger. */
    uint64_t kilobytes = (uint64_t)usage.ru_maxrss;
    FILE *status = os_open("/proc/self/status", OS_READ);
    for (char line[256]; status && fgets(line, sizeof line, status);) {
        if (strncmp(line, "VmHWM:", 6) == 0) kilobytes = strtoull(line + 6, NULL, 10);
    }
    if (status) fclose(status);
    return kilobytes * 1024;
#endif
#endif
}

uint64_t os_physical_memory(void) {
    long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

void os_sleep(double seconds) {
    if (seconds > 0) nanosleep(&(struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}, NULL);
}
