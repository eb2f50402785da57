/* Where a world's time goes. Measuring changes no result. */
#ifndef VOLERY_PROFILE_H
#define VOLERY_PROFILE_H

#include "volery/world.h"

VY_BEGIN_C

typedef enum vy_profile_mode {
    VY_PROFILE_OFF,
    VY_PROFILE_TIMES,
    VY_PROFILE_TRACE, /* also keeps each stage's span on each thread, up to VY_TRACE_LIMIT of them */
} vy_profile_mode;

enum { VY_TRACE_LIMIT = 4000000 };

typedef struct vy_profile_entry {
    const char *name;  /* of a system, a hook or an index, or "flush" */
    const char *phase; /* "" for a hook or the flush */
    double ms;         /* of a system, summed over threads; of an index or the flush, by the clock */
} vy_profile_entry;

/* Forgets what was measured before. */
VY_API vy_status vy_profile_start(vy_world *world, vy_profile_mode mode);
/* Entries come in running order. False past the last one, or when profiling is off. */
VY_API bool vy_profile_get(const vy_world *world, uint32_t index, vy_profile_entry *entry);
/* Writes Chrome trace JSON, which Perfetto opens. The file appears whole or not at all. */
VY_API vy_status vy_profile_write_trace(const vy_world *world, const char *path);

/* How many searches the world's indexes have served. */
VY_API uint64_t vy_profile_searches(const vy_world *world);

VY_END_C
#endif
