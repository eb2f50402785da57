/* The world that holds the past. It has one thread, and neither the program's log nor its `before_tick`. */
#include <inttypes.h>

#include "../exec/run.h"
#include "../world/parts.h"
#include "agent.h"

vy_world *vy_shadow_show(vy_agent *agent, const vy_image *image) {
    const vy_world *live = agent->world;
    vy_world_options options = {
        .threads = 1, .isa = live->options.isa, .allocator = live->options.allocator, .outgoing_limit = 1};
    if (!agent->shadow && vy_world_create(live->directory.schema, &options, &agent->shadow) != VY_OK) return NULL;
    if (agent->shown != image->serial && !vy_image_restore(image, agent->shadow)) return NULL;
    agent->shown = image->serial;
    for (uint32_t k = 0; k < live->directory.schema->resource_count; k++)
        agent->shadow->executor->resources[k] = live->executor->resources[k];
    return agent->shadow;
}

/* Not vy_world_destroy, which would run hooks. */
void vy_shadow_release(vy_agent *agent) {
    if (!agent->shadow) return;
    vy_parts_release(agent->shadow);
    vy_release(VY_MEMORY(agent->world), agent->shadow);
    agent->shadow = NULL;
    agent->shown = 0;
}

const vy_moment *vy_request_tick(vy_request *request, vy_tick tick) {
    const vy_history *history = &request->agent->history;
    const vy_moment *moment = vy_history_tick(history, tick);
    if (moment) return moment;
    if (history->moments.count) {
        vy_request_fail(request, "Tick %" PRIu32 " is not recorded; the history has ticks %" PRIu32 " to %" PRIu32 ".",
                        tick, vy_history_first(history), vy_history_last(history));
    } else if (history->most_ticks) {
        vy_request_fail(request,
                        "There is no history, since the world does not fit in its %" PRIu64
                        " KiB; raise `memory` in vy_inspect_options.",
                        (uint64_t)history->imager.limit >> 10);
    } else {
        vy_request_fail(request, "The program keeps no history; see `seconds` in vy_inspect_options.");
    }
    return NULL;
}
