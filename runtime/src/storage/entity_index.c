/* Grows the entity index, and keeps the order of creation where the schema needs it. */
#include "entity_index.h"

#include "column.h"
#include "part.h"
#include "store.h"

void vy_births_prune(vy_world *world) {
    size_t kept = 0;
    for (size_t k = 0; k < world->entities.births.count; k++) {
        if (vy_find(world, world->entities.births.items[k]).table)
            world->entities.births.items[kept++] = world->entities.births.items[k];
    }
    world->entities.births.count = kept;
}

vy_status vy_ids_grow(vy_world *world, size_t count) {
    vy_directory *directory = &world->directory;
    size_t wanted = directory->record_count + count;
    /* Assumes that no record is free, and counts the free ones only if the limit would otherwise be passed. */
    for (uint32_t index = world->entities.first_free; wanted > VY_MAX_ENTITIES && index != VY_NO_INDEX; wanted--)
        index = vy_record_row(directory->records[index]);
    if (wanted > VY_MAX_ENTITIES) return VY_ERROR_LIMIT;
    if (wanted > world->entities.capacity) {
        size_t capacity = vy_next_capacity(world->entities.capacity, wanted);
        void *records = directory->records;
        if (!vy_stores_reserve_marks(world, capacity) ||
            !vy_column_resize(world, &records, 0, directory->record_count * sizeof(uint64_t),
                              capacity * sizeof(uint64_t))) {
            return VY_ERROR_MEMORY;
        }
        directory->records = records;
        world->entities.capacity = (uint32_t)capacity;
    }
    if (world->entities.keeps_order && world->entities.births.count + count > world->entities.births.capacity) {
        vy_births_prune(world);
        /* Leaves slack in proportion to the list, so that pruning takes amortised constant time. */
        if (!VY_RESERVE(VY_MEMORY(world), world->entities.births, world->entities.births.count * 2 + count))
            return VY_ERROR_MEMORY;
    }
    return VY_OK;
}

bool vy_alive(const vy_world *world, vy_entity entity) {
    return vy_find(world, entity).table != NULL;
}

static bool init(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    world->entities.first_free = VY_NO_INDEX;
    for (uint32_t id = 0; id < schema->query_count; id++) {
        const vy_component *rank = schema->queries[id]->rank;
        world->entities.keeps_order |= rank && rank->column_count;
    }
    return true;
}

static void release(vy_world *world) {
    vy_column_release(world, world->directory.records);
}

static void roll_back(vy_pass *pass) {
    vy_world *world = pass->world;
    vy_directory *directory = &world->directory;
    size_t count = vy_pass_count(pass, directory->record_count);
    if (pass->purpose == VY_PREPARE && count > world->entities.capacity)
        pass->failed |= vy_ids_reserve(world, count - directory->record_count) != VY_OK;
    vy_pass_memory(pass, directory->records, count * sizeof *directory->records);
    if (pass->purpose == VY_RESTORE) directory->record_count = (uint32_t)count;
}

const vy_part vy_entities_part = {
    VY_PART(entities),
    VY_MEMBERS(VY_OTHER(vy_entity_index, capacity), VY_STATE(vy_entity_index, alive),
               VY_STATE(vy_entity_index, first_free), VY_OTHER(vy_entity_index, keeps_order),
               VY_STATE_ARRAY(vy_entity_index, births)),
    .init = init,
    .release = release,
    .rollback = roll_back,
};
