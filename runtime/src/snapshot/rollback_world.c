/* The walk over a world's memory. Restoring reuses the tables and arrays that the world has, so in a steady game it is
 * a series of memcpy calls and allocates nothing. */
#include "../storage/store.h"
#include "../storage/table.h"
#include "pass.h"

#define PASS_VALUE(pass, value) vy_pass_memory(pass, &(value), sizeof(value))

#define PASS_ARRAY(pass, array)                                                                                    \
    do {                                                                                                           \
        size_t saved_ = vy_pass_count(pass, (array).count);                                                        \
        if ((pass)->purpose == VY_PREPARE) (pass)->failed |= !VY_RESERVE(VY_MEMORY((pass)->world), array, saved_); \
        if ((pass)->purpose == VY_RESTORE) (array).count = saved_;                                                 \
        vy_pass_memory(pass, (array).items, saved_ * sizeof *(array).items);                                       \
    } while (0)

typedef struct table_note {
    size_t key_size;
    uint32_t id, count;
    bool home, grew;
} table_note;

static void pass_clock(vy_pass *pass) {
    vy_world *world = pass->world;
    const vy_schema *schema = world->directory.schema;
    PASS_VALUE(pass, world->options.seed);
    PASS_VALUE(pass, world->seed);
    PASS_VALUE(pass, world->began);
    PASS_VALUE(pass, world->tick);
    PASS_VALUE(pass, world->now);
    PASS_VALUE(pass, world->frames);
    PASS_VALUE(pass, world->lag);
    PASS_VALUE(pass, world->time);
    PASS_VALUE(pass, world->epoch);
    vy_pass_memory(pass, world->ticks, schema->clock_count * sizeof *world->ticks);
    vy_pass_memory(pass, world->sweeps, schema->system_count * sizeof *world->sweeps);
    for (uint32_t id = 0; id < schema->system_count; id++) {
        uint32_t slices = schema->systems[id].slices;
        if (world->turn_ends[id]) vy_pass_memory(pass, world->turn_ends[id], (slices ? slices : 1) * sizeof(double));
    }
}

static void pass_entities(vy_pass *pass) {
    vy_world *world = pass->world;
    vy_directory *directory = &world->directory;
    size_t count = vy_pass_count(pass, directory->record_count);
    if (pass->purpose == VY_PREPARE && count > world->record_capacity)
        pass->failed |= vy_ids_reserve(world, count - directory->record_count) != VY_OK;
    vy_pass_memory(pass, directory->records, count * sizeof *directory->records);
    PASS_VALUE(pass, directory->record_count);
    PASS_VALUE(pass, world->first_free);
    PASS_VALUE(pass, world->alive);
    PASS_ARRAY(pass, world->births);
    PASS_ARRAY(pass, world->hierarchy.families);
    PASS_ARRAY(pass, world->hierarchy.levels);
    PASS_ARRAY(pass, world->hierarchy.level_ends);
    PASS_VALUE(pass, world->hierarchy.levels_stale);
}

static bool prepare_table(vy_world *world, vy_relabel *plan, const table_note *note, const char *key) {
    if (!plan->table && vy_table_create(world, key, note->key_size, &plan->table) != VY_OK) return false;
    vy_table *table = plan->table;
    if (note->count > table->capacity && !vy_table_grow(world, table, note->count)) return false;
    bool same = table->label.key_size == note->key_size && memcmp(table->label.key, key, note->key_size) == 0;
    return same || vy_label_prepare(world, table, key, note->key_size, &plan->label);
}

static void revive_table(vy_world *world, vy_relabel *plan, const table_note *note) {
    vy_table *table = plan->table;
    if (plan->label.columns) vy_table_relabel(world, table, plan->label);
    plan->label = (vy_label){0};
    if (!note->home) vy_home_leave(world, table);
    if (note->home && !table->home) vy_home_claim(world, table);
    vy_table_append(world, table, note->count);
    table->grew = note->grew;
}

static void pass_table(vy_pass *pass, vy_relabel *plan) {
    vy_world *world = pass->world;
    const vy_table *table = plan->table;
    table_note now = {0};
    if (table) now = (table_note){table->label.key_size, table->id, table->count, table->home, table->grew};
    const table_note *note = vy_pass_note(pass, &now, sizeof now);
    const char *key = vy_pass_note(pass, table ? table->label.key : "", note->key_size);
    if (pass->purpose == VY_PREPARE) pass->failed |= !prepare_table(world, plan, note, key);
    if (pass->purpose == VY_RESTORE) revive_table(world, plan, note);
    table = plan->table;
    if (pass->failed || !table) return;

    const vy_label *label = plan->label.columns ? &plan->label : &table->label;
    vy_pass_memory(pass, label->dirty, vy_query_words(world) * sizeof *label->dirty);
    for (uint32_t k = 0; k < label->column_count; k++)
        vy_pass_memory(pass, label->columns[label->layout[k].id], (size_t)note->count * label->layout[k].size);
    for (uint32_t row = 0; pass->purpose == VY_RESTORE && table->id != note->id && row < note->count; row++)
        vy_record_place(world, vy_table_entities(table)[row], table, row);
}

static void empty_all_tables(vy_world *world) {
    for (vy_table *table = world->first_table; table; table = table->next) {
        table->count = 0;
        table->row_version++;
        table->emptied_on = world->frames;
    }
    world->first_table = world->last_table = NULL;
    world->filled_tables = 0;
}

/* A saved table goes back into the one that has its id now, so that the records need no change. */
static void pass_tables(vy_pass *pass) {
    vy_world *world = pass->world;
    size_t count = vy_pass_count(pass, world->filled_tables);
    if (pass->purpose < VY_PREPARE) {
        for (vy_table *table = world->first_table; table; table = table->next) vy_pass_count(pass, table->id);
        for (vy_table *table = world->first_table; table; table = table->next)
            pass_table(pass, &(vy_relabel){.table = table});
        return;
    }
    if (pass->purpose == VY_RESTORE) empty_all_tables(world);
    if (pass->purpose == VY_PREPARE) pass->failed |= !VY_RESERVE(VY_MEMORY(world), world->relabels, count);
    for (size_t k = 0; k < count && !pass->failed; k++) {
        size_t id = vy_pass_count(pass, 0);
        vy_relabel plan = {.table = id < world->tables.count ? world->tables.items[id] : NULL};
        if (pass->purpose == VY_PREPARE) world->relabels.items[world->relabels.count++] = plan;
    }
    for (size_t k = 0; k < count && !pass->failed; k++) pass_table(pass, &world->relabels.items[k]);
}

/* Makes the directory of pages as long as the snapshot's, and returns that length. */
static size_t pass_page_count(vy_pass *pass, vy_store *store) {
    size_t count = vy_pass_count(pass, store->pages.count);
    if (pass->purpose != VY_PREPARE) return count;
    pass->failed |= !VY_RESERVE(VY_MEMORY(pass->world), store->pages, count);
    while (!pass->failed && store->pages.count < count) store->pages.items[store->pages.count++] = NULL;
    return pass->failed ? 0 : count;
}

static void pass_sparse(vy_pass *pass, vy_store *store) {
    const size_t page_size = VY_SPARSE_PAGE * sizeof(uint32_t);
    size_t rows = vy_pass_count(pass, store->count);
    if (pass->purpose == VY_PREPARE) pass->failed |= !vy_sparse_reserve(pass->world, store, rows);
    vy_pass_memory(pass, store->entities, rows * sizeof(vy_entity));
    vy_pass_memory(pass, store->values, rows * store->size);
    size_t count = pass_page_count(pass, store);
    for (size_t k = 0; k < store->pages.count && !pass->failed; k++) {
        void **page = &store->pages.items[k];
        if (k < count && vy_pass_count(pass, *page != NULL)) {
            if (!*page) *page = vy_allocate_zeroed(VY_MEMORY(pass->world), page_size);
            pass->failed |= !*page;
            if (*page) vy_pass_memory(pass, *page, page_size);
        } else if (pass->purpose == VY_RESTORE && *page) {
            memset(*page, 0, page_size);
        }
    }
}

static size_t values_in(uint64_t present) {
    return (size_t)__builtin_popcountll(present);
}

/* Null if memory runs out. */
static vy_map_page *make_room(vy_world *world, vy_store *store, size_t number, size_t wanted) {
    vy_map_page *page = store->pages.items[number];
    if (page && page->capacity >= wanted) return page;
    vy_map_page *grown = vy_allocate(VY_MEMORY(world), sizeof *grown + wanted * store->size);
    if (!grown) return NULL;
    grown->present = page ? page->present : 0;
    grown->capacity = wanted;
    if (page) memcpy(grown->values, page->values, values_in(page->present) * store->size);
    vy_release(VY_MEMORY(world), page);
    return store->pages.items[number] = grown;
}

static void pass_map(vy_pass *pass, vy_store *store) {
    size_t count = pass_page_count(pass, store);
    for (size_t k = 0; k < store->pages.count && !pass->failed; k++) {
        vy_map_page *page = store->pages.items[k];
        uint64_t present = page ? page->present : 0;
        present = k < count ? *(const uint64_t *)vy_pass_note(pass, &present, sizeof present) : 0;
        if (present) {
            page = make_room(pass->world, store, k, values_in(present));
            pass->failed |= !page;
            if (page) vy_pass_memory(pass, page->values, values_in(present) * store->size);
            if (page && pass->purpose == VY_RESTORE) page->present = present;
        } else if (pass->purpose == VY_RESTORE) {
            vy_release(VY_MEMORY(pass->world), page);
            store->pages.items[k] = NULL;
        }
    }
}

static void pass_store(vy_pass *pass, vy_store *store) {
    switch (store->storage) {
    case VY_STORAGE_TABLE: return;
    case VY_STORAGE_SPARSE: pass_sparse(pass, store); break;
    case VY_STORAGE_MAP: pass_map(pass, store); break;
    case VY_STORAGE_BITSET: PASS_ARRAY(pass, store->bits); break;
    case VY_STORAGE_SCENE: vy_pass_memory(pass, store->scene, sizeof *store->scene + store->size); break;
    }
    PASS_VALUE(pass, store->count);
}

/* Ranks that were up to date stay so, and the next step has nothing to count again. */
static void pass_queries(vy_pass *pass) {
    vy_world *world = pass->world;
    uint32_t count = world->directory.schema->query_count;
    const uint64_t *membership = vy_pass_note(pass, &world->membership, sizeof world->membership);
    vy_pass_memory(pass, world->queries, count * sizeof *world->queries);
    if (pass->purpose != VY_RESTORE) return;
    world->structure++;
    world->membership++;
    for (uint32_t id = 0; id < count; id++)
        world->queries[id].ranked_at = world->queries[id].ranked_at == *membership ? world->membership : 0;
}

void vy_pass_world(vy_pass *pass) {
    vy_world *world = pass->world;
    const vy_schema *schema = world->directory.schema;
    pass_clock(pass);
    pass_entities(pass);
    pass_tables(pass);
    /* After a failure the walk has lost its place. */
    for (uint32_t id = 0; id < schema->component_count && !pass->failed; id++) pass_store(pass, &world->stores[id]);
    for (uint32_t k = 0; k < schema->inbox_count && !pass->failed; k++) PASS_ARRAY(pass, world->inboxes[k]);
    for (uint32_t k = 0; k < schema->index_count && !pass->failed; k++) vy_pass_space(pass, k);
    if (pass->failed) return;
    PASS_VALUE(pass, world->orphans);
    pass_queries(pass);
}

void vy_pass_release(vy_pass *pass) {
    vy_world *world = pass->world;
    for (size_t k = 0; k < world->relabels.count; k++) {
        vy_relabel *plan = &world->relabels.items[k];
        if (plan->label.columns) vy_label_release(world, &plan->label, &plan->table->label);
    }
    world->relabels.count = 0;
    vy_pass_release_spaces(pass);
}
