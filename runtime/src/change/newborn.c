/* Tells which entities the running flush has spawned. Few flushes ask, so a spawn leaves no note: the round's commands
 * are read again when one does, or before the next round takes their place.
 *
 * A bit for each index is enough, since whatever takes an index later in the flush is newborn too. */
#include "change.h"

static bool note(vy_world *world, uint32_t index) {
    vy_newborn *newborn = &world->changes->newborn;
    if (!VY_RESERVE(VY_MEMORY(world), newborn->bits, index / 64 + 1) ||
        !VY_PUSH(VY_MEMORY(world), newborn->indices, index))
        return false;
    while (newborn->bits.count <= index / 64) newborn->bits.items[newborn->bits.count++] = 0;
    vy_bit_set(newborn->bits.items, index);
    return true;
}

static void note_round(vy_world *world) {
    const vy_segments *segments = &world->commands->applying;
    if (world->changes->newborn.has_round) return;
    world->changes->newborn.has_round = true;
    for (const vy_segment *segment = segments->items; segment < segments->items + segments->count; segment++) {
        for (size_t at = segment->begin; at < segment->end; at += vy_applying_at(segment, at)->size) {
            const vy_command *command = vy_applying_at(segment, at);
            vy_entity spawned = command->kind == VY_COMMAND_SPAWN ? vy_resolve(world, command->entity) : 0;
            if (spawned && !note(world, vy_index_of(spawned))) vy_fail(world, VY_ERROR_MEMORY);
        }
    }
}

void vy_newborn_note(vy_world *world, vy_rows rows) {
    for (uint32_t row = rows.first; row < rows.first + rows.count; row++) {
        if (!note(world, vy_index_of(vy_table_entities(rows.table)[row]))) vy_fail(world, VY_ERROR_MEMORY);
    }
}

bool vy_is_newborn(vy_world *world, vy_entity entity) {
    note_round(world);
    const vy_newborn *newborn = &world->changes->newborn;
    return vy_bitset_has(newborn->bits.items, newborn->bits.count, vy_index_of(entity));
}

void vy_newborn_end_round(vy_world *world) {
    vy_newborn *newborn = &world->changes->newborn;
    if (world->commands->queue.count) {
        note_round(world);
    } else {
        while (newborn->indices.count)
            vy_bit_clear(newborn->bits.items, newborn->indices.items[--newborn->indices.count]);
    }
    newborn->has_round = false;
}
