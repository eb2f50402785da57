/* The command line and the headless run. Define EXAMPLE_WINDOW, and link window.c, for the rest. */
#define _POSIX_C_SOURCE 200809L

#include "example.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#endif

static void print_help(const example *self) {
    const char *usual =
        "Opens a window: drag and scroll to look around, Space to pause, Esc to leave. Then it checks the world.";
    printf("usage: %s [--headless | --picture FILE] [--ticks N] [--count N] [--threads N] [--isa NAME]\n\n"
           "%s\n\n"
           "  --headless      run as fast as possible, with no window\n"
           "  --picture FILE  the same, and save the last tick as a PNG\n"
           "  --ticks N       stop after N ticks (default: %" PRIu32 ", or never in a window)\n"
           "  --count N       the number of %s (default: %" PRIu32 ")\n"
           "  --threads N     default: one for each processor\n"
           "  --isa NAME      baseline, avx2 or avx512 (default: the best that the processor has)\n",
           self->name, self->about ? self->about : usual, self->ticks, self->counted, self->count);
    if (self->has_inspect) puts("  --inspect       let `volery inspect` look in; with no window, keep real time");
}

static bool parse_number(const example *self, const char *flag, const char *text, uint32_t limit, uint32_t *number) {
    char *end = NULL;
    unsigned long long value = strtoull(text, &end, 10);
    *number = (uint32_t)value;
    if (*text >= '0' && *text <= '9' && !*end && value >= 1 && value <= limit) return true;
    fprintf(stderr, "%s: error: %s takes a whole number from 1 to %" PRIu32 "\n", self->name, flag, limit);
    return false;
}

static bool parse_isa(const example *self, const char *text, vy_isa *isa) {
    for (*isa = VY_ISA_BASELINE; *isa <= VY_ISA_AVX512; ++*isa) {
        if (!strcmp(text, vy_isa_name(*isa))) return true;
    }
    fprintf(stderr, "%s: error: --isa takes baseline, avx2 or avx512\n", self->name);
    return false;
}

static bool parse_value(const example *self, const char *flag, const char *text, example_options *chosen) {
    if (!strcmp(flag, "--ticks")) return parse_number(self, flag, text, INT32_MAX, &chosen->ticks);
    if (!strcmp(flag, "--count")) return parse_number(self, flag, text, self->max_count, &chosen->count);
    if (!strcmp(flag, "--threads")) return parse_number(self, flag, text, VY_MAX_THREADS, &chosen->world.threads);
    if (!strcmp(flag, "--isa")) return parse_isa(self, text, &chosen->world.isa);
    if (!strcmp(flag, "--picture")) {
        chosen->picture = text;
        if (!*text) fprintf(stderr, "%s: error: --picture takes the name of a file\n", self->name);
        return *text;
    }
    fprintf(stderr, "%s: error: unknown argument `%s`; try --help\n", self->name, flag);
    return false;
}

static bool parse(const example *self, int argc, char **argv, example_options *chosen) {
    for (int at = 1; at < argc; at++) {
        const char *flag = argv[at];
        if (!strcmp(flag, "--headless")) {
            chosen->headless = true;
        } else if (self->has_inspect && !strcmp(flag, "--inspect")) {
            chosen->inspect = true;
        } else if (!strcmp(flag, "--help") || !strcmp(flag, "-h")) {
            chosen->help = true;
        } else if (!strcmp(flag, "--version")) {
            chosen->version = true;
        } else if (!parse_value(self, flag, ++at < argc ? argv[at] : "", chosen)) {
            return false;
        }
    }
    return true;
}

double example_now(void) {
#ifdef _WIN32
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
#endif
}

void example_keep_time(double seconds) {
    static double due;
    double now = example_now();
    due = due + seconds > now ? due + seconds : now;
#ifdef _WIN32
    Sleep((DWORD)((due - now) * 1e3));
#else
    nanosleep(&(struct timespec){(time_t)(due - now), (long)((due - now - (double)(time_t)(due - now)) * 1e9)}, NULL);
#endif
}

static bool succeeded(const example *self, vy_status status) {
    if (status != VY_OK) fprintf(stderr, "%s: error: %s\n", self->name, vy_status_text(status));
    return status == VY_OK;
}

static bool run_headless(const example *self, vy_world *world, uint32_t ticks) {
    double start = example_now();
    for (uint32_t tick = 0; tick < ticks; tick++) {
        if (!succeeded(self, vy_world_step(world))) return false;
    }
    printf("ms per tick: %.4f\n", (example_now() - start) * 1e3 / ticks);
    return true;
}

static bool run(const example *self, vy_world *world, const example_options *chosen) {
    uint32_t ticks = chosen->ticks ? chosen->ticks : self->ticks;
    if (chosen->headless && !chosen->picture) return run_headless(self, world, ticks);
#ifdef EXAMPLE_WINDOW
    if (!chosen->picture) return example_play(self, world, chosen->count, chosen->ticks ? ticks : UINT32_MAX);
    return run_headless(self, world, ticks) && example_save_picture(self, world, chosen->count, chosen->picture);
#else
    fprintf(stderr, "%s: error: this build has no OpenGL, so it cannot draw; use --headless\n", self->name);
    return false;
#endif
}

void example_print_world(const vy_world *world) {
    printf("ticks: %" PRIu32 "\nentities: %" PRIu32 "\nthreads: %" PRIu32 "\nisa: %s\nhash: %016" PRIx64 "\n",
           vy_world_tick(world), vy_world_entities(world), vy_world_threads(world), vy_isa_name(vy_world_isa(world)),
           vy_world_hash(world));
}

static bool report(const example *self, vy_world *world, uint32_t count) {
    example_print_world(world);
    bool passed = self->check(world, count);
    printf("check: %s\n", passed ? "passed" : "FAILED");
    return passed;
}

int example_main(const example *self, int argc, char **argv) {
    example_options chosen = {.count = self->count};
    if (!parse(self, argc, argv, &chosen)) return 2;
    if (chosen.help) {
        print_help(self);
        return 0;
    }
    if (chosen.version) return printf("%s " VY_VERSION "\n", self->name) < 0;
    if (self->run) return self->run(self, &chosen) ? 0 : 1;
    vy_world *world = NULL;
    if (!succeeded(self, vy_world_create(self->schema, &chosen.world, &world))) return 1;
    bool passed = succeeded(self, self->populate(world, chosen.count)) && run(self, world, &chosen) &&
                  report(self, world, chosen.count);
    vy_world_destroy(world);
    return passed ? 0 : 1;
}
