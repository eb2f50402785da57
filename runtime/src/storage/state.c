/* What all layers need of a world: its log, its clock, and what it is in the middle of. */
#include <stdarg.h>
#include <stdio.h>

#include "../core/hash.h"
#include "part.h"

enum { DEFAULT_RATE = 60 };

void vy_world_log(const vy_world *world, vy_log_level level, const char *format, ...) {
    if (!world->options.log) return;
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    world->options.log(world->options.log_user, level, message);
}

void vy_pass_array(vy_pass *pass, void *array, size_t item_size) {
    vy_bytes view; /* every VY_ARRAY has this shape */
    memcpy(&view, array, sizeof view);
    size_t count = vy_pass_count(pass, view.count);
    if (pass->purpose == VY_PREPARE && count > view.capacity)
        pass->failed |= !vy_grow(VY_MEMORY(pass->world), &view.items, view.count, &view.capacity, count, item_size);
    if (pass->purpose == VY_RESTORE) view.count = count;
    vy_pass_memory(pass, view.items, count * item_size);
    if (!vy_pass_reads_world(pass)) memcpy(array, &view, sizeof view);
}

const vy_part vy_activity_part = {
    VY_PART(activity),
    VY_MEMBERS(VY_OTHER(vy_activity, running), VY_OTHER(vy_activity, defer_depth), VY_OTHER(vy_activity, failure)),
};

static bool init_clock(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    vy_world_clock *clock = &world->clock;
    clock->seed = world->options.seed;
    clock->seed_bits = (uint32_t)vy_hash_word(0, clock->seed);
    clock->rate = DEFAULT_RATE;
    for (uint32_t k = schema->clock_count; k-- > 0;) {
        if (schema->clocks[k].rate) clock->rate = schema->clocks[k].rate;
        clock->has_fixed_phase |= schema->clocks[k].rate != 0;
    }
    return VY_ALLOCATE(world, clock->ticks, schema->clock_count) &&
           VY_ALLOCATE(world, clock->pauses, schema->clock_count) &&
           VY_ALLOCATE(world, clock->inits, schema->hook_count);
}

static void roll_back_clock(vy_pass *pass) {
    vy_pass_memory(pass, pass->world->clock.ticks, pass->world->directory.schema->clock_count * sizeof(vy_tick));
    vy_pass_memory(pass, pass->world->clock.pauses, pass->world->directory.schema->clock_count * sizeof(vy_pause));
    vy_pass_memory(pass, pass->world->clock.inits, pass->world->directory.schema->hook_count * sizeof(bool));
}

const vy_part vy_clock_part = {
    VY_PART(clock),
    VY_MEMBERS(VY_STATE(vy_world_clock, seed), VY_STATE(vy_world_clock, seed_bits), VY_OTHER(vy_world_clock, rate),
               VY_OTHER(vy_world_clock, has_fixed_phase), VY_STATE(vy_world_clock, began),
               VY_STATE(vy_world_clock, initialized), VY_OWNED(vy_world_clock, inits), VY_STATE(vy_world_clock, tick),
               VY_STATE(vy_world_clock, now), VY_OWNED(vy_world_clock, ticks), VY_OWNED(vy_world_clock, pauses),
               VY_STATE(vy_world_clock, epoch), VY_STATE(vy_world_clock, frames), VY_STATE(vy_world_clock, lag),
               VY_STATE(vy_world_clock, time)),
    .init = init_clock,
    .rollback = roll_back_clock,
};
