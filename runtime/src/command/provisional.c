/* Ids that depended on which thread ran first would differ from run to run. So a spawn in a parallel system returns a
 * provisional id. When the threads are done, the real ones are given out by system and row, and replace the provisional
 * ones in the only places where those can be: the rows of the jobs that spawned, events, and commands. */
#include "../core/bounded_list.h"
#include "../storage/store.h"
#include "command.h"

void vy_segment_take_ids(vy_world *world, const vy_segment *segment) {
    vy_status status = vy_ids_reserve(world, segment->spawn_end - segment->first_spawn);
    vy_fail(world, status);
    for (uint32_t k = segment->first_spawn; status == VY_OK && k < segment->spawn_end; k++)
        segment->buffer->spawned.items[k] = vy_id_take(world);
    world->commands->has_provisional = true;
}

static bool may_hold_ids(const vy_type *type) {
    return type->kind == VY_KIND_ENTITY || type->kind == VY_KIND_STRUCT || vy_type_embeds_element(type);
}

void vy_resolve_values(const vy_world *world, const vy_type *type, void *values, size_t count) {
    if (type->kind == VY_KIND_ENTITY) {
        for (vy_entity *entity = values; entity < (vy_entity *)values + count; entity++) {
            if (*entity & VY_PROVISIONAL) *entity = vy_resolve(world, *entity);
        }
        return;
    }
    if (type->kind == VY_KIND_ARRAY) vy_resolve_values(world, type->element, values, count * type->count);
    for (size_t k = 0; k < count && type->kind == VY_KIND_BOUNDED_LIST; k++) {
        char *list = (char *)values + k * type->size;
        vy_resolve_values(world, type->element, list + vy_bounded_offset(type, 0), vy_bounded_count(type, list));
    }
    for (size_t k = 0; k < count && (type->kind == VY_KIND_STRUCT || type->kind == VY_KIND_OPTIONAL); k++) {
        char *value = (char *)values + k * type->size;
        if (type->kind == VY_KIND_OPTIONAL && *value)
            vy_resolve_values(world, type->element, value + type->element->alignment, 1);
        for (uint32_t n = 0; type->kind == VY_KIND_STRUCT && n < type->count; n++) {
            if (may_hold_ids(type->fields[n].type))
                vy_resolve_values(world, type->fields[n].type, value + type->fields[n].offset, 1);
        }
    }
}

void vy_resolve_rows(const vy_world *world, const vy_place *place, vy_rows rows) {
    const vy_component *component = vy_component_by_id(world, place->component);
    if (!(component->traits & VY_TRAIT_ENTITIES)) return;
    char *cells = place->column_id ? rows.table->archetype.columns[place->column_id] : NULL;
    if (cells) {
        const vy_column *column = &component->columns[place->column_id - component->column_id - 1];
        vy_resolve_values(world, column->type, cells + (size_t)rows.first * column->size, rows.count);
    }
    for (uint32_t row = rows.first; !place->column_id && row < rows.first + rows.count; row++) {
        void *value =
            vy_store_find(&world->stores.by_id[component->id], vy_index_of(vy_table_entities(rows.table)[row]));
        if (value) vy_resolve_values(world, component->type, value, 1);
    }
}

void vy_provisional_forget(vy_world *world) {
    for (vy_command_buffer *buffer = world->commands->buffers;
         buffer < world->commands->buffers + world->options.threads; buffer++) {
        if (buffer->spawned.count) buffer->spawned.count = buffer->sealed_spawns = 0;
    }
    world->commands->has_provisional = false;
    world->clock.epoch = (world->clock.epoch + 1) & VY_EPOCH_MASK;
}
