/* Reads the conditions of `while` from the scene, and keeps the clock that stands still with a phase. */
#include "conditions.h"

#include "../storage/store.h"

static bool has_value(const void *field, uint32_t size, uint64_t value) {
    switch (size) {
    case sizeof(uint8_t): return memcmp(field, &(uint8_t){(uint8_t)value}, sizeof(uint8_t)) == 0;
    case sizeof(uint16_t): return memcmp(field, &(uint16_t){(uint16_t)value}, sizeof(uint16_t)) == 0;
    case sizeof(uint32_t): return memcmp(field, &(uint32_t){(uint32_t)value}, sizeof(uint32_t)) == 0;
    default: return memcmp(field, &value, sizeof value) == 0;
    }
}

void vy_conditions_read(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    for (uint32_t k = 0; k < schema->condition_count; k++) {
        const vy_condition *condition = &schema->conditions[k];
        const char *scene = vy_shared_value(world->stores.by_id[condition->place.component].scene);
        world->executor->holds[k] =
            has_value(scene + condition->place.offset, condition->place.size, condition->value) == condition->equal;
    }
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
