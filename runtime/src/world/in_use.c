/* Finds every string that a world uses, so that the rest can be freed. Commands that wait carry their own texts, and
 * no plan is made for a component that has a string. */
#include "in_use.h"

#include "../exec/index.h"
#include "../storage/inbox.h"
#include "../storage/outbox.h"
#include "../storage/store.h"
#include "../storage/table.h"
#include "../storage/value.h"

typedef struct marking {
    vy_world *world;
    const char *value;
} marking;

static void mark_at(vy_world *world, const char *place) {
    const char *text = NULL;
    memcpy((void *)&text, place, sizeof text);
    vy_strings_mark(world, text);
}

/* The strings past a list's count may be freed, so they are cleared: a body that raises the count finds none. */
static bool mark_leaf(void *user, const vy_type *type, size_t offset) {
    const marking *self = user;
    if (type->kind == VY_KIND_STRING) mark_at(self->world, self->value + offset);
    if (type->kind == VY_KIND_BOUNDED_LIST && vy_type_holds(type, VY_KIND_STRING))
        vy_bounded_resize(type, (char *)self->value + offset, vy_bounded_count(type, self->value + offset));
    return true;
}

static void mark_values(vy_world *world, const vy_type *type, const void *values, size_t stride, size_t count) {
    if (!vy_type_holds(type, VY_KIND_STRING)) return;
    for (size_t k = 0; k < count; k++) {
        marking self = {world, (const char *)values + k * stride};
        vy_value_walk(type, self.value, 0, mark_leaf, &self);
    }
}

/* An empty table counts too, since its key may be found again. */
static void mark_tables(vy_world *world, const vy_component *component) {
    for (size_t id = 1; id < world->tables.by_id.count; id++) {
        const vy_table *table = world->tables.by_id.items[id];
        void *const *columns = table ? table->archetype.columns + component->column_id : NULL;
        if (!columns || !columns[0]) continue;
        if (component->traits & VY_TRAIT_SHARED) mark_values(world, component->type, vy_shared_value(columns[0]), 0, 1);
        for (uint32_t k = 0; k < component->column_count; k++)
            mark_values(world, component->columns[k].type, columns[1 + k], component->columns[k].size, table->count);
    }
}

static void mark_component(vy_world *world, const vy_component *component) {
    const vy_store *store = &world->stores.by_id[component->id];
    switch (component->storage) {
    case VY_STORAGE_TABLE: mark_tables(world, component); break;
    case VY_STORAGE_SPARSE: mark_values(world, component->type, store->values, store->size, store->count); break;
    case VY_STORAGE_SCENE: mark_values(world, component->type, vy_shared_value(store->scene), 0, 1); break;
    case VY_STORAGE_MAP:
        for (size_t k = 0; k < store->pages.count; k++) {
            const vy_map_page *page = store->pages.items[k];
            if (page)
                mark_values(world, component->type, page->values, store->size,
                            (size_t)__builtin_popcountll(page->present));
        }
        break;
    case VY_STORAGE_BITSET: break;
    }
}

static void mark_inbox(vy_world *world, const vy_system *system) {
    const vy_bytes *inbox = &world->inboxes.by_id[system->inbox];
    size_t size = vy_event_size(system->receives);
    if (inbox->count) mark_values(world, system->receives, inbox->items + sizeof(vy_entity), size, inbox->count / size);
}

static void mark_outbox(vy_world *world, uint32_t event) {
    const vy_outbox *outbox = &world->outboxes.by_event[event];
    const vy_type *type = world->directory.schema->events[event].type;
    size_t size = vy_letter_size(type), count = (outbox->letters.count - outbox->first) / size;
    if (count) mark_values(world, type, outbox->letters.items + outbox->first + sizeof(vy_letter), size, count);
}

/* An index knows no types, so each word of its copies is taken for an address. */
static void mark_index(vy_world *world, uint32_t id) {
    const vy_index *index = &world->directory.schema->indexes[id];
    uint32_t traits = 0;
    for (const vy_binding *column = index->columns; column < index->columns + index->column_count; column++) {
        if (column->source == VY_BIND_FIELD && column->place.size >= sizeof(char *))
            traits |= vy_component_by_id(world, column->place.component)->traits;
    }
    if (!(traits & VY_TRAIT_STRINGS)) return;
    vy_space_contents contents = index->kind()->contents(world->indexes->spaces[id]);
    for (size_t at = 0; at + sizeof(char *) <= contents.size; at += sizeof(char *))
        mark_at(world, (const char *)contents.bytes + at);
}

void vy_strings_mark_in_use(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    for (uint32_t id = 0; id < schema->component_count; id++) {
        if (schema->components[id]->traits & VY_TRAIT_STRINGS) mark_component(world, schema->components[id]);
    }
    for (uint32_t id = 0; id < schema->system_count; id++) {
        if (schema->systems[id].receives) mark_inbox(world, &schema->systems[id]);
    }
    for (uint32_t id = 0; id < schema->event_count; id++) mark_outbox(world, id);
    for (uint32_t id = 0; id < schema->index_count; id++) mark_index(world, id);
}

vy_status vy_world_collect_strings(vy_world *world) {
    if (world->activity.running) return VY_ERROR_BUSY;
    if (!vy_strings_begin_era(world)) return VY_ERROR_MEMORY;
    vy_strings_mark_in_use(world);
    vy_strings_sweep(world);
    return VY_OK;
}
