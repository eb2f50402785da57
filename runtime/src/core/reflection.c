/* What a program may learn from a component's tables. It gets copies, so that the tables can change their layout. */
#include "volery/internal/types.h"

vy_component_info vy_component_describe(const vy_component *component) {
    const vy_type *type = component->type;
    vy_component_info info = {
        .name = type->name, .defaults = type->defaults, .storage = component->storage, .field_count = type->count};
    for (uint32_t k = 0; k < component->column_count; k++) info.row_size += component->columns[k].size;
    return info;
}

vy_field_info vy_component_field(const vy_component *component, uint32_t index) {
    if (index >= component->type->count) return (vy_field_info){0};
    const vy_field *field = &component->type->fields[index];
    return (vy_field_info){.json_name = field->json_name,
                           .kind = field->type->kind,
                           .element = field->type->element,
                           .offset = field->offset,
                           .normalized = (field->flags & VY_FIELD_NORMALIZE) != 0};
}
