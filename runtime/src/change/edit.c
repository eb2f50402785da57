/* Turns a change into edits, and works out what they do to a table's key, to its rows and to the stores. */
#include "../storage/part.h"
#include "../storage/value.h"
#include "change.h"

/* A later edit of the same component replaces an earlier one, but what is `brought` replaces only a removal. */
static void insert(vy_edits *edits, const vy_component *component, const void *value, bool brought) {
    vy_edit *items = edits->items;
    size_t at = edits->count;
    while (at && items[at - 1].component->id > component->id) at--;
    if (at && items[at - 1].component == component) {
        if (!brought || !items[at - 1].value) items[at - 1] = (vy_edit){component, value, false, false};
        return;
    }
    memmove(&items[at + 1], &items[at], (edits->count++ - at) * sizeof *items);
    items[at] = (vy_edit){component, value, false, brought};
}

static void insert_required(vy_edits *edits, const vy_component *component, const vy_change *change) {
    if (change->how != VY_GIVE_AFRESH) return;
    for (const vy_component *const *brought = component->brings; brought && *brought; brought++) {
        if (!change->catching_up || !((*brought)->traits & VY_TRAIT_ONE_SHOT))
            insert(edits, *brought, (*brought)->type->defaults, true);
    }
}

static bool has_strings(const vy_edit *edit) {
    return edit->value && edit->component->traits & VY_TRAIT_STRINGS;
}

static bool intern_strings(vy_world *world, const vy_edits *edits) {
    size_t size = 0;
    for (size_t k = 0; k < edits->count; k++) {
        if (has_strings(&edits->items[k])) size += vy_round_up(edits->items[k].component->type->size, 8);
    }
    if (!size) return true;
    if (!VY_RESERVE(VY_MEMORY(world), world->changes->edit_values, size)) return false;
    char *copy = world->changes->edit_values.items;
    for (size_t k = 0; k < edits->count; k++) {
        vy_edit *edit = &edits->items[k];
        if (!has_strings(edit)) continue;
        const vy_type *type = edit->component->type;
        edit->value = memcpy(copy, edit->value, type->size);
        if (!vy_value_intern(world, type, copy)) return false;
        copy += vy_round_up(type->size, 8);
    }
    return true;
}

vy_status vy_edits_prepare(vy_world *world, const vy_change *change, bool with_core, vy_edits *edits) {
    if (!vy_components_known(world, change->give) || !vy_components_known(world, change->take))
        return VY_ERROR_ARGUMENT;
    *edits = (vy_edits){world->changes->edits, 0, change->how, change->created, change->stand_in};
    for (size_t k = 0; with_core && k < world->stores.core.count; k++) {
        insert(edits, world->stores.core.items[k], world->stores.core.items[k]->type->defaults, false);
        insert_required(edits, world->stores.core.items[k], change);
    }
    for (uint32_t k = 0; k < change->take.count; k++) {
        const vy_component *component = change->take.items[k].component;
        if (!(component->traits & VY_TRAIT_CORE) && component->storage != VY_STORAGE_SCENE)
            insert(edits, component, NULL, false);
    }
    for (uint32_t k = 0; k < change->give.count; k++) {
        vy_component_value item = change->give.items[k];
        bool left_out = item.component->traits & VY_TRAIT_ONE_SHOT || item.component->storage == VY_STORAGE_SCENE;
        if (change->catching_up && left_out) continue;
        insert(edits, item.component, item.value ? item.value : item.component->type->defaults, false);
        insert_required(edits, item.component, change);
    }
    return intern_strings(world, edits) ? VY_OK : VY_ERROR_MEMORY;
}

static void append_entry(vy_bytes *key, const vy_edits *edits, const vy_edit *edit, const vy_shared *old) {
    const vy_component *component = edit->component;
    bool afresh = vy_edits_give_afresh(edits);
    if (!edit->value || (!old && !afresh)) return;
    vy_shared *entry = memset(key->items + key->count, 0, vy_key_entry_size(component));
    entry->component = component->id;
    if (component->traits & VY_TRAIT_TIME_IN_KEY) entry->created = afresh ? edits->created : old->created;
    if (component->traits & VY_TRAIT_SHARED) {
        vy_value_copy_shared(component->type, edit->value, entry + 1);
        /* A value that is read and set again has null for what a load lost, and must stay in its table. */
        uint32_t stand_in = afresh ? edits->stand_in : vy_stand_in(component, old);
        if (stand_in && !vy_value_copy_opaque(component->type, edit->value, NULL))
            vy_stand_in_set(component, entry, stand_in);
    }
    key->count += vy_key_entry_size(component);
}

bool vy_edits_key(vy_world *world, const vy_edits *edits, const vy_table *table, vy_key *result) {
    vy_bytes *key = &world->changes->key;
    size_t old_size = table ? table->archetype.key.size : 0;
    size_t most = old_size + 1;
    for (size_t k = 0; k < edits->count; k++) most += vy_key_entry_size(edits->items[k].component);
    key->count = 0;
    if (!VY_RESERVE(VY_MEMORY(world), *key, most)) return false;

    size_t at = 0;
    for (size_t k = 0; k < edits->count || at < old_size;) {
        const vy_shared *old = at < old_size ? (const void *)(table->archetype.key.bytes + at) : NULL;
        const vy_edit *edit = k < edits->count ? &edits->items[k] : NULL;
        if (edit && old && old->component > edit->component->id) old = NULL;
        if (edit && old && old->component < edit->component->id) edit = NULL;
        size_t size = old ? vy_key_entry_size(vy_component_by_id(world, old->component)) : 0;
        if (edit && edit->component->storage == VY_STORAGE_TABLE && !(old && edit->brought)) {
            append_entry(key, edits, edit, old);
        } else if (old) {
            memcpy(key->items + key->count, old, size);
            key->count += size;
        }
        at += size;
        k += edit != NULL;
    }
    *result = (vy_key){key->items, key->count};
    return true;
}

bool vy_edits_key_entry(vy_world *world, const vy_edits *edits, const vy_shared *old, vy_key *entry) {
    vy_bytes *key = &world->changes->key;
    key->count = 0;
    if (!VY_RESERVE(VY_MEMORY(world), *key, vy_key_entry_size(edits->items->component))) return false;
    append_entry(key, edits, edits->items, old);
    *entry = (vy_key){key->items, key->count};
    return true;
}

static bool is_stored(const vy_edit *edit) {
    return edit->component->storage != VY_STORAGE_TABLE && edit->component->storage != VY_STORAGE_SCENE;
}

bool vy_edits_in_tables(const vy_edits *edits) {
    for (size_t k = 0; k < edits->count; k++) {
        if (is_stored(&edits->items[k])) return false;
    }
    return true;
}

bool vy_edits_reserve_stores(vy_world *world, const vy_edits *edits, uint32_t index) {
    for (size_t k = 0; k < edits->count; k++) {
        const vy_edit *edit = &edits->items[k];
        if (is_stored(edit) && edit->value &&
            !vy_store_reserve(world, &world->stores.by_id[edit->component->id], index)) {
            return false;
        }
    }
    return true;
}

void vy_edits_write_stores(vy_world *world, const vy_edits *edits, vy_entity entity, bool put) {
    for (size_t k = 0; k < edits->count; k++) {
        const vy_edit *edit = &edits->items[k];
        if (!is_stored(edit)) continue;
        if (put) {
            vy_store_put(world, &world->stores.by_id[edit->component->id], entity, edit->value);
        } else {
            vy_store_erase(world, &world->stores.by_id[edit->component->id], vy_index_of(entity));
        }
    }
}

void vy_edits_note_had(const vy_world *world, const vy_edits *edits, vy_rows rows) {
    vy_entity entity = vy_table_entities(rows.table)[rows.first];
    for (size_t k = 0; k < edits->count; k++) {
        vy_edit *edit = &edits->items[k];
        edit->had = vy_has(world, rows.table->archetype.columns, entity, edit->component);
    }
}

void vy_transients_zero(vy_world *world, vy_entity entity, const vy_component *component) {
    vy_rows row = vy_row_of(world, entity);
    if (vy_batch_may_be_unfilled(row)) vy_batch_copy(world); /* or the old cells would arrive later */
    for (size_t k = 0; k < world->stores.core.count; k++) {
        const vy_component *holder = world->stores.core.items[k];
        if (holder->owner == component)
            vy_table_write(row.table, holder, holder->type->defaults, NULL, true, row.first);
    }
}

void vy_edits_write(vy_world *world, const vy_edits *edits, vy_rows rows) {
    vy_entity entity = vy_table_entities(rows.table)[rows.first];
    for (size_t k = 0; k < edits->count; k++) {
        const vy_edit *edit = &edits->items[k];
        const vy_component *component = edit->component;
        bool gives = vy_edit_gives(edits, edit);
        if (component->storage == VY_STORAGE_SCENE || (edit->brought && edit->had)) continue;
        if (!gives && !edit->had) {
            if (edit->value) vy_report_dropped_set(world, component);
            continue;
        }
        vy_table_touch(world, rows.table, component->id);
        if (edits->how == VY_GIVE_SHARED) continue;
        if (component->storage == VY_STORAGE_TABLE) {
            const vy_tick *created = vy_edits_give_afresh(edits) ? &edits->created : NULL;
            if (gives) vy_table_fill(rows, component, edit->value, 0, created, !edit->had);
        } else if (gives) {
            vy_store_put(world, &world->stores.by_id[component->id], entity, edit->value);
        } else {
            vy_stored_remove(world, entity, component);
        }
    }
}

void vy_edits_write_scene(vy_world *world, const vy_edits *edits) {
    for (size_t k = 0; k < edits->count; k++) {
        const vy_edit *edit = &edits->items[k];
        if (edit->component->storage != VY_STORAGE_SCENE) continue;
        vy_shared *scene = world->stores.by_id[edit->component->id].scene;
        if (edit->component->traits & VY_TRAIT_CREATION_TIME) scene->created = edits->created;
        memcpy(scene + 1, edit->value, edit->component->type->size);
        vy_touch_all(world, edit->component->id);
    }
}

static bool init(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    size_t largest = 0;
    for (uint32_t id = 0; id < schema->component_count; id++)
        largest = vy_max_size(largest, schema->components[id]->type->size);
    return VY_ALLOCATE(world, world->changes->edits, schema->component_count) &&
           VY_ALLOCATE(world, world->changes->value, largest);
}

static void release(vy_world *world) {
    vy_batch_release(world);
    vy_release(VY_MEMORY(world), world->changes->newborn.bits.items);
    vy_release(VY_MEMORY(world), world->changes->newborn.indices.items);
}

const vy_part vy_changes_part = {
    VY_POINTED_PART(changes),
    VY_MEMBERS(VY_OTHER(vy_changes, plans), VY_OTHER(vy_changes, moves), VY_OTHER(vy_changes, shared_edges),
               VY_OWNED(vy_changes, edits), VY_OWNED(vy_changes, value), VY_OWNED(vy_changes, key),
               VY_OWNED(vy_changes, edit_values), VY_OWNED(vy_changes, decoded), VY_OWNED(vy_changes, captures),
               VY_OWNED(vy_changes, listed), VY_OWNED(vy_changes, captured), VY_OWNED(vy_changes, groups),
               VY_OTHER(vy_changes, group_count), VY_OTHER(vy_changes, hole_count), VY_OTHER(vy_changes, first_waiting),
               VY_OWNED(vy_changes, fill_to), VY_OWNED(vy_changes, fill_from), VY_OTHER(vy_changes, newborn)),
    .init = init,
    .release = release,
};
