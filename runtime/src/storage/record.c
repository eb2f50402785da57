#include "record.h"

#include "column.h"

bool vy_stages_reserve(vy_world *world, size_t records, size_t tables) {
    for (size_t k = 0; k < world->stored.count; k++) {
        const vy_component *marks = world->stored.items[k];
        if (marks->traits & VY_TRAIT_INTERNAL &&
            !VY_RESERVE(VY_MEMORY(world), world->stores[marks->id].bits, records / 64 + 1)) {
            return false;
        }
    }
    size_t jobs = records / VY_SMALL_JOB_ROWS + tables + VY_HOOK_JOBS;
    return VY_RESERVE(VY_MEMORY(world), world->jobs, jobs) && VY_RESERVE(VY_MEMORY(world), world->outputs, jobs);
}

void vy_births_prune(vy_world *world) {
    size_t kept = 0;
    for (size_t k = 0; k < world->births.count; k++) {
        if (vy_find(world, world->births.items[k]).table) world->births.items[kept++] = world->births.items[k];
    }
    world->births.count = kept;
}

vy_status vy_ids_grow(vy_world *world, size_t count) {
    vy_directory *directory = &world->directory;
    size_t wanted = directory->record_count + count;
    /* Free records are not counted, except where that would refuse ids that are there to be had. */
    for (uint32_t index = world->first_free; wanted > VY_MAX_ENTITIES && index != VY_NO_INDEX; wanted--)
        index = vy_record_row(directory->records[index]);
    if (wanted > VY_MAX_ENTITIES) return VY_ERROR_LIMIT;
    if (wanted > world->record_capacity) {
        size_t capacity = vy_next_capacity(world->record_capacity, wanted);
        void *records = directory->records;
        if (!vy_stages_reserve(world, capacity, world->tables.count) ||
            !vy_column_resize(world, &records, 0, directory->record_count * sizeof(uint64_t),
                              capacity * sizeof(uint64_t))) {
            return VY_ERROR_MEMORY;
        }
        directory->records = records;
        world->record_capacity = (uint32_t)capacity;
    }
    if (world->keeps_order && world->births.count + count > world->births.capacity) {
        vy_births_prune(world);
        /* With slack, so that the next walk is as far off as this one was long. */
        if (!VY_RESERVE(VY_MEMORY(world), world->births, world->births.count * 2 + count)) return VY_ERROR_MEMORY;
    }
    return VY_OK;
}
