/* Grows the entity index, and keeps the order of creation where the schema needs it. */
#include "entity_index.h"

#include "column.h"
#include "part.h"
#include "store.h"

void vy_births_prune(vy_world *world) {
    vy_entities *births = &world->entities.births;
    size_t count = births->count;
    births->count = 0;
    for (size_t k = 0; k < count; k++) {
        if (vy_addressable(world, births->items[k])) vy_births_add(world, births->items[k]);
    }
}

static bool grow_records(vy_world *world, size_t wanted) {
    vy_entity_index *entities = &world->entities;
    size_t capacity = vy_next_capacity(entities->capacity, wanted);
    void *records = world->directory.records;
    entities->birth_of.count = entities->keeps_order ? world->directory.record_count : 0;
    if (!vy_stores_reserve_marks(world, capacity) || !VY_RESERVE(VY_MEMORY(world), entities->free, capacity) ||
        !VY_RESERVE(VY_MEMORY(world), entities->birth_of, entities->keeps_order ? capacity : 0) ||
        !vy_column_resize(world, &records, 0, world->directory.record_count, capacity, sizeof(uint64_t))) {
        return false;
    }
    world->directory.records = records;
    entities->capacity = (uint32_t)capacity;
    return true;
}

vy_status vy_ids_grow(vy_world *world, size_t count) {
    vy_entity_index *entities = &world->entities;
    size_t wanted = world->directory.record_count + count - entities->free.count;
    if (wanted > VY_MAX_ENTITIES) return VY_ERROR_LIMIT;
    if (wanted > entities->capacity && !grow_records(world, wanted)) return VY_ERROR_MEMORY;
    if (entities->keeps_order && entities->births.count + count > entities->births.capacity) {
        vy_births_prune(world);
        /* With slack, so that the next walk is as far off as this one was long. */
        if (!VY_RESERVE(VY_MEMORY(world), entities->births, entities->births.count * 2 + count)) return VY_ERROR_MEMORY;
    }
    return VY_OK;
}

bool vy_alive(const vy_world *world, vy_entity entity) {
    return vy_find(world, entity).table != NULL;
}

static bool init(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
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
    if (pass->purpose == VY_PREPARE && count > world->entities.capacity) pass->failed |= !grow_records(world, count);
    vy_pass_memory(pass, directory->records, count * sizeof *directory->records);
    if (world->entities.keeps_order) vy_pass_memory(pass, world->entities.birth_of.items, count * sizeof(uint32_t));
    if (pass->purpose == VY_RESTORE) directory->record_count = (uint32_t)count;
}

const vy_part vy_entities_part = {
    VY_PART(entities),
    VY_MEMBERS(VY_OTHER(vy_entity_index, capacity), VY_STATE(vy_entity_index, alive),
               VY_STATE_ARRAY(vy_entity_index, free), VY_OWNED(vy_entity_index, birth_of),
               VY_OTHER(vy_entity_index, keeps_order), VY_STATE_ARRAY(vy_entity_index, births)),
    .init = init,
    .release = release,
    .rollback = roll_back,
};
