/* Applies the queue in order. Hooks may add to it, so it goes in rounds. A command that fails is dropped whole.
 *
 * Most commands join the batch (batch.c). One that runs a hook, or that concerns whole tables, commits the batch first
 * and is then applied as a direct call would be. */
#include "../exec/run.h"
#include "../storage/hierarchy.h"
#include "../storage/value.h"
#include "change.h"

enum { ROUND_LIMIT = 10000, PREFETCHED = 24, SPAWN_RUN = 256 };

static vy_command_change *head_of(vy_command *command) {
    return (vy_command_change *)(void *)(command + 1);
}

static void resolve_value(const vy_world *world, const vy_component *component, void *value) {
    if (component->traits & VY_TRAIT_ENTITIES && world->commands->has_provisional)
        vy_resolve_values(world, component->type, value, 1);
}

/* Lists the items that start at `item`. The list lasts until the next call, and is null when memory has run out. */
static inline const vy_component_value *decode(vy_world *world, vy_command_item *item, size_t count) {
    if (!VY_RESERVE(VY_MEMORY(world), world->changes->decoded, count + 1)) return NULL;
    vy_component_value *values = world->changes->decoded.items;
    uint32_t traits = 0;
    for (size_t k = 0; k < count; k++, item += 1 + item->size / sizeof *item) {
        values[k] = (vy_component_value){vy_component_by_id(world, item->component), item->size ? item + 1 : NULL};
        traits |= values[k].component->traits;
    }
    const char *texts = (const char *)item;
    for (size_t k = 0; traits & (VY_TRAIT_ENTITIES | VY_TRAIT_STRINGS) && k < count; k++) {
        void *value = (void *)values[k].value;
        if (value) resolve_value(world, values[k].component, value);
        if (value && values[k].component->traits & VY_TRAIT_STRINGS)
            texts = vy_point_at_texts(values[k].component->type, value, texts);
    }
    return values;
}

/* Whether the second is a spawn of the same components as the first, with its values in the same places. */
static bool spawns_alike(const vy_command *first, const vy_command *second) {
    if (second->kind != VY_COMMAND_SPAWN || second->size != first->size || second->subject != first->subject)
        return false;
    const vy_command_item *own = (const void *)(first + 1), *other = (const void *)(second + 1);
    for (size_t left = first->subject, at = 0; left; left--, at += 1 + own[at].size / sizeof *own) {
        if (memcmp(own + at, other + at, sizeof *own) != 0) return false;
    }
    return true;
}

/* Spawns that are alike and follow each other are made together, and then `*next` moves past them. */
static vy_status spawn(vy_world *world, vy_command *command, vy_entity entity, vy_command **next,
                       const vy_command *end) {
    const vy_component_value *values = decode(world, (void *)(command + 1), command->subject);
    if (!entity) return VY_OK; /* no id could be had, which has been reported */
    if (!values) return VY_ERROR_MEMORY;
    vy_components components = {values, command->subject};
    const vy_spawn_plan *plan =
        *next < end && spawns_alike(command, *next) ? vy_spawn_plan_find(world, components) : NULL;
    if (!plan) return vy_entity_create(world, components, entity, NULL);

    vy_entity entities[SPAWN_RUN];
    uint32_t count = 0;
    vy_command *other = command;
    for (; count < SPAWN_RUN && other < end && spawns_alike(command, other); other = vy_command_after(other), count++) {
        if (!(entities[count] = vy_resolve(world, other->entity))) break;
        for (size_t k = 0; plan->holds_ids && k < components.count; k++) {
            if (values[k].value)
                resolve_value(world, values[k].component, (char *)values[k].value + (size_t)count * command->size);
        }
    }
    if (!vy_entities_place(world, plan, components, command->size, entities, count)) return VY_ERROR_MEMORY;
    *next = other;
    return VY_OK;
}

/* A table's command is for the entities that the table held when it was given. Where an earlier command could move
 * some, they are noted now. */
static void capture_tables(vy_world *world) {
    vy_changes *changes = world->changes;
    const vy_segments *segments = &world->commands->applying;
    changes->captures.count = changes->captured.count = 0;
    bool rows_may_move = false;
    for (const vy_segment *segment = segments->items; segment < segments->items + segments->count; segment++) {
        bool of_tables = segment->system && segment->system->form == VY_FORM_TABLE;
        rows_may_move |= !of_tables;
        for (size_t at = segment->begin; of_tables && rows_may_move && at < segment->end;
             at += vy_applying_at(segment, at)->size) {
            vy_command *command = vy_applying_at(segment, at);
            const vy_table *table = head_of(command)->of.table;
            vy_capture capture = {table->row_version, changes->captured.count, table->count};
            if (!VY_RESERVE(VY_MEMORY(world), changes->captured, capture.first + capture.count + 1) ||
                !VY_PUSH(VY_MEMORY(world), changes->captures, capture)) {
                vy_fail(world, VY_ERROR_MEMORY);
                command->subject = head_of(command)->takes = 0;
                continue;
            }
            memcpy(changes->captured.items + capture.first, vy_table_entities(table),
                   capture.count * sizeof(vy_entity));
            changes->captured.count += capture.count;
            head_of(command)->capture = changes->captures.count;
        }
    }
}

static vy_status change_lists(vy_world *world, vy_command *command, vy_entity entity) {
    const vy_command_change *head = head_of(command);
    const vy_component_value *values =
        decode(world, (void *)(head_of(command) + 1), (size_t)command->subject + head->takes);
    if (!values) return VY_ERROR_MEMORY;
    vy_change change = {.give = {values, command->subject},
                        .take = {values + command->subject, head->takes},
                        .how = head->how,
                        .created = world->clock.now};
    vy_batch_commit(world);
    if (command->kind == VY_COMMAND_CHANGE_ENTITY) return vy_change_entity(world, entity, &change);
    if (command->kind == VY_COMMAND_CHANGE_QUERY) return vy_change_query(world, head->of.query, &change);
    const vy_capture *capture = head->capture ? &world->changes->captures.items[head->capture - 1] : NULL;
    if (!capture || capture->row_version == head->of.table->row_version)
        return vy_change_table(world, head->of.table, &change);
    return vy_change_entities(world, world->changes->captured.items + capture->first, capture->count, &change);
}

/* Makes the value of an add or a set the world's own. */
static inline bool adopt_value(vy_world *world, const vy_component *component, vy_command *command) {
    if (command->kind == VY_COMMAND_REMOVE || !(component->traits & (VY_TRAIT_ENTITIES | VY_TRAIT_STRINGS)))
        return true;
    resolve_value(world, component, command + 1);
    if (!(component->traits & VY_TRAIT_STRINGS)) return true;
    vy_point_at_texts(component->type, command + 1, (const char *)(command + 1) + vy_padded(component->type->size));
    return vy_value_intern(world, component->type, command + 1);
}

static bool is_edit(const vy_command *command) {
    return command->kind == VY_COMMAND_ADD || command->kind == VY_COMMAND_SET || command->kind == VY_COMMAND_REMOVE;
}

static bool may_bring(const vy_world *world, const vy_command *command) {
    return command->kind == VY_COMMAND_ADD && vy_component_by_id(world, command->subject)->brings;
}

/* An add, a set or a remove of a Table component that no hook waits for. */
static bool joins_batch(const vy_world *world, const vy_command *command) {
    const vy_store *store = &world->stores.by_id[command->subject];
    return store->storage == VY_STORAGE_TABLE && !store->hooked;
}

static vy_status edit_alone(vy_world *world, vy_command *command, vy_entity entity) {
    const vy_component *component = vy_component_by_id(world, command->subject);
    if (!adopt_value(world, component, command)) return VY_ERROR_MEMORY;
    if (!world->stores.by_id[component->id].hooked)
        return vy_change_stored(world, entity, component, command->kind, command + 1);
    vy_batch_commit(world);
    return vy_change_one(world, entity, component, command->kind, command + 1);
}

/* Takes one step along the archetype graph. A command that does nothing becomes a remove, which writes no value. */
static inline vy_status follow(vy_world *world, vy_command *command, const vy_component *component, vy_table **table) {
    bool has = (*table)->archetype.columns[component->column_id] != NULL, removes = command->kind == VY_COMMAND_REMOVE;
    if (!has && command->kind != VY_COMMAND_ADD) {
        if (!removes) vy_report_dropped_set(world, component);
        command->kind = VY_COMMAND_REMOVE;
        return VY_OK;
    }
    if (!adopt_value(world, component, command)) return VY_ERROR_MEMORY;
    if (removes || !vy_is_keyed(component)) {
        vy_table *known = has == removes ? vy_edge_known(world, *table, component) : *table;
        if (known) {
            *table = known;
            return VY_OK;
        }
    }
    vy_give how = command->kind == VY_COMMAND_SET ? VY_GIVE_VALUE : VY_GIVE_AFRESH;
    return vy_edge_find(world, *table, component, how, removes ? NULL : command + 1, table);
}

/* The edits from `first` to `end` are of one entity, and move it once, however many tables they lead through. */
static inline vy_status edit_row(vy_world *world, vy_command *first, const vy_command *end, vy_entity entity) {
    vy_rows rows = vy_find(world, entity);
    if (!rows.table) return VY_OK;
    if (vy_batch_may_be_unfilled(rows)) vy_batch_copy(world);
    vy_table *to = rows.table;
    for (vy_command *command = first; command < end; command = vy_command_after(command)) {
        const vy_component *component = vy_component_by_id(world, command->subject);
        /* The id has been read, so its place can tell the second loop whether the entity lacked the component. */
        command->entity = !to->archetype.columns[component->column_id];
        vy_status status = follow(world, command, component, &to);
        if (status != VY_OK) return status;
    }
    const vy_rows old = rows;
    if (to != rows.table && !vy_batch_move(world, &rows, entity, to)) return VY_ERROR_MEMORY;
    for (vy_command *command = first; command < end; command = vy_command_after(command)) {
        const vy_component *component = vy_component_by_id(world, command->subject);
        if (command->kind == VY_COMMAND_REMOVE || !to->archetype.columns[component->column_id]) continue;
        const vy_tick *created = command->kind == VY_COMMAND_ADD ? &world->clock.now : NULL;
        vy_table_write(to, component, command + 1, created, command->entity != 0, rows.first);
        if (to != old.table && old.table->archetype.columns[component->column_id])
            vy_table_write(old.table, component, command + 1, created, command->entity != 0, old.first);
        if (component->traits & VY_TRAIT_WATCHED) vy_table_touch(world, to, component->id);
    }
    return VY_OK;
}

/* Whether it, and all that it requires, can be added in the batch. */
static bool brings_in_batch(const vy_world *world, const vy_command *command) {
    for (const vy_component *const *each = vy_component_by_id(world, command->subject)->brings; *each; each++) {
        const vy_store *store = &world->stores.by_id[(*each)->id];
        if (store->storage != VY_STORAGE_TABLE || store->hooked || (*each)->traits & VY_TRAIT_STRINGS) return false;
    }
    return joins_batch(world, command);
}

/* An add of a component that requires others. */
static vy_status add_and_bring(vy_world *world, vy_command *command, vy_entity entity) {
    const vy_component *component = vy_component_by_id(world, command->subject);
    vy_rows rows = vy_find(world, entity);
    if (!rows.table) return VY_OK;
    if (!vy_brings_more(world, rows.table, entity, component))
        return joins_batch(world, command) ? edit_row(world, command, vy_command_after(command), entity)
                                           : edit_alone(world, command, entity);
    if (!brings_in_batch(world, command)) {
        if (!adopt_value(world, component, command)) return VY_ERROR_MEMORY;
        vy_batch_commit(world);
        return vy_change_one(world, entity, component, VY_COMMAND_ADD, command + 1);
    }
    if (vy_batch_may_be_unfilled(rows)) vy_batch_copy(world);
    vy_table *to = rows.table;
    void *const *before = to->archetype.columns;
    bool had = before[component->column_id] != NULL;
    vy_status status = follow(world, command, component, &to);
    for (const vy_component *const *each = component->brings; *each && status == VY_OK; each++) {
        if (before[(*each)->column_id]) continue;
        vy_table *known = vy_is_keyed(*each) ? NULL : vy_edge_known(world, to, *each);
        if (known) to = known;
        if (!known) status = vy_edge_find(world, to, *each, VY_GIVE_AFRESH, (*each)->type->defaults, &to);
    }
    if (status != VY_OK) return status;
    const vy_rows old = rows;
    if (!vy_batch_move(world, &rows, entity, to)) return VY_ERROR_MEMORY;
    if (had) vy_table_write(old.table, component, command + 1, &world->clock.now, false, old.first);
    vy_table_write(to, component, command + 1, &world->clock.now, !had, rows.first);
    for (const vy_component *const *each = component->brings; *each; each++) {
        if (!before[(*each)->column_id])
            vy_table_write(to, *each, (*each)->type->defaults, &world->clock.now, true, rows.first);
    }
    return VY_OK;
}

static vy_status reparent(vy_world *world, vy_entity child, vy_entity parent) {
    vy_rows rows = vy_find(world, child);
    if (!rows.table) return VY_OK;
    if (vy_batch_may_be_unfilled(rows)) vy_batch_copy(world); /* its row gets the parent */
    vy_status status = vy_reparent(world, child, vy_resolve(world, parent));
    /* What was spawned to be a child goes the way of its parent, as it would if the parent had died a moment later. */
    if (status == VY_ERROR_STALE && vy_is_newborn(world, child)) vy_entity_destroy(world, child, true);
    return status;
}

/* Applies the command, and perhaps some after it, and moves `*next` past those. */
static inline vy_status apply(vy_world *world, vy_command *command, vy_entity entity, vy_command **next,
                              const vy_command *end) {
    switch ((vy_command_kind)command->kind) {
    case VY_COMMAND_DESTROY: vy_entity_destroy(world, entity, true); break;
    case VY_COMMAND_REPARENT: return reparent(world, entity, *(const vy_entity *)(const void *)(command + 1));
    case VY_COMMAND_ADD:
    case VY_COMMAND_SET:
    case VY_COMMAND_REMOVE:
        if (may_bring(world, command)) return add_and_bring(world, command, entity);
        if (!joins_batch(world, command)) return edit_alone(world, command, entity);
        while (*next < end && (*next)->entity == command->entity && is_edit(*next) && joins_batch(world, *next) &&
               !may_bring(world, *next))
            *next = vy_command_after(*next);
        return edit_row(world, command, *next, entity);
    case VY_COMMAND_SPAWN: return spawn(world, command, entity, next, end);
    case VY_COMMAND_CHANGE_ENTITY:
    case VY_COMMAND_CHANGE_TABLE:
    case VY_COMMAND_CHANGE_QUERY: return change_lists(world, command, entity);
    }
    return VY_OK;
}

static __attribute__((noinline)) void drop(vy_world *world, const vy_command *command, vy_entity entity,
                                           vy_status status) {
    if (command->kind == VY_COMMAND_SPAWN && entity) vy_id_release(world, entity);
    if (world->activity.failure == VY_OK)
        vy_world_log(world, VY_LOG_ERROR, "a command was dropped: %s", vy_status_text(status));
    vy_fail(world, status);
}

/* A place in the round's commands. */
typedef struct cursor {
    const vy_segment *segment, *last;
    size_t at;
} cursor;

/* Commands name entities in no useful order, so nearly every record would be a cache miss to wait for. */
static inline void prefetch_next(const vy_world *world, cursor *ahead) {
    if (ahead->at == ahead->segment->end) {
        if (ahead->segment == ahead->last) return;
        ahead->at = (++ahead->segment)->begin;
    }
    const vy_command *command = vy_applying_at(ahead->segment, ahead->at);
    uint32_t index = vy_index_of(vy_resolve(world, command->entity));
    ahead->at += command->size;
    if (index < world->directory.record_count) __builtin_prefetch(&world->directory.records[index], 1);
    if (index < world->hierarchy.families.count) __builtin_prefetch(&world->hierarchy.families.items[index], 1);
}

static void run_round(vy_world *world, bool give_up) {
    vy_commands_begin_round(world);
    capture_tables(world);
    const vy_segments *segments = &world->commands->applying;
    cursor ahead = {segments->items, segments->items + segments->count - 1, segments->items->begin};
    for (int k = 0; k < PREFETCHED; k++) prefetch_next(world, &ahead);
    for (const vy_segment *segment = segments->items; segment < segments->items + segments->count; segment++) {
        vy_command *command = vy_applying_at(segment, segment->begin), *end = vy_applying_at(segment, segment->end);
        world->commands->giver = segment->system;
        for (vy_command *next; command < end; command = next) {
            next = vy_command_after(command);
            vy_entity entity = vy_resolve(world, command->entity);
            vy_status status = give_up ? VY_ERROR_LIMIT : apply(world, command, entity, &next, end);
            for (vy_command *done = command; done < next; done = vy_command_after(done)) prefetch_next(world, &ahead);
            if (command->kind == VY_COMMAND_CHANGE_TABLE) head_of(command)->of.table->pins--;
            if (status != VY_OK && status != VY_ERROR_STALE) drop(world, command, entity, status);
        }
        /* Not a commit, which would change the order of rows. */
        if (world->executor->tracer) vy_batch_copy(world);
        vy_trace_deed(world, VY_DEED_COMMAND, segment->system);
    }
    vy_batch_commit(world);
}

static void expire(vy_world *world, const vy_component *component) {
    vy_change change = {.take = {&(vy_component_value){component, NULL}, 1}};
    vy_entities *listed = &world->changes->listed;
    if (component->storage != VY_STORAGE_TABLE) {
        bool fits = vy_store_list(world, &world->stores.by_id[component->id], listed);
        vy_fail(world, fits ? vy_change_entities(world, listed->items, listed->count, &change) : VY_ERROR_MEMORY);
        return;
    }
    /* A table leaves the list as it loses the component. */
    const vy_match *match = world->tables.lists[vy_component_list(world->directory.schema, component->id)].first;
    for (const vy_match *next; match; match = next) {
        next = match->next;
        vy_fail(world, vy_change_table(world, match->table, &change));
    }
}

void vy_flush(vy_world *world, vy_ids expired) {
    for (uint32_t k = 0; k < expired.count; k++) {
        world->commands->giver = NULL;
        expire(world, vy_component_by_id(world, expired.items[k]));
        vy_trace_deed(world, VY_DEED_COMMAND, NULL);
    }
    if (!world->commands->queue.count) return;
    for (uint32_t round = 1; world->commands->queue.count; round++) {
        if (round > ROUND_LIMIT) vy_world_log(world, VY_LOG_ERROR, "hooks gave commands for %d rounds", ROUND_LIMIT);
        run_round(world, round > ROUND_LIMIT);
        vy_newborn_end_round(world);
    }
    vy_provisional_forget(world);
}
