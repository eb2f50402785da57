/* Gives loaded entities what their components have come to require since the save. A requirement that the snapshot
 * already knew is left alone, since the program may have removed that component on purpose. */
#include "../change/change.h"
#include "reader.h"

/* What follows the component's name, or its old one, and `end` at the start of `text`; otherwise null. */
static const char *after_name(const char *text, const vy_component *component, char end) {
    const char *names[] = {component->type->name, component->was};
    for (size_t k = 0; text && k < 2 && names[k]; k++) {
        size_t length = strlen(names[k]);
        if (strncmp(text, names[k], length) == 0 && text[length] == end) return text + length + 1;
    }
    return NULL;
}

/* The compiler declares a tag for each requirement, so that it has a section: `requires(A,B)`. */
static bool was_known(const vy_reader *reader, const vy_component *component, const vy_component *brought) {
    static const char prefix[] = "requires(";
    for (uint32_t k = 0; k < reader->section_names.count; k++) {
        const char *name = reader->sections[k].own.name;
        if (strncmp(name, prefix, strlen(prefix)) == 0 &&
            after_name(after_name(name + strlen(prefix), component, ','), brought, ')'))
            return true;
    }
    return false;
}

/* Like all of a load, it runs no hook. False when memory runs out. */
static bool give(vy_world *world, vy_entity entity, const vy_component *component, const void *value) {
    if (component->storage != VY_STORAGE_TABLE)
        return vy_change_stored(world, entity, component, VY_COMMAND_ADD, value) == VY_OK;
    vy_rows rows = vy_row_of(world, entity);
    vy_table *to = NULL;
    if (vy_edge_find(world, rows.table, component, VY_GIVE_AFRESH, value, &to) != VY_OK ||
        !vy_table_reserve(world, to, 1))
        return false;
    vy_table_write(to, component, value, &world->clock.now, true, vy_table_move_row(world, rows.table, rows.first, to));
    return true;
}

static void bring(vy_reader *reader, const vy_component *component, const vy_component *brought) {
    vy_world *world = reader->world;
    const void *value = vy_reader_defaults(reader, brought);
    for (uint32_t index = 0; index < world->directory.record_count && vy_sound(reader); index++) {
        vy_entity entity = vy_entity_at(world, index);
        if (vy_component_has(world, entity, component) && !vy_component_has(world, entity, brought))
            vy_fits(reader, give(world, entity, brought, value));
    }
}

void vy_bring_new_requirements(vy_reader *reader) {
    const vy_schema *schema = reader->world->directory.schema;
    for (uint32_t id = 0; id < schema->component_count && vy_sound(reader); id++) {
        const vy_component *component = schema->components[id];
        if (component->traits & VY_TRAIT_INTERNAL) continue;
        for (const vy_component *const *brought = component->brings; brought && *brought; brought++) {
            if (!was_known(reader, component, *brought)) bring(reader, component, *brought);
        }
    }
}
