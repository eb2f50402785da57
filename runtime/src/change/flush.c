/* Applies the queue. Hooks may add to it, so it goes in rounds. */
#include "../command/command.h"

enum { ROUND_LIMIT = 10000 };

static vy_command *command_at(const vy_world *world, size_t at) {
    return (vy_command *)(void *)(world->applying.items + at);
}

static bool decode(vy_world *world, vy_command *command, vy_change *change) {
    size_t count = (size_t)command->gives + command->takes;
    if (!VY_RESERVE(VY_MEMORY(world), world->decoded, count + 1)) return false;
    vy_component_value *values = world->decoded.items;
    vy_command_item *item = (void *)(command + 1);
    for (size_t k = 0; k < count; k++, item = vy_item_after(item)) {
        const vy_component *component = vy_component_by_id(world, item->component);
        values[k] = (vy_component_value){component, item->size ? item + 1 : NULL};
        if (item->size && component->traits & VY_TRAIT_ENTITIES) vy_resolve_value(world, component->type, item + 1);
    }
    *change = (vy_change){
        {values, command->gives}, {values + command->gives, command->takes}, command->how, world->now, false};
    return true;
}

/* A table's command is for the entities that the table held when it was given. Where an earlier command could move
 * some, they are noted now: a count, the table's row version, then the ids. The command's `entity` leads to the note.
 */
static void capture_tables(vy_world *world) {
    vy_entities *captured = &world->captured;
    captured->count = 0;
    bool rows_may_move = false;
    for (size_t at = 0; at < world->applying.count; at += command_at(world, at)->size) {
        vy_command *command = command_at(world, at);
        rows_may_move |= command->kind != VY_COMMAND_CHANGE_TABLE;
        if (command->kind != VY_COMMAND_CHANGE_TABLE || !rows_may_move) continue;
        const vy_table *table = command->of.table;
        if (!VY_RESERVE(VY_MEMORY(world), *captured, captured->count + 2 + table->count)) {
            vy_note(world, VY_ERROR_MEMORY);
            command->gives = command->takes = 0;
            continue;
        }
        captured->items[captured->count++] = table->count;
        captured->items[captured->count++] = table->row_version;
        command->entity = captured->count;
        memcpy(captured->items + captured->count, vy_table_entities(table), table->count * sizeof(vy_entity));
        captured->count += table->count;
    }
}

static vy_status change_table(vy_world *world, const vy_command *command, const vy_change *change) {
    const vy_entity *entities = command->entity ? world->captured.items + command->entity : NULL;
    if (!entities || entities[-1] == command->of.table->row_version)
        return vy_change_table(world, command->of.table, change);
    return vy_change_entities(world, entities, (size_t)entities[-2], change);
}

static vy_status apply(vy_world *world, vy_command *command) {
    vy_change change;
    if (!decode(world, command, &change)) return VY_ERROR_MEMORY;
    vy_entity entity = vy_resolve(world, command->entity);
    switch (command->kind) {
    case VY_COMMAND_SPAWN: return entity ? vy_entity_create(world, change.give, entity, NULL) : VY_OK;
    case VY_COMMAND_DESTROY: vy_entity_destroy(world, entity); return VY_OK;
    case VY_COMMAND_REPARENT: return vy_reparent(world, entity, vy_resolve(world, command->of.parent));
    case VY_COMMAND_CHANGE_ENTITY: return vy_change_entity(world, entity, &change);
    case VY_COMMAND_CHANGE_TABLE: return change_table(world, command, &change);
    default: return vy_change_query(world, command->of.query, &change);
    }
}

static void run_round(vy_world *world, bool give_up) {
    vy_bytes taken = world->queue;
    world->queue = world->applying;
    world->queue.count = 0;
    world->applying = taken;
    vy_provisional_resolve(world, taken);
    capture_tables(world);
    for (size_t at = 0; at < taken.count; at += command_at(world, at)->size) {
        vy_command *command = command_at(world, at);
        vy_status status = give_up ? VY_ERROR_LIMIT : apply(world, command);
        if (command->kind == VY_COMMAND_CHANGE_TABLE) command->of.table->pins--;
        if (status == VY_OK || status == VY_ERROR_STALE) continue;
        if (command->kind == VY_COMMAND_SPAWN && command->entity) vy_id_release(world, command->entity);
        if (world->failure == VY_OK)
            vy_world_log(world, VY_LOG_ERROR, "a command was dropped: %s", vy_status_text(status));
        vy_note(world, status);
    }
    world->applying.count = 0;
}

static void expire(vy_world *world, const vy_component *component) {
    vy_change change = {.take = {&(vy_component_value){component, NULL}, 1}};
    if (component->storage != VY_STORAGE_TABLE) {
        bool listed = vy_store_list(world, &world->stores[component->id], &world->list);
        vy_note(world,
                listed ? vy_change_entities(world, world->list.items, world->list.count, &change) : VY_ERROR_MEMORY);
        return;
    }
    for (vy_table *table = world->first_table; table; table = table->next) {
        if (table->label.columns[component->column_id]) vy_note(world, vy_change_table(world, table, &change));
    }
}

void vy_flush(vy_world *world, vy_ids expired) {
    for (uint32_t k = 0; k < expired.count; k++) expire(world, vy_component_by_id(world, expired.items[k]));
    if (world->queue.count) {
        for (uint32_t round = 1; world->queue.count; round++) {
            if (round > ROUND_LIMIT)
                vy_world_log(world, VY_LOG_ERROR, "hooks gave commands for %d rounds", ROUND_LIMIT);
            run_round(world, round > ROUND_LIMIT);
        }
        vy_provisional_forget(world);
    }
    vy_tables_merge(world);
}

vy_status vy_defer_begin(vy_world *world) {
    if (world->running) return VY_ERROR_BUSY;
    world->defer++;
    return VY_OK;
}

vy_status vy_defer_end(vy_world *world) {
    if (world->running) return VY_ERROR_BUSY;
    if (!world->defer) return VY_ERROR_ARGUMENT;
    return --world->defer ? VY_OK : vy_settle(world, VY_OK);
}
