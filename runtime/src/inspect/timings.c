/* Each system's recent time. It shares the workers' counts with the profiler, and only reads how they grow in a lap, so
 * the program may start and stop that as it likes. */
#include "../exec/run.h"
#include "agent.h"

/* The mean is of about so many runs. */
enum { RECENT_RUNS = 60 };

bool vy_count_times(vy_world *world) {
    size_t size = world->directory.schema->system_count * sizeof(uint64_t) + VY_CACHE_LINE;
    for (uint32_t k = 0; k < world->options.threads; k++) {
        vy_worker *worker = &world->executor->workers[k];
        if (!worker->system_ns) worker->system_ns = vy_allocate_zeroed(VY_MEMORY(world), size);
        if (!worker->system_ns) return false;
    }
    return true;
}

static uint64_t total_of(const vy_world *world, uint32_t system) {
    uint64_t ns = 0;
    for (uint32_t k = 0; k < world->options.threads; k++) {
        const uint64_t *counts = world->executor->workers[k].system_ns;
        ns += counts ? counts[system] : 0;
    }
    return ns;
}

void vy_timings_begin_lap(vy_agent *agent) {
    (void)vy_count_times(agent->world);
    for (uint32_t k = 0; k < agent->world->directory.schema->system_count; k++)
        agent->timings[k].total_ns = total_of(agent->world, k);
}

void vy_timings_end_lap(vy_agent *agent) {
    const vy_world *world = agent->world;
    for (uint32_t k = 0; k < world->directory.schema->system_count; k++) {
        vy_timing *timing = &agent->timings[k];
        uint64_t ns = total_of(world, k) - timing->total_ns;
        if (!ns) continue;
        timing->runs += timing->runs < RECENT_RUNS;
        timing->mean_ms += ((double)ns / 1e6 - timing->mean_ms) / timing->runs;
    }
    /* The profiler clears these only while it is on, and a trace must not start with ours. */
    for (uint32_t k = 0; !world->executor->profile.mode && k < world->options.threads; k++)
        world->executor->workers[k].busy_from = 0;
}
