/* Reads the sections that tables do not hold: stores, scene components, waiting events and indexes. */
#include "../exec/index.h"
#include "../exec/run.h"
#include "../storage/inbox.h"
#include "../storage/store.h"
#include "reader.h"

static void get_scene(vy_reader *reader, const vy_stored_section *stored) {
    vy_get_open(reader, stored->own.name, VY_OBJECT);
    vy_tick created = stored->dated ? (vy_tick)vy_get_integer(reader, VY_CREATED_KEY, VY_BUILTIN(TICK)) : 0;
    vy_get_section(reader, stored, &stored->own);
    vy_get_close(reader, VY_OBJECT);
    if (!stored->target) return;
    vy_store *store = &reader->world->stores.by_id[stored->target->id];
    store->scene->created = stored->target->dated ? created : 0;
    memcpy(store->scene + 1, reader->value, store->size);
}

static void get_store(vy_reader *reader, const vy_stored_section *stored) {
    vy_world *world = reader->world;
    vy_store *store = stored->target ? &world->stores.by_id[stored->target->id] : NULL;
    for (size_t left = vy_get_open(reader, stored->own.name, VY_LIST); left; left--) {
        vy_get_open(reader, NULL, VY_OBJECT);
        vy_entity entity = vy_get_living(reader, "$id");
        if (entity && store && vy_store_has(store, vy_index_of(entity))) {
            vy_input_fail(reader->input, VY_ERROR_SYNTAX, VY_ENTITY_FORMAT " has %s twice", VY_ENTITY_PARTS(entity),
                          stored->own.name);
        }
        vy_get_section(reader, stored, &stored->own);
        vy_get_close(reader, VY_OBJECT);
        if (!vy_sound(reader)) return;
        if (store && vy_fits(reader, vy_store_reserve(world, store, vy_index_of(entity))))
            vy_store_put(world, store, entity, reader->value);
    }
    vy_get_close(reader, VY_LIST);
}

static void post(vy_reader *reader, const vy_section *section, vy_entity target) {
    vy_bytes *inbox = &reader->world->inboxes.by_id[section->id];
    size_t size = vy_event_size(&section->own);
    if (!vy_fits(reader, VY_RESERVE(VY_MEMORY(reader->world), *inbox, inbox->count + size))) return;
    vy_entity *event = memset(inbox->items + inbox->count, 0, size);
    *event = target;
    memcpy(event + 1, reader->value, section->own.size);
    inbox->count += size;
}

static void get_inbox(vy_reader *reader, const vy_stored_section *stored) {
    size_t count = vy_get_open(reader, stored->own.name, VY_LIST);
    if (count && !stored->target)
        vy_warn(reader, &stored->own, "the schema no longer has this receiver, so its %zu events are dropped", count);
    for (size_t k = 0; k < count && vy_sound(reader); k++) {
        vy_get_open(reader, NULL, VY_OBJECT);
        /* It may have died since. */
        vy_entity target = vy_get_integer(reader, "$id", VY_BUILTIN(ENTITY));
        vy_get_section(reader, stored, &stored->own);
        vy_get_close(reader, VY_OBJECT);
        if (stored->target) post(reader, stored->target, target);
    }
    vy_get_close(reader, VY_LIST);
}

static void get_index(vy_reader *reader, const vy_stored_section *stored) {
    vy_world *world = reader->world;
    const vy_type *item = stored->target ? &stored->target->own : NULL;
    size_t count = vy_get_open(reader, stored->own.name, VY_LIST);
    if (count > world->directory.record_count)
        vy_input_fail(reader->input, VY_ERROR_RANGE, "%s has more items than there were entities", stored->own.name);
    uint32_t column_count = item ? item->count : 0;
    void **columns = vy_reader_allocate(reader, column_count, sizeof *columns);
    if (!columns) return;
    for (uint32_t k = 0; k < column_count; k++)
        columns[k] = vy_reader_allocate(reader, count, item->fields[k].type->size);
    for (size_t row = 0; row < count && vy_sound(reader); row++) {
        vy_get_open(reader, NULL, VY_OBJECT);
        vy_get_section(reader, stored, &stored->own);
        vy_get_close(reader, VY_OBJECT);
        for (uint32_t k = 0; k < column_count; k++) {
            size_t size = item->fields[k].type->size;
            vy_copy((char *)columns[k] + row * size, reader->value + item->fields[k].offset, size);
        }
    }
    vy_get_close(reader, VY_LIST);
    if (!item || !vy_sound(reader)) return;
    vy_space_source source = {.columns = (const void *const *)columns, .count = (uint32_t)count};
    uint32_t id = stored->target->id;
    vy_fits(reader,
            vy_kind_of_index(world, id)->fill(world->indexes->spaces[id], &source, 1, world->executor->pool) == VY_OK);
}

/* An index that is new, or that holds more than it did, is built from the entities as they are. */
static void build_other_indexes(vy_reader *reader) {
    vy_world *world = reader->world;
    for (uint32_t k = 0; k < reader->layout.count && world->clock.began && vy_sound(reader); k++) {
        const vy_section *section = &reader->layout.sections[k];
        bool missing = section->kind == VY_SECTION_INDEX;
        for (uint32_t n = 0; missing && n < reader->section_names.count; n++)
            missing = reader->sections[n].target != section;
        if (missing) vy_indexer_of(world)->build(world, section->id);
        vy_fits(reader, world->activity.failure == VY_OK);
    }
}

void vy_get_stores(vy_reader *reader) {
    vy_get_open(reader, "stores", VY_OBJECT);
    for (uint32_t k = 0; k < reader->section_names.count && vy_sound(reader); k++) {
        const vy_stored_section *stored = &reader->sections[k];
        switch (stored->kind) {
        case VY_SECTION_TABLE: break;
        case VY_SECTION_SCENE: get_scene(reader, stored); break;
        case VY_SECTION_INBOX: get_inbox(reader, stored); break;
        case VY_SECTION_INDEX: get_index(reader, stored); break;
        default: get_store(reader, stored);
        }
    }
    vy_get_close(reader, VY_OBJECT);
    vy_bring_new_requirements(reader);
    build_other_indexes(reader);
}
