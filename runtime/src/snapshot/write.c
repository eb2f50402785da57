/* Writes a world as a snapshot's tree. read.c mirrors it. */
#include "../exec/index.h"
#include "../exec/rates.h"
#include "../exec/watch.h"
#include "../storage/inbox.h"
#include "../storage/query.h"
#include "../storage/store.h"
#include "writer.h"

static void put_entity(vy_writer *writer, const char *key, vy_entity entity) {
    VY_PUT(writer, key, ENTITY, vy_entity, entity);
}

static void put_clock(vy_writer *writer) {
    const vy_world *world = writer->world;
    vy_put_open(writer, "clock", VY_OBJECT, 0);
    VY_PUT(writer, "seed", U64, uint64_t, world->clock.seed);
    VY_PUT(writer, "rate", U32, uint32_t, world->clock.rate);
    VY_PUT(writer, "tick", TICK, vy_tick, world->clock.tick);
    VY_PUT(writer, "lag", F64, double, world->clock.lag);
    VY_PUT(writer, "frames", U64, uint64_t, world->clock.frames);
    VY_PUT(writer, "time", F64, double, world->clock.time);
    VY_PUT(writer, "began", BOOL, bool, world->clock.began);
    VY_PUT(writer, "epoch", U32, uint32_t, world->clock.epoch);
    vy_put_close(writer, VY_OBJECT);
}

static void put_inits(vy_writer *writer) {
    const vy_schema *schema = writer->world->directory.schema;
    const bool *has_run = writer->world->clock.inits;
    size_t count = 0;
    for (uint32_t k = 0; k < schema->hook_count; k++) count += has_run[k];
    vy_put_limited(writer, "inits", count, VY_SNAPSHOT_MAX_NAMES);
    for (uint32_t k = 0; k < schema->hook_count; k++) {
        if (has_run[k]) vy_put_name(writer, NULL, schema->systems[schema->hooks[k].system].name);
    }
    vy_put_close(writer, VY_LIST);
}

static void put_ids(vy_writer *writer) {
    const vy_world *world = writer->world;
    const uint64_t *records = world->directory.records;
    size_t retired = 0;
    for (uint32_t index = 0; index < world->directory.record_count; index++) retired += !records[index];

    vy_put_open(writer, "ids", VY_OBJECT, 0);
    VY_PUT(writer, "count", U32, uint32_t, world->directory.record_count);
    vy_put_open(writer, "free", VY_LIST, world->entities.free.count);
    for (size_t k = world->entities.free.count; k-- > 0;) put_entity(writer, NULL, world->entities.free.items[k]);
    vy_put_close(writer, VY_LIST);
    vy_put_open(writer, "retired", VY_LIST, retired);
    for (uint32_t index = 0; retired && index < world->directory.record_count; index++) {
        if (!records[index]) VY_PUT(writer, NULL, U32, uint32_t, index);
    }
    vy_put_close(writer, VY_LIST);
    vy_put_close(writer, VY_OBJECT);
}

static void put_seen(vy_writer *writer, const vy_table *table) {
    size_t count = 0;
    for (uint32_t k = 0; k < writer->watchers.count; k++)
        count += !vy_bit(table->archetype.dirty, writer->watcher_queries[k]);
    vy_put_open(writer, "seen", VY_LIST, count);
    for (uint32_t k = 0; k < writer->watchers.count; k++) {
        if (!vy_bit(table->archetype.dirty, writer->watcher_queries[k]))
            vy_put_value(writer, NULL, &writer->watchers, &k);
    }
    vy_put_close(writer, VY_LIST);
}

static void put_object(vy_writer *writer, const char *key, const vy_section *section) {
    vy_put_open(writer, key, VY_OBJECT, 0);
    vy_put_fields(writer, section, &section->own, writer->value);
    vy_put_close(writer, VY_OBJECT);
}

static void put_shared(vy_writer *writer, const vy_section *section, const vy_shared *entry) {
    const void *value = vy_shared_value(entry);
    if (section->stand_in) {
        uint32_t number = vy_number_opaque(writer, section->component, entry);
        value = memcpy(writer->value, value, section->component->type->size);
        memcpy(writer->value + section->stand_in, &number, sizeof number);
    }
    vy_put_fields(writer, section, &section->shared, value);
}

static void put_cells(vy_writer *writer, const vy_section *section, const vy_table *table, size_t row) {
    const vy_component *component = section->component;
    for (uint32_t k = 0; k < component->column_count; k++) {
        size_t size = component->columns[k].size;
        const char *cells = table->archetype.columns[component->column_id + 1 + k];
        if (section->offsets[k] != VY_UNSAVED) vy_copy(writer->value + section->offsets[k], cells + row * size, size);
    }
    put_object(writer, section->name, section);
}

/* Leaves those that have per-entity fields in `in_table`, and returns how many they are. */
static size_t put_table_components(vy_writer *writer, const vy_table *table) {
    size_t count = 0;
    for (uint32_t id = 0; id < writer->world->directory.schema->component_count; id++) {
        const vy_section *section = &writer->layout.sections[id];
        if (section->saved && section->kind == VY_SECTION_TABLE &&
            table->archetype.columns[section->component->column_id])
            writer->in_table[count++] = section;
    }
    size_t with_fields = 0;
    vy_put_open(writer, "components", VY_LIST, count);
    for (size_t k = 0; k < count; k++) {
        const vy_section *section = writer->in_table[k];
        const void *shared = table->archetype.columns[section->component->column_id];
        vy_put_open(writer, NULL, VY_OBJECT, 0);
        vy_put_value(writer, "$name", &writer->sections, &writer->numbers[section->id]);
        if (section->dated) VY_PUT(writer, VY_CREATED_KEY, TICK, vy_tick, vy_created(shared));
        put_shared(writer, section, shared);
        vy_put_close(writer, VY_OBJECT);
        if (!vy_type_is_empty(&section->own)) writer->in_table[with_fields++] = section;
    }
    vy_put_close(writer, VY_LIST);
    return with_fields;
}

static void put_table(vy_writer *writer, const vy_table *table) {
    vy_put_open(writer, NULL, VY_OBJECT, 0);
    VY_PUT(writer, "home", BOOL, bool, table->primary);
    VY_PUT(writer, "grew", BOOL, bool, table->grew);
    put_seen(writer, table);
    size_t count = put_table_components(writer, table);
    vy_put_open(writer, "entities", VY_LIST, table->count);
    for (size_t row = 0; row < table->count; row++) {
        vy_put_open(writer, NULL, VY_OBJECT, 0);
        put_entity(writer, "$id", vy_table_entities(table)[row]);
        for (size_t k = 0; k < count; k++) put_cells(writer, writer->in_table[k], table, row);
        vy_put_close(writer, VY_OBJECT);
    }
    vy_put_close(writer, VY_LIST);
    vy_put_close(writer, VY_OBJECT);
}

static void put_births(vy_writer *writer) {
    const vy_world *world = writer->world;
    vy_put_open(writer, "births", VY_LIST, world->entities.keeps_order ? world->entities.alive : 0);
    for (size_t k = 0; k < world->entities.births.count; k++) {
        if (vy_find(world, world->entities.births.items[k]).table)
            put_entity(writer, NULL, world->entities.births.items[k]);
    }
    vy_put_close(writer, VY_LIST);
}

static void put_families(vy_writer *writer) {
    const vy_world *world = writer->world;
    const vy_family *families = world->hierarchy.families.items;
    size_t parents = 0;
    for (size_t k = 0; k < world->hierarchy.families.count; k++) parents += families[k].first_child != VY_NO_INDEX;
    vy_put_open(writer, "families", VY_LIST, parents);
    for (uint32_t index = 0; index < world->hierarchy.families.count; index++) {
        size_t count = 0;
        for (uint32_t child = families[index].first_child; child != VY_NO_INDEX; child = families[child].next) count++;
        if (!count) continue;
        vy_put_open(writer, NULL, VY_OBJECT, 0);
        put_entity(writer, "parent", vy_entity_at(world, index));
        vy_put_open(writer, "children", VY_LIST, count);
        for (uint32_t child = families[index].first_child; child != VY_NO_INDEX; child = families[child].next)
            put_entity(writer, NULL, vy_entity_at(world, child));
        vy_put_close(writer, VY_LIST);
        vy_put_close(writer, VY_OBJECT);
    }
    vy_put_close(writer, VY_LIST);
}

static void put_owned(vy_writer *writer, const vy_section *section, vy_entity owner, const void *value) {
    vy_put_open(writer, NULL, VY_OBJECT, 0);
    put_entity(writer, "$id", owner);
    vy_put_fields(writer, section, &section->own, value);
    vy_put_close(writer, VY_OBJECT);
}

static void put_store(vy_writer *writer, const vy_section *section) {
    const vy_store *store = &writer->world->stores.by_id[section->id];
    if (!vy_store_list(writer->world, store, &writer->list)) vy_snapshot_no_memory(&writer->error);
    vy_put_open(writer, section->name, VY_LIST, writer->list.count);
    for (size_t k = 0; k < writer->list.count; k++) {
        vy_entity entity = writer->list.items[k];
        put_owned(writer, section, entity, vy_store_find(store, vy_index_of(entity)));
    }
    vy_put_close(writer, VY_LIST);
}

static void put_scene(vy_writer *writer, const vy_section *section) {
    const vy_shared *scene = writer->world->stores.by_id[section->id].scene;
    vy_put_open(writer, section->name, VY_OBJECT, 0);
    if (section->dated) VY_PUT(writer, VY_CREATED_KEY, TICK, vy_tick, scene->created);
    vy_put_fields(writer, section, &section->own, scene + 1);
    vy_put_close(writer, VY_OBJECT);
}

static void put_inbox(vy_writer *writer, const vy_section *section) {
    const vy_bytes *inbox = &writer->world->inboxes.by_id[section->id];
    size_t size = vy_event_size(&section->own);
    vy_put_open(writer, section->name, VY_LIST, inbox->count / size);
    for (size_t at = 0; at < inbox->count; at += size) {
        const vy_entity *target = (const void *)(inbox->items + at);
        put_owned(writer, section, *target, target + 1);
    }
    vy_put_close(writer, VY_LIST);
}

static void put_index(vy_writer *writer, const vy_section *section) {
    const vy_space *space = writer->world->indexes->spaces[section->id];
    vy_put_open(writer, section->name, VY_LIST, vy_space_count(space));
    for (uint32_t item = 0; item < vy_space_count(space); item++) {
        for (uint32_t k = 0; k < section->own.count; k++) {
            const vy_field *field = &section->own.fields[k];
            vy_copy(writer->value + field->offset, vy_space_at(space, k, item), field->type->size);
        }
        put_object(writer, NULL, section);
    }
    vy_put_close(writer, VY_LIST);
}

static void put_stores(vy_writer *writer) {
    vy_put_open(writer, "stores", VY_OBJECT, 0);
    for (uint32_t k = 0; k < writer->layout.count; k++) {
        const vy_section *section = &writer->layout.sections[k];
        switch (section->kind) {
        case VY_SECTION_TABLE: break;
        case VY_SECTION_SCENE: put_scene(writer, section); break;
        case VY_SECTION_INBOX: put_inbox(writer, section); break;
        case VY_SECTION_INDEX: put_index(writer, section); break;
        default: put_store(writer, section);
        }
    }
    vy_put_close(writer, VY_OBJECT);
}

static void put_sights(vy_writer *writer) {
    const vy_schema *schema = writer->world->directory.schema;
    size_t count = 0;
    for (uint32_t id = 0; id < schema->system_count; id++) count += vy_has_sight(&schema->systems[id]);
    vy_put_limited(writer, "sights", count, VY_SNAPSHOT_MAX_NAMES);
    for (uint32_t id = 0; id < schema->system_count; id++) {
        if (!vy_has_sight(&schema->systems[id])) continue;
        vy_put_open(writer, NULL, VY_OBJECT, 0);
        vy_put_name(writer, "name", schema->systems[id].name);
        VY_PUT(writer, "hash", U64, uint64_t, writer->world->rates->sights[id]);
        vy_put_close(writer, VY_OBJECT);
    }
    vy_put_close(writer, VY_LIST);
}

static bool has_rate_state(const vy_world *world, uint32_t system) {
    return world->rates->last_runs[system] || world->directory.schema->systems[system].budget_ms > 0;
}

/* A clock with a condition is listed among the systems, under a name that none of those can have. */
static void put_pause(vy_writer *writer, const vy_clock *clock, const vy_pause *pause) {
    vy_put_open(writer, NULL, VY_OBJECT, 0);
    vy_put_name(writer, "name", clock->name);
    VY_PUT(writer, "cursor", U32, uint32_t, 0);
    VY_PUT(writer, "ticks", U32, uint32_t, pause->ticks);
    VY_PUT(writer, "last_ticks", U32, uint32_t, pause->world_ticks);
    vy_put_open(writer, "ends", VY_LIST, !clock->rate);
    if (!clock->rate) VY_PUT(writer, NULL, F64, double, pause->time);
    vy_put_close(writer, VY_LIST);
    vy_put_close(writer, VY_OBJECT);
}

static void put_turns(vy_writer *writer) {
    const vy_world *world = writer->world;
    const vy_schema *schema = world->directory.schema;
    size_t count = 0;
    for (uint32_t id = 0; id < schema->system_count; id++) count += has_rate_state(world, id);
    for (uint32_t k = 0; k < schema->clock_count; k++) count += schema->clocks[k].condition != NULL;
    vy_put_limited(writer, "turns", count, VY_SNAPSHOT_MAX_NAMES);
    for (uint32_t k = 0; k < schema->clock_count; k++) {
        if (schema->clocks[k].condition) put_pause(writer, &schema->clocks[k], &world->clock.pauses[k]);
    }
    for (uint32_t id = 0; id < schema->system_count; id++) {
        if (!has_rate_state(world, id)) continue;
        vy_put_open(writer, NULL, VY_OBJECT, 0);
        vy_put_name(writer, "name", schema->systems[id].name);
        VY_PUT(writer, "cursor", U32, uint32_t, (uint32_t)world->rates->budgets[id].cursor);
        VY_PUT(writer, "ticks", U32, uint32_t, world->rates->budgets[id].ticks);
        VY_PUT(writer, "last_ticks", U32, uint32_t, world->rates->budgets[id].last_ticks);
        vy_put_open(writer, "ends", VY_LIST, vy_last_run_count(world, id));
        for (uint32_t k = 0; k < vy_last_run_count(world, id); k++)
            VY_PUT(writer, NULL, F64, double, world->rates->last_runs[id][k]);
        vy_put_close(writer, VY_LIST);
        vy_put_close(writer, VY_OBJECT);
    }
    vy_put_close(writer, VY_LIST);
}

static void put_hooks(vy_writer *writer) {
    vy_put_limited(writer, "hooks", writer->options.hook_count, VY_SNAPSHOT_MAX_NAMES);
    for (uint32_t k = 0; k < writer->options.hook_count; k++) {
        vy_put_open(writer, NULL, VY_OBJECT, 0);
        vy_put_name(writer, "name", writer->options.hooks[k].name);
        writer->sink->blob(writer->sink, "bytes", writer->hook_bytes[k], false);
        vy_put_close(writer, VY_OBJECT);
    }
    vy_put_close(writer, VY_LIST);
}

vy_status vy_writer_run(vy_writer *writer, vy_sink *sink, vy_error *error) {
    writer->sink = sink;
    vy_put_schema(writer);
    put_clock(writer);
    put_inits(writer);
    put_ids(writer);
    vy_put_open(writer, "tables", VY_LIST, writer->world->tables.filled);
    for (const vy_table *table = writer->world->tables.first; table; table = table->next) put_table(writer, table);
    vy_put_close(writer, VY_LIST);
    put_births(writer);
    put_families(writer);
    put_stores(writer);
    put_sights(writer);
    put_turns(writer);
    put_hooks(writer);
    if (writer->error.status) *error = writer->error;
    return writer->error.status;
}
