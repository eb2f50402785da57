#include "column.h"
#include "table.h"
#include "value.h"

static bool holds_all(const vy_world *world, void *const *columns, vy_ids ids, bool wanted) {
    for (uint32_t k = 0; k < ids.count; k++) {
        const vy_component *component = vy_component_by_id(world, ids.items[k]);
        if (component->storage == VY_STORAGE_TABLE && (columns[component->column_id] != NULL) != wanted) return false;
    }
    return true;
}

static const vy_component *component_at(const vy_world *world, const char *entry) {
    return vy_component_by_id(world, ((const vy_shared *)(const void *)entry)->component);
}

bool vy_label_make(vy_world *world, const char *key, size_t key_size, vy_label *label) {
    const vy_schema *schema = world->directory.schema;
    size_t column_count = 1;
    for (size_t at = 0; at < key_size; at += vy_key_entry_size(component_at(world, key + at))) {
        column_count += component_at(world, key + at)->column_count;
    }
    size_t words = vy_query_words(world);
    size_t columns_size = vy_round_up(schema->column_id_count * sizeof(void *), sizeof(uint64_t));
    char *memory = vy_allocate_zeroed(VY_MEMORY(world), columns_size + 3 * words * sizeof(uint64_t) +
                                                            column_count * sizeof(vy_table_column) + key_size);
    if (!memory) return false;

    *label = (vy_label){.columns = (void *)memory, .matches = (void *)(memory + columns_size), .key_size = key_size};
    label->dirty = label->matches + words;
    label->visited = label->dirty + words;
    label->layout = (void *)(label->visited + words);
    label->key = (char *)(label->layout + column_count);
    if (key_size) memcpy(label->key, key, key_size);
    label->key_hash = vy_hash_bytes(0, key, key_size);

    label->layout[label->column_count++] = (vy_table_column){VY_ENTITY_COLUMN, sizeof(vy_entity)};
    for (size_t at = 0; at < key_size; at += vy_key_entry_size(component_at(world, key + at))) {
        const vy_component *component = component_at(world, key + at);
        label->columns[component->column_id] = label->key + at;
        for (uint32_t k = 0; k < component->column_count; k++) {
            label->layout[label->column_count++] =
                (vy_table_column){component->column_id + 1 + k, component->columns[k].size};
        }
    }
    for (uint32_t id = 0; id < schema->query_count; id++) {
        const vy_query *query = schema->queries[id];
        if (holds_all(world, label->columns, query->required, true) &&
            holds_all(world, label->columns, query->excluded, false)) {
            vy_bit_set(label->matches, id);
        }
    }
    return true;
}

bool vy_label_prepare(vy_world *world, const vy_table *table, const char *key, size_t key_size, vy_label *label) {
    if (!vy_label_make(world, key, key_size, label)) return false;
    for (uint32_t k = 0; k < label->column_count; k++) {
        vy_table_column column = label->layout[k];
        void **cells = &label->columns[column.id];
        *cells = table->label.columns[column.id];
        if (!*cells && !vy_column_resize(world, cells, column.id, 0, (size_t)table->capacity * column.size)) {
            vy_label_release(world, label, &table->label);
            return false;
        }
    }
    return true;
}

void vy_label_release(vy_world *world, vy_label *label, const vy_label *kept) {
    for (uint32_t k = 0; k < label->column_count; k++) {
        uint32_t column_id = label->layout[k].id;
        if (!kept || !kept->columns[column_id]) vy_column_release(world, label->columns[column_id]);
    }
    vy_release(VY_MEMORY(world), label->columns);
    *label = (vy_label){0};
}
