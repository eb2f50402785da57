/* Gives a kernel dense columns. Consecutive rows of plain columns are used where they lie; all else is gathered into
 * the worker's staging memory, and scattered back if the kernel writes it. */
#include "../storage/hierarchy.h"
#include "../storage/query.h"
#include "../storage/store.h"
#include "../storage/value.h"
#include "index.h"
#include "run.h"

typedef enum shape {
    STORED_COLUMN, /* it may be used where it lies */
    MADE_COLUMN,   /* it is put together for each block */
    ONE_POINTER,   /* the same for every row */
} shape;

static shape shape_of(vy_source source) {
    switch (source) {
    case VY_BIND_FIELD:
    case VY_BIND_SCRATCH:
    case VY_BIND_ENTITIES: return STORED_COLUMN;
    case VY_BIND_PARENTS:
    case VY_BIND_PRESENT:
    case VY_BIND_INBOX:
    case VY_BIND_TARGETS:
    case VY_BIND_HAS:
    case VY_BIND_LOOKUP:
    case VY_BIND_REMOTE:
    case VY_BIND_REDUCE: return MADE_COLUMN;
    case VY_BIND_SHARED:
    case VY_BIND_SCENE:
    case VY_BIND_RESOURCE:
    case VY_BIND_INDEX:
    case VY_BIND_COUNT: break;
    }
    return ONE_POINTER;
}

static size_t staged_size(const vy_binding *binding) {
    /* The extra line keeps staged columns off each other's cache sets. */
    return shape_of(binding->source) != ONE_POINTER ? (size_t)binding->place.size * VY_BLOCK_ROWS + VY_CACHE_LINE : 0;
}

size_t vy_staging_size(const vy_system *system) {
    size_t size = 0;
    for (uint32_t k = 0; k < system->binding_count; k++) size += staged_size(&system->bindings[k]);
    return size;
}

static uint32_t row_at(const vy_selection *rows, uint32_t k) {
    return rows->picked ? rows->picked[k] : rows->first + k;
}

static vy_entity entity_at(const vy_selection *rows, uint32_t k) {
    return vy_table_entities(rows->table)[row_at(rows, k)];
}

/* Cells `stride` apart, of which the one at `base` belongs to row `origin`. */
typedef struct cells {
    char *base;
    size_t stride, origin;
} cells;

static inline __attribute__((always_inline)) void transfer_sized(const vy_selection *rows, cells from, char *staged,
                                                                 size_t size, bool scatter) {
    const uint32_t *picked = rows->picked;
    if (picked && from.stride == size && !from.origin) { /* a table's plain column */
#pragma GCC unroll 4
        for (size_t k = 0, count = rows->count; k < count; k++) {
            char *cell = from.base + picked[k] * size;
            memcpy(scatter ? cell : staged + k * size, scatter ? staged + k * size : cell, size);
        }
        return;
    }
    for (size_t k = 0, count = rows->count, first = rows->first; k < count; k++) {
        char *cell = from.base + ((picked ? picked[k] : first + k) - from.origin) * from.stride;
        memcpy(scatter ? cell : staged + k * size, scatter ? staged + k * size : cell, size);
    }
}

static inline __attribute__((always_inline)) void transfer(const vy_selection *rows, cells from, char *staged,
                                                           size_t size, bool scatter) {
    if (size == 4) {
        transfer_sized(rows, from, staged, 4, scatter);
    } else if (size == 8) {
        transfer_sized(rows, from, staged, 8, scatter);
    } else {
        transfer_sized(rows, from, staged, size, scatter);
    }
}

/* No base when the cells are absent, or in a store. */
static cells cells_of(const vy_worker *worker, const vy_binding *binding, const vy_selection *rows) {
    const vy_place *place = &binding->place;
    if (binding->source == VY_BIND_SCRATCH) {
        return (cells){worker->scratch + (size_t)place->offset * VY_BLOCK_ROWS, place->size, rows->first};
    }
    if (binding->source == VY_BIND_ENTITIES)
        return (cells){(char *)vy_table_entities(rows->table), sizeof(vy_entity), 0};
    char *column = place->column_id ? rows->table->archetype.columns[place->column_id] : NULL;
    return (cells){column ? column + place->offset : NULL, place->stride, 0};
}

static void transfer_stored(const vy_world *world, const vy_place *place, const vy_selection *rows, char *staged,
                            bool scatter) {
    const vy_store *store = &world->stores.by_id[place->component];
    for (uint32_t k = 0; k < rows->count; k++, staged += place->size) {
        char *value = vy_store_find(store, vy_index_of(entity_at(rows, k)));
        if (value) {
            vy_copy(scatter ? value + place->offset : staged, scatter ? staged : value + place->offset, place->size);
        } else if (!scatter) {
            memset(staged, 0, place->size);
        }
    }
}

static void *bind_column(const vy_worker *worker, const vy_binding *binding, const vy_selection *rows, char *staged) {
    size_t size = binding->place.size;
    cells from = cells_of(worker, binding, rows);
    if (from.base && !rows->picked && from.stride == size) return from.base + (rows->first - from.origin) * size;
    if (from.base) {
        transfer(rows, from, staged, size, false);
    } else if (binding->place.column_id) {
        memset(staged, 0, size * rows->count);
    } else {
        transfer_stored(worker->world, &binding->place, rows, staged, false);
    }
    return staged;
}

static void bind_present(const vy_world *world, const vy_component *component, const vy_selection *rows, char *staged) {
    if (component->storage == VY_STORAGE_TABLE) {
        memset(staged, rows->table->archetype.columns[component->column_id] != NULL, rows->count);
        return;
    }
    const vy_store *store = &world->stores.by_id[component->id];
    for (uint32_t k = 0; k < rows->count; k++) staged[k] = (char)vy_store_has(store, vy_index_of(entity_at(rows, k)));
}

static void bind_parents(const vy_world *world, const vy_selection *rows, vy_entity *parents) {
    for (uint32_t k = 0; k < rows->count; k++) {
        uint32_t parent = vy_family_of(world, vy_index_of(entity_at(rows, k)))->parent;
        parents[k] = parent == VY_NO_INDEX ? 0 : vy_entity_at(world, parent);
    }
}

static void bind_others(vy_worker *worker, const vy_binding *binding, uint32_t count, char *staged) {
    const vy_world *world = worker->world;
    const vy_entity *ids = worker->data[binding->via];
    const vy_place place = binding->place;
    vy_location *targets = worker->targets;
    if (binding->source == VY_BIND_TARGETS) {
        for (uint32_t k = 0; k < count; k++) {
            targets[k] = vy_locate(world->directory, ids[k]);
            staged[k] = (char)vy_located(targets[k]);
        }
    } else if (binding->source == VY_BIND_HAS) {
        const vy_component *component = vy_component_by_id(world, place.component);
        for (uint32_t k = 0; k < count; k++)
            staged[k] = (char)(vy_located(targets[k]) && vy_has(world, targets[k].columns, ids[k], component));
    } else {
        memset(staged, 0, (size_t)place.size * count);
        for (uint32_t k = 0; k < count; k++, staged += place.size) {
            const char *field = vy_located(targets[k]) ? vy_place_at(world, targets[k], ids[k], &place) : NULL;
            if (field) vy_copy(staged, field, place.size);
        }
    }
}

static void *bind_one(vy_worker *worker, const vy_binding *binding, const vy_selection *rows, char *staged) {
    vy_world *world = worker->world;
    switch (binding->source) {
    case VY_BIND_FIELD:
    case VY_BIND_SCRATCH:
    case VY_BIND_ENTITIES: return bind_column(worker, binding, rows, staged);
    case VY_BIND_PARENTS: bind_parents(world, rows, (void *)staged); break;
    case VY_BIND_PRESENT: bind_present(world, vy_component_by_id(world, binding->place.component), rows, staged); break;
    case VY_BIND_INBOX: return (void *)rows->events;
    case VY_BIND_TARGETS:
    case VY_BIND_HAS:
    case VY_BIND_LOOKUP: bind_others(worker, binding, rows->count, staged); break;
    case VY_BIND_REMOTE:
    case VY_BIND_REDUCE: break;
    case VY_BIND_SHARED: return rows->table->archetype.columns[binding->place.column_id];
    case VY_BIND_SCENE: return world->stores.by_id[binding->place.component].scene;
    case VY_BIND_RESOURCE: return world->executor->resources[binding->id];
    case VY_BIND_INDEX: return world->indexes->spaces[binding->id];
    case VY_BIND_COUNT: return &world->queries.by_id[binding->id].count;
    }
    return staged;
}

bool vy_bind_in_place(vy_worker *worker, const vy_binding *binding, vy_table *table, void **data, size_t *stride) {
    const vy_selection start = {.table = table};
    *stride = 0;
    if (shape_of(binding->source) == ONE_POINTER) {
        *data = bind_one(worker, binding, &start, NULL);
        return true;
    }
    if (shape_of(binding->source) == MADE_COLUMN) return false;
    cells from = cells_of(worker, binding, &start);
    *data = from.base;
    if (binding->source != VY_BIND_SCRATCH) *stride = from.stride;
    return from.base && from.stride == binding->place.size;
}

bool vy_bind(vy_worker *worker, const vy_system *system, const vy_selection *rows) {
    const vy_binding *bindings = system->bindings;
    void **data = worker->data;
    uint32_t k = 0;
    for (uint32_t direct = rows->picked ? 0 : system->direct_count; k < direct; k++) {
        data[k] = (char *)rows->table->archetype.columns[bindings[k].place.column_id] +
                  (size_t)rows->first * bindings[k].place.size;
    }
    bool staged_writes = false;
    for (char *staged = worker->staging; k < system->binding_count; k++) {
        data[k] = bind_one(worker, &bindings[k], rows, staged);
        if (data[k] != staged) continue;
        staged_writes |= bindings[k].writes;
        staged += staged_size(&bindings[k]);
    }
    return staged_writes;
}

static void defer_totals(const vy_block *block, const vy_binding *binding, const char *column) {
    uint64_t identity = 0;
    vy_combine_identity(binding->scalar, binding->combine, &identity);
    if (binding->source == VY_BIND_REDUCE) {
        vy_combine_into(binding->scalar, binding->combine, &identity, column, block->count);
        vy_command_combine(block, binding, 0, &identity);
        return;
    }
    const vy_entity *targets = block->data[binding->via];
    for (uint32_t k = 0; k < block->count; k++, column += binding->place.size) {
        uint64_t value = 0;
        memcpy(&value, column, binding->place.size);
        if (value != identity) vy_command_combine(block, binding, targets[k], column);
    }
}

static void write_back(vy_worker *worker, const vy_block *block, const vy_selection *rows) {
    char *staged = worker->staging;
    for (uint32_t k = 0; k < block->system->binding_count; k++) {
        const vy_binding *binding = &block->system->bindings[k];
        if (worker->data[k] != staged) continue;
        if (binding->source == VY_BIND_REMOTE || binding->source == VY_BIND_REDUCE) {
            defer_totals(block, binding, staged);
        } else if (binding->writes) {
            cells to = cells_of(worker, binding, rows);
            if (to.base) transfer(rows, to, staged, binding->place.size, true);
            if (!to.base && !binding->place.column_id)
                transfer_stored(worker->world, &binding->place, rows, staged, true);
        }
        staged += staged_size(binding);
    }
}

void vy_bind_and_run(vy_worker *worker, const vy_task *task, vy_selection selection) {
    vy_block block = task->block;
    block.count = selection.count;
    block.data = worker->data;
    block.commands = worker->commands;
    block.commands->table = selection.table;
    if (block.system->touches.count && selection.table)
        vy_bit_set_atomic(selection.table->archetype.visited, block.system->query.id);
    bool staged_writes = vy_bind(worker, block.system, &selection);
    task->kernel(&block);
    if (staged_writes) write_back(worker, &block, &selection);
}

void vy_clear_kernel(const vy_block *block) {
    for (uint32_t k = 0; k < block->system->binding_count; k++) {
        memset(block->data[k], 0, (size_t)block->count * block->system->bindings[k].place.size);
    }
}

void vy_mark_kernel(const vy_block *block) {
    uint64_t *bits = block->world->stores.by_id[block->system->marks->id].bits.items;
    const vy_entity *entities = block->data[0];
    for (uint32_t k = 0; k < block->count; k++) vy_bit_set_atomic(bits, vy_index_of(entities[k]));
}
