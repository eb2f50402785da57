/* The entity index: for each index that an id can have, a record of its generation, table and row.
 *
 * A live entity's record leads to the row that holds its id. The others are in table 0. A free record has the
 * generation of the next id. A *promised* one belongs to a spawn that waits for the flush. An index that has used up
 * its generations has the record 0, and is never used again. */
#ifndef VOLERY_STORAGE_ENTITY_INDEX_H
#define VOLERY_STORAGE_ENTITY_INDEX_H

#include "state.h"

enum { VY_LAST_GENERATION = (1 << (64 - VY_GENERATION_SHIFT)) - 1 };

/* The row of a promised record. */
enum { VY_PROMISED = 1 };

static inline uint32_t vy_index_of(vy_entity entity) {
    return (uint32_t)entity;
}

static inline uint64_t vy_record_make(uint64_t generation, uint64_t table, uint64_t row) {
    return generation << VY_GENERATION_SHIFT | table << VY_ROW_BITS | row;
}

static inline uint32_t vy_record_table(uint64_t record) {
    return record >> VY_ROW_BITS & ((1U << VY_TABLE_BITS) - 1);
}

static inline uint32_t vy_record_row(uint64_t record) {
    return record & ((1U << VY_ROW_BITS) - 1);
}

static inline vy_entity vy_entity_at(const vy_world *world, uint32_t index) {
    return world->directory.records[index] >> VY_GENERATION_SHIFT << 32 | index;
}

/* The row of an entity that is known to be alive. */
static inline vy_rows vy_row_of(const vy_world *world, vy_entity entity) {
    uint64_t record = world->directory.records[vy_index_of(entity)];
    return (vy_rows){world->tables.by_id.items[vy_record_table(record)], vy_record_row(record), 1};
}

/* Its row, or no table when it is not alive. */
static inline vy_rows vy_find(const vy_world *world, vy_entity entity) {
    if (vy_index_of(entity) >= world->directory.record_count) return (vy_rows){0};
    if (world->directory.records[vy_index_of(entity)] >> VY_GENERATION_SHIFT != entity >> 32) return (vy_rows){0};
    return vy_row_of(world, entity);
}

/* Drops the dead from the order of creation. */
void vy_births_prune(vy_world *world);
vy_status vy_ids_grow(vy_world *world, size_t count);

/* After this, `count` ids can be taken without failure. */
static inline vy_status vy_ids_reserve(vy_world *world, size_t count) {
    const vy_entity_index *entities = &world->entities;
    bool fits = world->directory.record_count + count <= entities->capacity + entities->free.count &&
                (!entities->keeps_order || entities->births.count + count <= entities->births.capacity);
    return fits ? VY_OK : vy_ids_grow(world, count);
}

/* Adds the entity to the order of creation, which must have room. */
static inline void vy_births_add(vy_world *world, vy_entity entity) {
    world->entities.birth_of.items[vy_index_of(entity)] = (uint32_t)world->entities.births.count;
    world->entities.births.items[world->entities.births.count++] = entity;
}

/* The id is promised, and not alive until it is placed. */
static inline vy_entity vy_id_take(vy_world *world) {
    vy_entities *free_ids = &world->entities.free;
    vy_entity entity =
        free_ids->count ? free_ids->items[--free_ids->count] : UINT64_C(1) << 32 | world->directory.record_count++;
    VY_ASSERT(world->directory.record_count <= world->entities.capacity);
    world->directory.records[vy_index_of(entity)] = vy_record_make(entity >> 32, 0, VY_PROMISED);
    if (world->entities.keeps_order) vy_births_add(world, entity);
    return entity;
}

/* The id that vy_id_take will give after `skipped` others. */
static inline vy_entity vy_id_coming(const vy_world *world, uint32_t skipped) {
    const vy_entities *free_ids = &world->entities.free;
    if (skipped < free_ids->count) return free_ids->items[free_ids->count - 1 - skipped];
    return UINT64_C(1) << 32 | (world->directory.record_count + skipped - free_ids->count);
}

static inline void vy_id_release(vy_world *world, vy_entity entity) {
    VY_ASSERT(vy_entity_at(world, vy_index_of(entity)) == entity);
    uint64_t generation = (entity >> 32) + 1;
    world->directory.records[vy_index_of(entity)] =
        generation > VY_LAST_GENERATION ? 0 : vy_record_make(generation, 0, 0);
    if (generation <= VY_LAST_GENERATION)
        world->entities.free.items[world->entities.free.count++] = generation << 32 | vy_index_of(entity);
}

/* Alive, or promised. */
static inline bool vy_addressable(const vy_world *world, vy_entity entity) {
    if (vy_index_of(entity) >= world->directory.record_count) return false;
    uint64_t record = world->directory.records[vy_index_of(entity)];
    return record >> VY_GENERATION_SHIFT == entity >> 32 && (vy_record_table(record) || vy_record_row(record));
}

#endif
