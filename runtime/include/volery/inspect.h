/* Lets `volery inspect` look into a running world. Include the generated game/inspect.h, and call game_inspect.
 * docs/inspect-programs.md says what it costs. */
#ifndef VOLERY_INSPECT_H
#define VOLERY_INSPECT_H

#include "volery/snapshot.h"

VY_BEGIN_C

/* Null options, or a zero member, mean the default. */
typedef struct vy_inspect_options {
    const char *title; /* by default, the schema's name */
    double seconds;    /* of history; by default 10, and with less than 0 none is kept */
    size_t memory;     /* the most bytes that the history takes; by default 256 MiB */
    /* Each saves the resource of its name, so that a replay can run the systems that write it. The array is copied. */
    const vy_snapshot_hook *hooks;
    uint32_t hook_count;
} vy_inspect_options;

/* Listens on the loopback address until the world is destroyed. The inspector is answered at the start of each call
 * that steps the world, and may change or pause the world there. The world's log hears why it failed. A second call is
 * VY_ERROR_ARGUMENT, and on the web any is VY_ERROR_UNSUPPORTED. */
VY_API vy_status vy_inspect(vy_world *world, const char *description, const vy_inspect_options *options);

VY_END_C
#endif
