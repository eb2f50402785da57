/* Reads which ids are in use, the tables, the order of creation and the hierarchy. All that the world counts on is
 * checked: each index is listed once, and nothing is its own ancestor. */
#include "../storage/hierarchy.h"
#include "../storage/table.h"
#include "../storage/value.h"
#include "reader.h"

/* A record that nothing has listed yet. It is in table 0, so it reads as dead. */
#define UNLISTED vy_record_make(0, 0, 1)

/* A Table component in the table that is being read. */
typedef struct member {
    bool present;
    vy_tick created;  /* of all its rows, or of the row that was read last */
    vy_shared *entry; /* as the key has it */
} member;

typedef struct table_reader {
    member *members; /* by component id */
    const vy_stored_section **with_fields;
    size_t with_fields_count;
    uint32_t *watcher_queries; /* by stored watcher, or UINT32_MAX */
    uint64_t *dirty;
    bool grew;
    bool splits;   /* its rows have creation times that the schema keeps in keys */
    size_t number; /* of the table, from 1 */
    uint32_t unlisted;
} table_reader;

static bool claim(vy_reader *reader, table_reader *self, uint32_t index) {
    const vy_directory *directory = &reader->world->directory;
    if (index >= directory->record_count) {
        return vy_input_fail(reader->input, VY_ERROR_RANGE, "the entity index %u is not below `ids.count`, which is %u",
                             index, directory->record_count);
    }
    if (directory->records[index] != UNLISTED)
        return vy_input_fail(reader->input, VY_ERROR_SYNTAX, "the entity index %u is listed twice", index);
    directory->records[index] = 0;
    self->unlisted--;
    return vy_sound(reader);
}

/* Null after a failure. */
static vy_entity get_new_id(vy_reader *reader, table_reader *self, const char *key) {
    vy_entity entity = vy_get_integer(reader, key, VY_BUILTIN(ENTITY));
    if (entity >> 32 == 0 || entity >> 32 > VY_LAST_GENERATION) {
        vy_input_fail(reader->input, VY_ERROR_RANGE, "no entity can have the id " VY_ENTITY_FORMAT,
                      VY_ENTITY_PARTS(entity));
    }
    return vy_sound(reader) && claim(reader, self, vy_index_of(entity)) ? entity : 0;
}

vy_entity vy_get_living(vy_reader *reader, const char *key) {
    vy_entity entity = vy_get_integer(reader, key, VY_BUILTIN(ENTITY));
    if (vy_sound(reader) && vy_find(reader->world, entity).table) return entity;
    vy_input_fail(reader->input, VY_ERROR_STALE, "the entity " VY_ENTITY_FORMAT " is in no table",
                  VY_ENTITY_PARTS(entity));
    return 0;
}

static void get_ids(vy_reader *reader, table_reader *self) {
    vy_world *world = reader->world;
    vy_get_open(reader, "ids", VY_OBJECT);
    uint32_t count = (uint32_t)vy_get_integer(reader, "count", VY_BUILTIN(U32));
    if (count > VY_MAX_ENTITIES)
        vy_input_fail(reader->input, VY_ERROR_LIMIT, "%u entities are past the limit of %d", count, VY_MAX_ENTITIES);
    if (count > reader->input->size / 4)
        vy_input_fail(reader->input, VY_ERROR_RANGE, "the snapshot is too short to list %u entities", count);
    if (!vy_sound(reader) || !vy_fits(reader, vy_ids_reserve(world, count) == VY_OK)) return;
    uint64_t *records = world->directory.records;
    world->directory.record_count = self->unlisted = count;
    for (uint32_t index = 0; index < count; index++) records[index] = UNLISTED;

    /* The file has the next id first, and the world last. Each is claimed once, so there is room for all that pass. */
    vy_entities *free_ids = &world->entities.free;
    for (size_t left = vy_get_open(reader, "free", VY_LIST); left; left--) {
        vy_entity entity = get_new_id(reader, self, NULL);
        if (!entity) return;
        records[vy_index_of(entity)] = vy_record_make(entity >> 32, 0, 0);
        free_ids->items[count - ++free_ids->count] = entity;
    }
    if (count) memmove(free_ids->items, free_ids->items + count - free_ids->count, free_ids->count * sizeof(vy_entity));
    vy_get_close(reader, VY_LIST);
    for (size_t left = vy_get_open(reader, "retired", VY_LIST); left && vy_sound(reader); left--)
        claim(reader, self, (uint32_t)vy_get_integer(reader, NULL, VY_BUILTIN(U32)));
    vy_get_close(reader, VY_LIST);
    vy_get_close(reader, VY_OBJECT);
}

static void get_seen(vy_reader *reader, table_reader *self) {
    memset(self->dirty, 0xff, vy_query_words(reader->world) * sizeof *self->dirty);
    uint32_t watcher = 0;
    for (size_t left = vy_get_open(reader, "seen", VY_LIST);
         left && vy_get_choice(reader, NULL, &reader->watchers, &watcher); left--) {
        if (self->watcher_queries[watcher] != UINT32_MAX) vy_bit_clear(self->dirty, self->watcher_queries[watcher]);
    }
    vy_get_close(reader, VY_LIST);
}

static void join(table_reader *self, const vy_component *component, vy_tick created, const void *value) {
    member *joined = &self->members[component->id];
    joined->present = true;
    memset(joined->entry, 0, vy_key_entry_size(component));
    joined->created = created;
    joined->entry->component = component->id;
    if (component->traits & VY_TRAIT_SHARED) vy_value_copy_shared(component->type, value, joined->entry + 1);
}

static void get_component(vy_reader *reader, table_reader *self) {
    uint32_t number = 0;
    vy_get_open(reader, NULL, VY_OBJECT);
    if (!vy_get_choice(reader, "$name", &reader->section_names, &number)) return;
    vy_stored_section *stored = &reader->sections[number];
    if (stored->kind != VY_SECTION_TABLE || stored->last_table == self->number) {
        vy_input_fail(reader->input, VY_ERROR_SYNTAX, "a table lists %s%s", stored->own.name,
                      stored->kind == VY_SECTION_TABLE ? " twice" : ", which tables do not hold");
        return;
    }
    stored->last_table = self->number;
    vy_tick created = stored->dated ? (vy_tick)vy_get_integer(reader, VY_CREATED_KEY, VY_BUILTIN(TICK)) : 0;
    vy_get_section(reader, stored, &stored->shared);
    vy_get_close(reader, VY_OBJECT);
    if (stored->target) join(self, stored->target->component, created, reader->value);
    if (stored->target && stored->target->stand_in) {
        uint32_t stand_in;
        memcpy(&stand_in, reader->value + stored->target->stand_in, sizeof stand_in);
        vy_stand_in_set(stored->target->component, self->members[stored->target->id].entry, stand_in);
    }
    self->splits |= stored->target && stored->target->dated && stored->rows_dated;
    if (stored->own.type.count) self->with_fields[self->with_fields_count++] = stored;
}

const void *vy_reader_defaults(vy_reader *reader, const vy_component *component) {
    void *value = memcpy(reader->value, component->type->defaults, component->type->size);
    bool has_strings = component->traits & VY_TRAIT_STRINGS;
    return !has_strings || vy_fits(reader, vy_value_intern(reader->live, component->type, value)) ? value : NULL;
}

/* It lasts until the next call. */
static vy_key make_key(vy_reader *reader, const table_reader *self) {
    vy_world *world = reader->world;
    reader->key.count = 0;
    for (uint32_t id = 0; id < world->directory.schema->component_count; id++) {
        const vy_component *component = vy_component_by_id(world, id);
        const member *each = &self->members[id];
        if (!each->present) continue;
        size_t size = vy_key_entry_size(component);
        if (!vy_fits(reader, VY_RESERVE(VY_MEMORY(world), reader->key, reader->key.count + size))) break;
        if (component->traits & VY_TRAIT_TIME_IN_KEY) each->entry->created = each->created;
        memcpy(reader->key.items + reader->key.count, each->entry, size);
        reader->key.count += size;
    }
    return (vy_key){reader->key.items, reader->key.count};
}

static vy_table *create_table(vy_reader *reader, table_reader *self) {
    vy_world *world = reader->world;
    for (size_t k = 0; k < world->stores.core.count; k++) {
        const vy_component *core = world->stores.core.items[k];
        const void *value = self->members[core->id].present ? NULL : vy_reader_defaults(reader, core);
        if (value) join(self, core, 0, value);
    }
    vy_key key = make_key(reader, self);
    vy_table *table = NULL;
    if (vy_sound(reader)) vy_fits(reader, vy_table_create(world, key, &table) == VY_OK);
    return table;
}

static void get_cells(vy_reader *reader, table_reader *self, const vy_stored_section *stored, const vy_table *table,
                      size_t row) {
    vy_get_open(reader, stored->own.name, VY_OBJECT);
    vy_get_section(reader, stored, &stored->own);
    vy_get_close(reader, VY_OBJECT);
    const vy_section *section = stored->target;
    if (!section) return;
    vy_tick *created = &self->members[section->id].created;
    if (stored->rows_dated) {
        memcpy(created, reader->value + section->created, sizeof *created);
    } else if (section->created) {
        memcpy(reader->value + section->created, created, sizeof *created);
    }
    for (uint32_t k = 0; k < section->component->column_count; k++) {
        size_t size = section->component->columns[k].size;
        char *cells = table->archetype.columns[section->component->column_id + 1 + k];
        if (section->offsets[k] != VY_UNSAVED) vy_copy(cells + row * size, reader->value + section->offsets[k], size);
    }
}

static void get_rows(vy_reader *reader, table_reader *self, vy_table *table, uint32_t count) {
    vy_world *world = reader->world;
    if (!vy_fits(reader, vy_table_reserve(world, table, count))) return;
    vy_rows rows = {table, vy_table_append(world, table, count), count};
    vy_rows_make_roots(world, rows);
    for (uint32_t id = 0; id < world->directory.schema->component_count; id++) {
        const vy_component *component = vy_component_by_id(world, id);
        const void *value = self->members[id].present ? vy_reader_defaults(reader, component) : NULL;
        if (value) vy_table_fill(rows, component, value, 0, &self->members[id].created, true);
    }
    for (uint32_t row = 0; row < count; row++) {
        vy_get_open(reader, NULL, VY_OBJECT);
        vy_entity entity = get_new_id(reader, self, "$id");
        if (!entity) return;
        vy_table_entities(table)[row] = entity;
        vy_record_place(world, entity, table, row);
        for (size_t k = 0; k < self->with_fields_count; k++) get_cells(reader, self, self->with_fields[k], table, row);
        vy_get_close(reader, VY_OBJECT);
    }
    world->entities.alive += count;
}

/* Reads each row into `passage`, and moves it on to the table of its creation times. */
static void get_rows_apart(vy_reader *reader, table_reader *self, vy_table *passage, size_t count) {
    vy_world *world = reader->world;
    for (; count; count--) {
        get_rows(reader, self, passage, 1);
        vy_key key = make_key(reader, self);
        if (!vy_sound(reader)) return;
        vy_table *table = NULL;
        vy_status status = vy_table_for_key(world, key, &table);
        if (status == VY_ERROR_LIMIT)
            vy_input_fail(reader->input, status, "the creation times need more tables than a world can have");
        if (!vy_fits(reader, status == VY_OK && vy_table_reserve(world, table, 1))) return;
        bool grew = table->grew || self->grew;
        vy_table_move_row(world, passage, 0, table);
        table->grew = grew;
        for (size_t word = 0; word < vy_query_words(world); word++) table->archetype.dirty[word] |= self->dirty[word];
    }
    vy_table_destroy(world, passage);
}

static void get_table(vy_reader *reader, table_reader *self) {
    vy_world *world = reader->world;
    self->number++;
    self->with_fields_count = 0;
    self->splits = false;
    for (uint32_t id = 0; id < world->directory.schema->component_count; id++) self->members[id].present = false;
    vy_get_open(reader, NULL, VY_OBJECT);
    bool primary = vy_get_integer(reader, "home", VY_BUILTIN(BOOL));
    self->grew = vy_get_integer(reader, "grew", VY_BUILTIN(BOOL));
    get_seen(reader, self);
    for (size_t left = vy_get_open(reader, "components", VY_LIST); left && vy_sound(reader); left--)
        get_component(reader, self);
    vy_get_close(reader, VY_LIST);

    size_t count = vy_get_open(reader, "entities", VY_LIST);
    if (count > self->unlisted)
        vy_input_fail(reader->input, VY_ERROR_RANGE, "there are more entities than `ids.count`");
    vy_table *table = count && vy_sound(reader) ? create_table(reader, self) : NULL;
    if (table && self->splits) {
        get_rows_apart(reader, self, table, count);
    } else if (table) {
        get_rows(reader, self, table, (uint32_t)count);
        table->grew = self->grew;
        memcpy(table->archetype.dirty, self->dirty, vy_query_words(world) * sizeof *self->dirty);
        /* A migration may give two primary tables one key; the later then becomes a duplicate, to be merged. */
        if (primary) vy_primary_claim(world, table);
    }
    vy_get_close(reader, VY_LIST);
    vy_get_close(reader, VY_OBJECT);
}

static bool prepare(vy_reader *reader, table_reader *self) {
    const vy_schema *schema = reader->world->directory.schema;
    self->members = vy_reader_allocate(reader, schema->component_count, sizeof *self->members);
    self->with_fields = vy_reader_allocate(reader, reader->section_names.count, sizeof *self->with_fields);
    self->watcher_queries = vy_reader_allocate(reader, reader->watchers.count, sizeof *self->watcher_queries);
    self->dirty = vy_reader_allocate(reader, vy_query_words(reader->world), sizeof *self->dirty);
    if (!self->members || !self->with_fields || !self->watcher_queries || !self->dirty) return false;
    for (uint32_t id = 0; id < schema->component_count; id++)
        self->members[id].entry = vy_reader_allocate(reader, 1, vy_key_entry_size(schema->components[id]));
    for (uint32_t k = 0; k < reader->watchers.count; k++) {
        self->watcher_queries[k] = UINT32_MAX;
        for (uint32_t id = 0; id < schema->system_count; id++) {
            const vy_system *system = &schema->systems[id];
            if (system->watches && strcmp(system->name, reader->watchers.enumerators[k]) == 0)
                self->watcher_queries[k] = system->query.id;
        }
    }
    return vy_sound(reader);
}

/* A schema that kept no order lists none, and its entities are then taken to have been created in order of index. */
static void get_births(vy_reader *reader) {
    vy_world *world = reader->world;
    size_t count = vy_get_open(reader, "births", VY_LIST);
    if (count && count != world->entities.alive)
        vy_input_fail(reader->input, VY_ERROR_RANGE, "`births` lists %zu entities of %u", count, world->entities.alive);
    uint64_t *born = vy_reader_allocate(reader, world->directory.record_count / 64 + 1, sizeof *born);
    if (!born) return;
    for (size_t k = 0; k < count; k++) {
        vy_entity entity = vy_get_living(reader, NULL);
        if (!entity) return;
        if (vy_bit(born, vy_index_of(entity)))
            vy_input_fail(reader->input, VY_ERROR_SYNTAX, VY_ENTITY_FORMAT " is born twice", VY_ENTITY_PARTS(entity));
        vy_bit_set(born, vy_index_of(entity));
        if (world->entities.keeps_order) vy_births_add(world, entity);
    }
    vy_get_close(reader, VY_LIST);
    for (uint32_t index = 0; !count && world->entities.keeps_order && index < world->directory.record_count; index++) {
        if (vy_record_table(world->directory.records[index])) vy_births_add(world, vy_entity_at(world, index));
    }
}

static bool reserve_family(vy_reader *reader, vy_entity entity) {
    vy_world *world = reader->world;
    const vy_family alone = *vy_family_of(world, VY_NO_INDEX);
    while (entity && world->hierarchy.families.count <= vy_index_of(entity)) {
        if (!vy_fits(reader, VY_PUSH(VY_MEMORY(world), world->hierarchy.families, alone))) return false;
    }
    return entity != 0;
}

/* vy_reparent would look for a cycle at each step, which is quadratic in a deep tree. */
static void get_families(vy_reader *reader) {
    vy_world *world = reader->world;
    size_t children = 0;
    for (size_t left = vy_get_open(reader, "families", VY_LIST); left; left--) {
        vy_get_open(reader, NULL, VY_OBJECT);
        vy_entity parent = vy_get_living(reader, "parent");
        if (!reserve_family(reader, parent)) return;
        for (size_t k = vy_get_open(reader, "children", VY_LIST); k; k--, children++) {
            vy_entity child = vy_get_living(reader, NULL);
            if (!reserve_family(reader, child)) return;
            if (vy_family_of(world, vy_index_of(child))->parent != VY_NO_INDEX) {
                vy_input_fail(reader->input, VY_ERROR_SYNTAX, VY_ENTITY_FORMAT " is listed twice as a child",
                              VY_ENTITY_PARTS(child));
                return;
            }
            vy_family_attach(world, vy_index_of(child), vy_index_of(parent));
        }
        vy_get_close(reader, VY_LIST);
        vy_get_close(reader, VY_OBJECT);
    }
    vy_get_close(reader, VY_LIST);
    if (vy_sound(reader) && vy_depths_recompute(world) != children)
        vy_input_fail(reader->input, VY_ERROR_CYCLE, "an entity is its own ancestor");
}

void vy_get_entities(vy_reader *reader) {
    table_reader self = {0};
    if (!prepare(reader, &self)) return;
    get_ids(reader, &self);
    for (size_t left = vy_get_limited(reader, "tables", (1 << VY_TABLE_BITS) - 1); left && vy_sound(reader); left--)
        get_table(reader, &self);
    vy_get_close(reader, VY_LIST);
    if (self.unlisted) {
        vy_input_fail(reader->input, VY_ERROR_MISSING, "%u of the %u entity indices are in no table, and not free",
                      self.unlisted, reader->world->directory.record_count);
    }
    get_births(reader);
    get_families(reader);
}
