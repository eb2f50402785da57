/* The hash of a world. Each value is weighted by its entity and by the name that it belongs to, and all are added up
 * (see hash_rows.h). So the result depends on no order and on no storage. It only reads the world. */
#include "../storage/hierarchy.h"
#include "../storage/inbox.h"
#include "../storage/store.h"
#include "../storage/table.h"
#include "hash_rows.h"

enum { UNHASHED = VY_TRAIT_INTERNAL | VY_TRAIT_COSMETIC };

typedef struct hashing {
    const vy_world *world;
    vy_row_hash rows;
    vy_row_keys keys;
    uint64_t ids[VY_HASH_ROWS];
    vy_hasher hasher;
} hashing;

/* Returns how many of them fit in a block. */
static uint32_t begin_rows(hashing *self, const uint64_t *ids, size_t count) {
    self->rows.count = count < VY_HASH_ROWS ? (uint32_t)count : VY_HASH_ROWS;
    self->rows.key_sums = vy_keys_make(self->hasher.isa, ids, self->rows.count, &self->keys);
    return self->rows.count;
}

/* The first word says that the rows have what is named. */
static void begin_name(hashing *self, const char *name) {
    self->rows.place = vy_hash_text(&self->hasher, name);
    vy_hash_shared_word(&self->rows, 1);
}

static void hash_whole_values(hashing *self, const vy_component *component, vy_tick created, const void *values) {
    begin_name(self, component->type->name);
    vy_hash_shared_word(&self->rows, created);
    if (values) vy_hash_values(&self->rows, component->type, values, component->type->size);
}

static void hash_columns(hashing *self, const vy_component *component, void *const *columns, size_t row) {
    const void *shared = columns[0];
    const vy_type *type = component->type;
    const vy_column *layout = component->columns;
    uint32_t count = component->column_count;
    begin_name(self, type->name);
    if (count && layout[count - 1].offset == VY_CREATED) {
        vy_hash_values(&self->rows, layout[count - 1].type, (vy_tick *)columns[count] + row, sizeof(vy_tick));
    } else {
        vy_hash_shared_word(&self->rows, vy_created(shared));
    }
    bool packed = count && layout->type == type;
    if (packed && !(component->traits & VY_TRAIT_SHARED)) {
        vy_hash_values(&self->rows, type, (char *)columns[1] + row * type->size, type->size);
        return;
    }
    uint32_t k = 0;
    for (uint32_t number = 0; number < type->count; number++) {
        const vy_field *field = &type->fields[number];
        if (field->flags & VY_FIELD_SHARED) {
            vy_hash_values(&self->rows, field->type, (const char *)vy_shared_value(shared) + field->offset, 0);
        } else if (packed) {
            vy_hash_values(&self->rows, field->type, (char *)columns[1] + row * type->size + field->offset, type->size);
        } else {
            for (; k < count; k++) {
                if (!vy_column_in_value(&layout[k])) continue;
                if (layout[k].offset >= field->offset + field->type->size) break;
                vy_hash_values(&self->rows, layout[k].type, (char *)columns[1 + k] + row * layout[k].size,
                               layout[k].size);
            }
        }
    }
}

static void hash_entities(hashing *self, const vy_entity *entities) {
    begin_name(self, "");
    const vy_world *world = self->world;
    if (!world->hierarchy.families.count) return;
    /* A parent and a sibling are alive, so their indices stand for their ids. */
    uint64_t links[VY_HASH_ROWS];
    for (size_t row = 0, count = self->rows.count; row < count; row++) {
        const vy_family *family = vy_family_of(world, vy_index_of(entities[row]));
        links[row] = (uint64_t)(family->next ^ VY_NO_INDEX) << 32 | (family->parent ^ VY_NO_INDEX);
    }
    vy_hash_values(&self->rows, &vy_builtin_types[VY_KIND_U64], links, sizeof *links);
}

static void hash_table(hashing *self, const vy_table *table) {
    const vy_schema *schema = self->world->directory.schema;
    for (size_t row = 0; row < table->count; row += VY_HASH_ROWS) {
        begin_rows(self, vy_table_entities(table) + row, table->count - row);
        hash_entities(self, vy_table_entities(table) + row);
        for (uint32_t id = 0; id < schema->component_count; id++) {
            const vy_component *component = schema->components[id];
            if (component->storage != VY_STORAGE_TABLE || component->traits & UNHASHED) continue;
            void *const *columns = table->archetype.columns + component->column_id;
            if (*columns) hash_columns(self, component, columns, row);
        }
    }
}

/* Appends to `ids` the entities of one word of a set of bits, and returns the new count. */
static size_t list_entities(const vy_world *world, vy_entity *restrict ids, size_t count, size_t word, uint64_t bits) {
    uint32_t first = (uint32_t)word * 64;
    if (bits == UINT64_MAX) { /* this loop vectorises */
        const uint64_t *records = world->directory.records + first;
        for (size_t k = 0; k < 64; k++) ids[count + k] = records[k] >> VY_GENERATION_SHIFT << 32 | (first + k);
        return count + 64;
    }
    for (; bits; bits &= bits - 1) ids[count++] = vy_entity_at(world, first + (uint32_t)__builtin_ctzll(bits));
    return count;
}

static void hash_sparse(hashing *self, const vy_component *component, const vy_store *store) {
    for (size_t row = 0; row < store->count; row += VY_HASH_ROWS) {
        begin_rows(self, store->entities + row, store->count - row);
        hash_whole_values(self, component, 0, store->values + row * store->size);
    }
}

static void hash_map(hashing *self, const vy_component *component, const vy_store *store) {
    for (size_t k = 0; k < store->pages.count; k++) {
        const vy_map_page *page = store->pages.items[k];
        if (page && begin_rows(self, self->ids, list_entities(self->world, self->ids, 0, k, page->present)))
            hash_whole_values(self, component, 0, page->values);
    }
}

static void hash_bitset(hashing *self, const vy_component *component, const vy_store *store) {
    for (size_t k = 0; k < store->bits.count;) {
        size_t count = 0;
        for (; k < store->bits.count && count + 64 <= VY_HASH_ROWS; k++)
            count = list_entities(self->world, self->ids, count, k, store->bits.items[k]);
        if (begin_rows(self, self->ids, count)) hash_whole_values(self, component, 0, NULL);
    }
}

static void hash_store(hashing *self, const vy_component *component) {
    const vy_store *store = &self->world->stores.by_id[component->id];
    switch (component->storage) {
    case VY_STORAGE_TABLE: break;
    case VY_STORAGE_SPARSE: hash_sparse(self, component, store); break;
    case VY_STORAGE_MAP: hash_map(self, component, store); break;
    case VY_STORAGE_BITSET: hash_bitset(self, component, store); break;
    case VY_STORAGE_SCENE:
        begin_rows(self, &(uint64_t){1}, 1);
        hash_whole_values(self, component, store->scene->created, store->scene + 1);
        break;
    }
}

/* The order of events matters, so their keys are of their places in the inbox. */
static void hash_inbox(hashing *self, const vy_system *system) {
    const vy_bytes *inbox = &self->world->inboxes.by_id[system->inbox];
    size_t size = vy_event_size(system->receives), count = inbox->count / size;
    for (size_t first = 0; first < count; first += VY_HASH_ROWS) {
        for (size_t k = 0; k < VY_HASH_ROWS && first + k < count; k++) self->ids[k] = first + k + 1;
        begin_rows(self, self->ids, count - first);
        begin_name(self, system->name);
        vy_hash_values(&self->rows, &vy_builtin_types[VY_KIND_ENTITY], inbox->items + first * size, size);
        vy_hash_values(&self->rows, system->receives, inbox->items + first * size + sizeof(vy_entity), size);
    }
}

static void hash_inboxes(hashing *self, const vy_clock *clock) {
    const vy_schema *schema = self->world->directory.schema;
    const vy_stage *stages = schema->stages + clock->first_stage;
    for (const vy_stage *stage = stages; stage < stages + clock->stage_count; stage++) {
        if (stage->kind == VY_STAGE_INBOX) hash_inbox(self, &schema->systems[stage->first]);
    }
}

uint64_t vy_world_hash(const vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    hashing self; /* too large to clear */
    self.world = world;
    self.rows = (vy_row_hash){.hasher = &self.hasher, .keys = &self.keys};
    vy_hasher_start(&self.hasher, world->options.isa);
    for (const vy_table *table = world->tables.first; table; table = table->next) hash_table(&self, table);
    for (uint32_t id = 0; id < schema->component_count; id++) {
        if (!(schema->components[id]->traits & UNHASHED)) hash_store(&self, schema->components[id]);
    }
    uint64_t time = vy_hash_word(vy_hash_word(0, world->clock.seed), world->clock.tick);
    for (const vy_clock *clock = schema->clocks; clock && clock < schema->clocks + schema->clock_count; clock++) {
        /* What waits for the next frame depends on how many ticks the last one had. */
        if (!clock->rate && world->clock.has_fixed_phase) continue;
        hash_inboxes(&self, clock);
        const vy_pause *pause = &world->clock.pauses[clock - schema->clocks];
        if (clock->condition) time = vy_hash_word(time, (uint64_t)pause->world_ticks << 32 | pause->ticks);
    }
    return vy_hash_fold(time, self.rows.total);
}
