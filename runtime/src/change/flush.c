/* Applies the queue in order. Hooks may add to it, so it goes in rounds. A command that fails is dropped whole. */
#include "../storage/hierarchy.h"
#include "change.h"

enum { ROUND_LIMIT = 10000 };

static vy_command *command_at(const vy_world *world, size_t at) {
    return (vy_command *)(void *)(world->changes->applying.items + at);
}

static bool decode(vy_world *world, vy_command *command, vy_change *change) {
    size_t count = (size_t)command->gives + command->takes;
    if (!VY_RESERVE(VY_MEMORY(world), world->changes->decoded, count + 1)) return false;
    vy_component_value *values = world->changes->decoded.items;
    vy_command_item *item = (void *)(command + 1);
    for (size_t k = 0; k < count; k++, item = vy_item_after(item)) {
        const vy_component *component = vy_component_by_id(world, item->component);
        values[k] = (vy_component_value){component, item->size ? item + 1 : NULL};
        if (item->size && component->traits & VY_TRAIT_ENTITIES) vy_resolve_value(world, component->type, item + 1);
    }
    *change = (vy_change){
        {values, command->gives}, {values + command->gives, command->takes}, command->how, world->clock.now, false};
    return true;
}

/* A table's command is for the entities that the table held when it was given. Where an earlier command could move
 * some, they are noted now. */
static void capture_tables(vy_world *world) {
    vy_changes *changes = world->changes;
    changes->captures.count = changes->captured.count = 0;
    bool rows_may_move = false;
    for (size_t at = 0; at < changes->applying.count; at += command_at(world, at)->size) {
        vy_command *command = command_at(world, at);
        rows_may_move |= command->kind != VY_COMMAND_CHANGE_TABLE;
        if (command->kind != VY_COMMAND_CHANGE_TABLE || !rows_may_move) continue;
        const vy_table *table = command->of.table;
        vy_capture capture = {command, table->row_version, changes->captured.count, table->count};
        if (!VY_RESERVE(VY_MEMORY(world), changes->captured, capture.first + capture.count + 1) ||
            !VY_PUSH(VY_MEMORY(world), changes->captures, capture)) {
            vy_fail(world, VY_ERROR_MEMORY);
            command->gives = command->takes = 0;
            continue;
        }
        memcpy(changes->captured.items + capture.first, vy_table_entities(table), capture.count * sizeof(vy_entity));
        changes->captured.count += capture.count;
    }
}

static vy_status change_table(vy_world *world, vy_table *table, const vy_capture *capture, const vy_change *change) {
    if (!capture || capture->row_version == table->row_version) return vy_change_table(world, table, change);
    return vy_change_entities(world, world->changes->captured.items + capture->first, capture->count, change);
}

static vy_status apply(vy_world *world, vy_command *command, const vy_capture *capture) {
    vy_change change;
    if (!decode(world, command, &change)) return VY_ERROR_MEMORY;
    vy_entity entity = vy_resolve(world, command->entity);
    switch (command->kind) {
    case VY_COMMAND_SPAWN: return entity ? vy_entity_create(world, change.give, entity, NULL) : VY_OK;
    case VY_COMMAND_DESTROY: vy_entity_destroy(world, entity); return VY_OK;
    case VY_COMMAND_REPARENT: return vy_reparent(world, entity, vy_resolve(world, command->of.parent));
    case VY_COMMAND_CHANGE_ENTITY: return vy_change_entity(world, entity, &change);
    case VY_COMMAND_CHANGE_TABLE: return change_table(world, command->of.table, capture, &change);
    case VY_COMMAND_CHANGE_QUERY: return vy_change_query(world, command->of.query, &change);
    case VY_COMMAND_EVENT:
    case VY_COMMAND_COMBINE: break; /* never queued */
    }
    return VY_OK;
}

static void run_round(vy_world *world, bool give_up) {
    vy_bytes taken = world->commands->queue;
    world->commands->queue = world->changes->applying;
    world->commands->queue.count = 0;
    world->changes->applying = taken;
    vy_provisional_resolve(world, taken);
    capture_tables(world);
    for (size_t at = 0, next_capture = 0; at < taken.count; at += command_at(world, at)->size) {
        vy_command *command = command_at(world, at);
        const vy_changes *changes = world->changes;
        bool captured =
            next_capture < changes->captures.count && changes->captures.items[next_capture].command == command;
        const vy_capture *capture = captured ? &changes->captures.items[next_capture++] : NULL;
        vy_status status = give_up ? VY_ERROR_LIMIT : apply(world, command, capture);
        if (command->kind == VY_COMMAND_CHANGE_TABLE) command->of.table->pins--;
        if (status == VY_OK || status == VY_ERROR_STALE) continue;
        if (command->kind == VY_COMMAND_SPAWN && command->entity) vy_id_release(world, command->entity);
        if (world->activity.failure == VY_OK)
            vy_world_log(world, VY_LOG_ERROR, "a command was dropped: %s", vy_status_text(status));
        vy_fail(world, status);
    }
    world->changes->applying.count = 0;
}

static void expire(vy_world *world, const vy_component *component) {
    vy_change change = {.take = {&(vy_component_value){component, NULL}, 1}};
    if (component->storage != VY_STORAGE_TABLE) {
        bool listed = vy_store_list(world, &world->stores.by_id[component->id], &world->changes->listed);
        vy_fail(world,
                listed ? vy_change_entities(world, world->changes->listed.items, world->changes->listed.count, &change)
                       : VY_ERROR_MEMORY);
        return;
    }
    for (vy_table *table = world->tables.first; table; table = table->next) {
        if (table->archetype.columns[component->column_id]) vy_fail(world, vy_change_table(world, table, &change));
    }
}

void vy_flush(vy_world *world, vy_ids expired) {
    for (uint32_t k = 0; k < expired.count; k++) expire(world, vy_component_by_id(world, expired.items[k]));
    if (world->commands->queue.count) {
        for (uint32_t round = 1; world->commands->queue.count; round++) {
            if (round > ROUND_LIMIT)
                vy_world_log(world, VY_LOG_ERROR, "hooks gave commands for %d rounds", ROUND_LIMIT);
            run_round(world, round > ROUND_LIMIT);
        }
        vy_provisional_forget(world);
    }
    vy_tables_merge(world);
}
