/* Reads and changes lists of components as plain values. Nothing here allocates or sees a world, so bodies may call it
 * on any thread. */
#include "volery/prefab.h"

#include <string.h>

/* Of a component that is listed twice, the last counts. */
static uint32_t index_of(vy_components components, const vy_component *component) {
    for (uint32_t k = components.count; k--;) {
        if (components.items[k].component == component) return k;
    }
    return components.count;
}

const void *vy_components_find(vy_components components, const vy_component *component) {
    uint32_t at = index_of(components, component);
    if (!component || at == components.count) return NULL;
    return components.items[at].value ? components.items[at].value : component->type->defaults;
}

/* Completes the field's own value with the rest of the component, so that no other memory is needed. */
static vy_component_value complete(const vy_field_change_ *field, vy_components components) {
    const vy_type *type = field->component->type;
    const char *rest = vy_components_find(components, field->component);
    if (!rest) rest = type->defaults;
    size_t end = field->offset + field->size;
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): every component has defaults */
    memmove(field->value, rest, field->offset);
    memmove((char *)field->value + end, rest + end, type->size - end);
    return (vy_component_value){field->component, field->value};
}

vy_components vy_override(vy_components prefab, vy_components changes, vy_component_value *room, uint32_t capacity) {
    static const vy_component_value no_component = {NULL, NULL};
    const vy_components refused = {&no_component, 1};
    if (prefab.count > capacity) return refused;
    vy_components result = {room, prefab.count};
    for (uint32_t k = 0; k < prefab.count; k++) room[k] = prefab.items[k];
    for (uint32_t k = 0; k < changes.count; k++) {
        vy_component_value change = changes.items[k];
        if (!change.component && change.value) change = complete(change.value, result);
        uint32_t at = index_of(result, change.component);
        if (at == capacity) return refused;
        room[at] = change;
        result.count += at == result.count;
    }
    return result;
}

uint32_t vy_entity_list_find(vy_entity_list list, const char *name) {
    for (uint32_t k = 0; name && *name && k < list.count; k++) {
        if (list.items[k].name && strcmp(list.items[k].name, name) == 0) return k;
    }
    return list.count;
}
