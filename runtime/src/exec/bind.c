/* Gives a kernel dense columns. Consecutive rows of plain columns are used where they lie; all else is gathered into
 * the worker's staging memory, and scattered back if the kernel writes it. */
#include "../core/cells.h"
#include "../storage/query.h"
#include "../storage/store.h"
#include "../storage/value.h"
#include "index.h"
#include "run.h"

/* The most that it needs of the worker's staging memory. */
static size_t staged_size(const vy_binding *binding) {
    switch (binding->source) {
    case VY_BIND_FIELD:
    case VY_BIND_SCRATCH:
    case VY_BIND_ENTITIES:
    case VY_BIND_PARENTS:
    case VY_BIND_PRESENT:
    case VY_BIND_ROOM:
    case VY_BIND_SUMS:
    /* The extra line keeps staged columns off each other's cache sets. */
    case VY_BIND_REDUCE: return (size_t)binding->place.size * VY_BLOCK_ROWS + VY_CACHE_LINE;
    case VY_BIND_INBOX:
    case VY_BIND_SHARED:
    case VY_BIND_SCENE:
    case VY_BIND_RESOURCE:
    case VY_BIND_INDEX:
    case VY_BIND_LISTING:
    case VY_BIND_COUNT: break;
    }
    return 0;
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

/* Where row 0 would be. No base when the cells are absent, or in a store. */
static vy_cells cells_of(const vy_worker *worker, const vy_binding *binding, const vy_selection *rows) {
    const vy_place *place = &binding->place;
    if (binding->source == VY_BIND_SCRATCH) {
        /* In integers, since row 0 lies outside the scratch memory. */
        uintptr_t column = (uintptr_t)(worker->scratch + (size_t)place->offset * worker->scratch_rows);
        return (vy_cells){(char *)(column - (size_t)rows->first * place->size), place->size, place->size};
    }
    if (binding->source == VY_BIND_ENTITIES)
        return (vy_cells){(char *)vy_table_entities(rows->table), place->size, place->size};
    if (binding->source == VY_BIND_PARENTS)
        return (vy_cells){rows->table->archetype.columns[vy_parent_column(worker->world)], place->size, place->size};
    char *column = place->column_id ? rows->table->archetype.columns[place->column_id] : NULL;
    return (vy_cells){column ? column + place->offset : NULL, place->stride, place->size};
}

/* Moves a column between its cells and the staging memory. */
static void transfer(const vy_worker *worker, const vy_binding *binding, vy_cells cells, const vy_selection *rows,
                     char *staged, bool scatter) {
    if (!cells.base && !binding->place.column_id) {
        transfer_stored(worker->world, &binding->place, rows, staged, scatter);
    } else if (!cells.base) {
        if (!scatter) memset(staged, 0, cells.size * rows->count);
    } else if (rows->picked) {
        scatter ? vy_cells_scatter(cells, rows->picked, staged, rows->count)
                : vy_cells_gather(staged, cells, rows->picked, rows->count);
    } else {
        char *cell = cells.base + rows->first * cells.stride;
        for (uint32_t k = 0; k < rows->count; k++, cell += cells.stride, staged += cells.size)
            vy_copy(scatter ? cell : staged, scatter ? staged : cell, cells.size);
    }
}

static void *bind_column(const vy_worker *worker, const vy_binding *binding, const vy_selection *rows, char *staged) {
    vy_cells cells = cells_of(worker, binding, rows);
    if (cells.base && !rows->picked && cells.stride == cells.size) return cells.base + rows->first * cells.size;
    transfer(worker, binding, cells, rows, staged, false);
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

static void *bind_one(vy_worker *worker, const vy_system *system, const vy_binding *binding, const vy_selection *rows,
                      char *staged) {
    vy_world *world = worker->world;
    switch (binding->source) {
    case VY_BIND_FIELD:
    case VY_BIND_SCRATCH:
    case VY_BIND_PARENTS:
    case VY_BIND_ENTITIES: return bind_column(worker, binding, rows, staged);
    case VY_BIND_PRESENT: bind_present(world, vy_component_by_id(world, binding->place.component), rows, staged); break;
    case VY_BIND_INBOX: return (void *)rows->events;
    case VY_BIND_SUMS: return vy_sums_room(worker, system, binding, rows->count, staged);
    case VY_BIND_ROOM:
    case VY_BIND_REDUCE: break;
    case VY_BIND_SHARED: return rows->table->archetype.columns[binding->place.column_id];
    case VY_BIND_SCENE: return world->stores.by_id[binding->place.component].scene;
    case VY_BIND_RESOURCE: return world->executor->resources[binding->id];
    case VY_BIND_INDEX: return world->indexes->spaces[binding->id];
    case VY_BIND_LISTING: return world->queries.listings[binding->id].entities.items;
    case VY_BIND_COUNT: return &world->queries.by_id[binding->id].count;
    }
    return staged;
}

bool vy_bind(vy_worker *worker, const vy_system *system, const vy_selection *rows) {
    const vy_binding *bindings = system->bindings;
    void **data = worker->data;
    uint32_t k = 0;
    if (!rows->picked && system->direct_count) {
        void *const *columns = rows->table->archetype.columns;
        for (size_t direct = system->direct_count, first = rows->first; k < direct; k++)
            data[k] = (char *)columns[bindings[k].place.column_id] + first * bindings[k].place.size;
    }
    bool staged_writes = false;
    for (char *staged = worker->staging; k < system->binding_count; k++) {
        data[k] = bind_one(worker, system, &bindings[k], rows, staged);
        if (data[k] != staged) continue;
        staged_writes |= bindings[k].writes;
        staged += staged_size(&bindings[k]);
    }
    return staged_writes;
}

static void write_back(vy_worker *worker, const vy_system *system, const vy_selection *rows) {
    char *staged = worker->staging;
    for (uint32_t k = 0; k < system->binding_count; k++) {
        const vy_binding *binding = &system->bindings[k];
        if (worker->data[k] != staged) continue;
        if (binding->source == VY_BIND_REDUCE) {
            vy_sums_reduce(worker, binding, staged, rows->count);
        } else if (binding->writes) {
            transfer(worker, binding, cells_of(worker, binding, rows), rows, staged, true);
        }
        staged += staged_size(binding);
    }
}

void vy_bind_and_run(vy_worker *worker, const vy_task *task, const vy_selection *rows) {
    vy_block block = task->block;
    const vy_system *system = block.system;
    block.count = rows->count;
    block.table = rows->table;
    block.data = worker->data;
    block.commands = worker->commands;
    block.streams = worker->commands->streams;
    if (system->form == VY_FORM_TABLE) block.commands->table = rows->table;
    if (system->touches.count && system->form != VY_FORM_ONCE)
        vy_bit_set_atomic(rows->table->archetype.visited, system->query.id);
    bool staged_writes = vy_bind(worker, system, rows);
    task->kernel(&block);
    if (staged_writes) write_back(worker, system, rows);
    if (system->defers) vy_buffer_seal(worker->commands, system);
}

void vy_clear_kernel(const vy_block *block) {
    for (uint32_t k = 0; k < block->system->binding_count; k++) {
        memset(block->data[k], 0, (size_t)block->count * block->system->bindings[k].place.size);
    }
}

void vy_mark_kernel(const vy_block *block) {
    vy_store *store = &block->world->stores.by_id[block->system->marks->id];
    uint64_t *bits = store->bits.items;
    __atomic_fetch_add(&store->count, block->count, __ATOMIC_RELAXED);
    const vy_entity *entities = block->data[0];
    for (uint32_t k = 0; k < block->count; k++) vy_bit_set_atomic(bits, vy_index_of(entities[k]));
}
