/* Reads the conditions of `while` from the scene, and keeps the clock that stands still with a phase. */
#include "conditions.h"

#include "../core/bits.h"
#include "../storage/store.h"

/* A negative value has more bits of sign than a narrow field. */
static bool has_value(const void *field, uint32_t size, uint64_t value) {
    return vy_unsigned_at(field, size) == (value & UINT64_MAX >> (64 - 8 * size));
}

bool vy_is_met(const vy_world *world, const vy_condition *condition) {
    const char *scene = vy_shared_value(world->stores.by_id[condition->place.component].scene);
    return has_value(scene + condition->place.offset, condition->place.size, condition->value) == condition->equal;
}

void vy_conditions_read(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    for (uint32_t k = 0; k < schema->condition_count; k++)
        world->executor->holds[k] = vy_is_met(world, &schema->conditions[k]);
}

void vy_clock_set_tick(vy_world *world, vy_tick tick) {
    const vy_schema *schema = world->directory.schema;
    vy_tick missed = 0;
    for (uint32_t k = 0; k < schema->clock_count; k++) {
        if (schema->clocks[k].dates) missed = world->clock.pauses[k].world_ticks;
    }
    world->clock.tick = tick;
    /* Where a frame phase parts two fixed ones, the earlier is already at the frame's end. */
    world->clock.now = tick > missed ? tick - missed : 0;
}
