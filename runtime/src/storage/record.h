/* Entity ids and the records that say where each entity is. */
#ifndef VOLERY_RECORD_H
#define VOLERY_RECORD_H

#include "state.h"

enum { VY_LAST_GENERATION = (1 << (64 - VY_GENERATION_SHIFT)) - 1 };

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
    return (vy_rows){world->tables.items[vy_record_table(record)], vy_record_row(record), 1};
}

static inline void vy_record_place(vy_world *world, vy_entity entity, const vy_table *table, uint32_t row) {
    world->directory.records[vy_index_of(entity)] = vy_record_make(entity >> 32, table->id, row);
}

/* Sets aside what a stage needs for this many records and tables, so that no system is left out for want of memory. */
bool vy_stages_reserve(vy_world *world, size_t records, size_t tables);
/* Drops the dead from world->births. */
void vy_births_prune(vy_world *world);
vy_status vy_ids_grow(vy_world *world, size_t count);

/* After this, `count` ids can be taken and born without failure. */
static inline vy_status vy_ids_reserve(vy_world *world, size_t count) {
    bool fits = world->directory.record_count + count <= world->record_capacity &&
                (!world->keeps_order || world->births.count + count <= world->births.capacity);
    return fits ? VY_OK : vy_ids_grow(world, count);
}

/* The id is not alive until it is placed. */
static inline vy_entity vy_id_take(vy_world *world) {
    uint32_t index = world->first_free;
    if (index == VY_NO_INDEX) {
        index = world->directory.record_count++;
        world->directory.records[index] = vy_record_make(1, 0, 0);
    } else {
        world->first_free = vy_record_row(world->directory.records[index]);
    }
    return vy_entity_at(world, index);
}

static inline void vy_id_release(vy_world *world, vy_entity entity) {
    uint64_t generation = entity >> 32;
    if (generation == VY_LAST_GENERATION) {
        world->directory.records[vy_index_of(entity)] = 0;
        return;
    }
    world->directory.records[vy_index_of(entity)] = vy_record_make(generation + 1, 0, world->first_free);
    world->first_free = vy_index_of(entity);
}

#endif
