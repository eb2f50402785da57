#include "../storage/value.h"
#include "change.h"

bool vy_components_known(const vy_world *world, vy_components components) {
    for (uint32_t k = 0; k < components.count; k++) {
        if (!vy_knows(world, components.items[k].component)) return false;
    }
    return true;
}

/* A later edit of the same component replaces an earlier one. */
static void insert(vy_world *world, const vy_component *component, const void *value) {
    vy_edit *edits = world->edits.items;
    size_t at = world->edits.count;
    while (at && edits[at - 1].component->id > component->id) at--;
    if (at && edits[at - 1].component == component) {
        edits[at - 1].value = value;
        return;
    }
    memmove(&edits[at + 1], &edits[at], (world->edits.count++ - at) * sizeof *edits);
    edits[at] = (vy_edit){component, value, false};
}

static bool has_strings(const vy_edit *edit) {
    return edit->value && edit->component->traits & VY_TRAIT_STRINGS;
}

static bool intern_strings(vy_world *world) {
    size_t size = 0;
    for (size_t k = 0; k < world->edits.count; k++) {
        if (has_strings(&world->edits.items[k])) size += vy_round_up(world->edits.items[k].component->type->size, 8);
    }
    if (!size) return true;
    if (!VY_RESERVE(VY_MEMORY(world), world->edit_values, size)) return false;
    char *copy = world->edit_values.items;
    for (size_t k = 0; k < world->edits.count; k++) {
        vy_edit *edit = &world->edits.items[k];
        if (!has_strings(edit)) continue;
        const vy_type *type = edit->component->type;
        edit->value = memcpy(copy, edit->value, type->size);
        if (!vy_value_intern(world, type, copy)) return false;
        copy += vy_round_up(type->size, 8);
    }
    return true;
}

vy_status vy_edits_prepare(vy_world *world, const vy_change *change, bool with_core) {
    if (!vy_components_known(world, change->give) || !vy_components_known(world, change->take))
        return VY_ERROR_ARGUMENT;
    world->edits.count = 0;
    for (size_t k = 0; with_core && k < world->core.count; k++) {
        insert(world, world->core.items[k], world->core.items[k]->type->defaults);
    }
    for (uint32_t k = 0; k < change->take.count; k++) {
        const vy_component *component = change->take.items[k].component;
        if (!(component->traits & VY_TRAIT_CORE) && component->storage != VY_STORAGE_SCENE)
            insert(world, component, NULL);
    }
    for (uint32_t k = 0; k < change->give.count; k++) {
        vy_component_value item = change->give.items[k];
        bool passing = item.component->traits & VY_TRAIT_ONE_SHOT || item.component->storage == VY_STORAGE_SCENE;
        if (change->catching_up && passing) continue;
        insert(world, item.component, item.value ? item.value : item.component->type->defaults);
    }
    return intern_strings(world) ? VY_OK : VY_ERROR_MEMORY;
}

static void append_entry(vy_world *world, const vy_edit *edit, const vy_shared *old, const vy_change *change) {
    const vy_component *component = edit->component;
    bool afresh = change->how == VY_GIVE_AFRESH || change->how == VY_GIVE_COPY;
    if (!edit->value || (!old && !afresh)) return;
    vy_shared *entry = memset(world->key.items + world->key.count, 0, vy_key_entry_size(component));
    entry->component = component->id;
    if (component->traits & VY_TRAIT_CREATION_TIME) entry->created = afresh ? change->created : old->created;
    if (component->traits & VY_TRAIT_SHARED) vy_value_copy_shared(component->type, edit->value, entry + 1);
    world->key.count += vy_key_entry_size(component);
}

bool vy_edits_key(vy_world *world, const vy_table *table, const vy_change *change) {
    size_t old_size = table ? table->label.key_size : 0;
    size_t most = old_size + 1;
    for (size_t k = 0; k < world->edits.count; k++) most += vy_key_entry_size(world->edits.items[k].component);
    world->key.count = 0;
    if (!VY_RESERVE(VY_MEMORY(world), world->key, most)) return false;

    size_t at = 0;
    for (size_t k = 0; k < world->edits.count || at < old_size;) {
        const vy_shared *old = at < old_size ? (const void *)(table->label.key + at) : NULL;
        const vy_edit *edit = k < world->edits.count ? &world->edits.items[k] : NULL;
        if (edit && old && old->component > edit->component->id) old = NULL;
        if (edit && old && old->component < edit->component->id) edit = NULL;
        size_t size = old ? vy_key_entry_size(vy_component_by_id(world, old->component)) : 0;
        if (edit && edit->component->storage == VY_STORAGE_TABLE) {
            append_entry(world, edit, old, change);
        } else if (old) {
            memcpy(world->key.items + world->key.count, old, size);
            world->key.count += size;
        }
        at += size;
        k += edit != NULL;
    }
    return true;
}

static bool is_stored(const vy_edit *edit) {
    return edit->component->storage != VY_STORAGE_TABLE && edit->component->storage != VY_STORAGE_SCENE;
}

bool vy_edits_in_tables(const vy_world *world) {
    for (size_t k = 0; k < world->edits.count; k++) {
        if (is_stored(&world->edits.items[k])) return false;
    }
    return true;
}

bool vy_edits_reserve_stores(vy_world *world, uint32_t index) {
    for (size_t k = 0; k < world->edits.count; k++) {
        const vy_edit *edit = &world->edits.items[k];
        if (is_stored(edit) && edit->value && !vy_store_reserve(world, &world->stores[edit->component->id], index)) {
            return false;
        }
    }
    return true;
}

void vy_edits_write_stores(vy_world *world, vy_entity entity, bool put) {
    for (size_t k = 0; k < world->edits.count; k++) {
        const vy_edit *edit = &world->edits.items[k];
        if (!is_stored(edit)) continue;
        if (put) {
            vy_store_put(world, &world->stores[edit->component->id], entity, edit->value);
        } else {
            vy_store_erase(world, &world->stores[edit->component->id], vy_index_of(entity));
        }
    }
}

void vy_edits_note_had(vy_world *world, vy_rows rows) {
    vy_entity entity = vy_table_entities(rows.table)[rows.first];
    for (size_t k = 0; k < world->edits.count; k++) {
        vy_edit *edit = &world->edits.items[k];
        edit->had = vy_has(world, rows.table->label.columns, entity, edit->component);
    }
}

void vy_edits_write(vy_world *world, vy_rows rows, const vy_change *change) {
    vy_entity entity = vy_table_entities(rows.table)[rows.first];
    for (size_t k = 0; k < world->edits.count; k++) {
        const vy_edit *edit = &world->edits.items[k];
        const vy_component *component = edit->component;
        bool gives = vy_edit_gives(edit, change);
        if (component->storage == VY_STORAGE_SCENE || (!gives && !edit->had)) continue;
        vy_table_touch(world, rows.table, component->id);
        if (change->how == VY_GIVE_SHARED) continue;
        if (component->storage == VY_STORAGE_TABLE) {
            if (gives) vy_table_fill(rows, component, edit->value, !edit->had);
        } else if (gives) {
            vy_store_put(world, &world->stores[component->id], entity, edit->value);
        } else {
            vy_store_erase(world, &world->stores[component->id], vy_index_of(entity));
        }
    }
}

void vy_touch_all(const vy_world *world, uint32_t component) {
    if (!world->directory.schema->watchers[component].count) return;
    for (vy_table *table = world->first_table; table; table = table->next) vy_table_touch(world, table, component);
}

void vy_edits_write_scene(vy_world *world, const vy_change *change) {
    for (size_t k = 0; k < world->edits.count; k++) {
        const vy_edit *edit = &world->edits.items[k];
        if (edit->component->storage != VY_STORAGE_SCENE) continue;
        vy_shared *scene = world->stores[edit->component->id].scene;
        if (edit->component->traits & VY_TRAIT_CREATION_TIME) scene->created = change->created;
        memcpy(scene + 1, edit->value, edit->component->type->size);
        vy_touch_all(world, edit->component->id);
    }
}
