/* The entity index: for each index that an id can have, a record of its generation, table and row.
 *
 * A live entity's record leads to the row that holds its id. A free record is in table 0, and has the generation of the
 * next id. An index that has used up its generations has the record 0, and is never used again. */
#ifndef VOLERY_STORAGE_ENTITY_INDEX_H
#define VOLERY_STORAGE_ENTITY_INDEX_H

#include "state.h"

enum { VY_LAST_GENERATION = (1 << (64 - VY_GENERATION_SHIFT)) - 1 };

/* A provisional id (see command/provisional.c) holds, from the top: this flag, the epoch, the thread, and that thread's
 * count of spawns. */
#define VY_PROVISIONAL (UINT64_C(1) << 63)
enum { VY_EPOCH_SHIFT = 40, VY_EPOCH_MASK = (1 << 23) - 1, VY_WORKER_SHIFT = 32 };

/* Whether it is a provisional id that the next flush will replace, and not a stale one from before an earlier flush. */
static inline bool vy_is_promised(const vy_world *world, vy_entity entity) {
    return entity & VY_PROVISIONAL && (entity >> VY_EPOCH_SHIFT & VY_EPOCH_MASK) == world->clock.epoch;
}

static inline uint32_t vy_index_of(vy_entity entity) {
    return (uint32_t)entity;
}

static inline uint64_t vy_record_make(uint64_t generation, uint64_t table, uint64_t row) {
    return generation << VY_GENERATION_SHIFT | table << VY_ROW_BITS | row;
}

static inline uint32_t vy_record_table(uint64_t record) {
    return record >> VY_ROW_BITS & ((1U << VY_TABLE_BITS) - 1);
}

/* Of a free record, the next free one. */
static inline uint32_t vy_record_row(uint64_t record) {
    return record & ((1U << VY_ROW_BITS) - 1);
}

static inline vy_entity vy_entity_at(const vy_world *world, uint32_t index) {
    return world->directory.records[index] >> VY_GENERATION_SHIFT << 32 | index;
}

/* Its row, or no table when it is not alive. */
static inline vy_rows vy_find(const vy_world *world, vy_entity entity) {
    if (vy_index_of(entity) >= world->directory.record_count) return (vy_rows){0};
    uint64_t record = world->directory.records[vy_index_of(entity)];
    if (record >> VY_GENERATION_SHIFT != entity >> 32) return (vy_rows){0};
    return (vy_rows){world->tables.by_id.items[vy_record_table(record)], vy_record_row(record), 1};
}

/* Alive, or, while changes are deferred, waiting to be spawned. */
static inline bool vy_addressable(const vy_world *world, vy_entity entity) {
    return vy_find(world, entity).table ||
           (world->activity.defer_depth && entity && vy_index_of(entity) < world->directory.record_count &&
            vy_entity_at(world, vy_index_of(entity)) == entity);
}

/* Drops the dead from the order of creation. */
void vy_births_prune(vy_world *world);
vy_status vy_ids_grow(vy_world *world, size_t count);

/* After this, `count` ids can be taken and placed without failure. */
static inline vy_status vy_ids_reserve(vy_world *world, size_t count) {
    bool fits =
        world->directory.record_count + count <= world->entities.capacity &&
        (!world->entities.keeps_order || world->entities.births.count + count <= world->entities.births.capacity);
    return fits ? VY_OK : vy_ids_grow(world, count);
}

/* The id is not alive until it is placed. */
static inline vy_entity vy_id_take(vy_world *world) {
    uint32_t index = world->entities.first_free;
    if (index == VY_NO_INDEX) {
        VY_ASSERT(world->directory.record_count < world->entities.capacity);
        index = world->directory.record_count++;
        world->directory.records[index] = vy_record_make(1, 0, 0);
    } else {
        world->entities.first_free = vy_record_row(world->directory.records[index]);
    }
    return vy_entity_at(world, index);
}

static inline void vy_id_release(vy_world *world, vy_entity entity) {
    VY_ASSERT(vy_entity_at(world, vy_index_of(entity)) == entity);
    uint64_t generation = entity >> 32;
    if (generation == VY_LAST_GENERATION) {
        world->directory.records[vy_index_of(entity)] = 0;
        return;
    }
    world->directory.records[vy_index_of(entity)] = vy_record_make(generation + 1, 0, world->entities.first_free);
    world->entities.first_free = vy_index_of(entity);
}

#endif
