/* Follows paths. Optionals are passed through without a name. */
#include "path.h"

#include <stdlib.h>

static bool is_vector(const vy_type *type) {
    return type->kind >= VY_KIND_VEC2 && type->kind <= VY_KIND_COLOR;
}

static vy_spot enter_member(vy_spot spot, const char *name, size_t length) {
    const vy_type *type = spot.type;
    for (uint32_t k = 0; type->kind == VY_KIND_STRUCT && k < type->count; k++) {
        const vy_field *field = &type->fields[k];
        if (strncmp(field->name, name, length) == 0 && !field->name[length])
            return (vy_spot){field->type, field, .at = spot.at ? spot.at + field->offset : NULL};
    }
    for (uint32_t k = 0; is_vector(type) && length == 1 && k < type->size / sizeof(float); k++) {
        if (*name == (type->kind == VY_KIND_COLOR ? "rgba" : "xyzw")[k])
            return (vy_spot){&vy_builtin_types[VY_KIND_F32], spot.field, type, k,
                             spot.at ? spot.at + k * sizeof(float) : NULL};
    }
    return (vy_spot){0};
}

static vy_spot enter_item(vy_spot spot, const char *digits, size_t length) {
    const vy_type *type = spot.type;
    if (type->kind != VY_KIND_ARRAY && type->kind != VY_KIND_BOUNDED_LIST) return (vy_spot){0};
    unsigned long long index = strtoull(digits, NULL, 10);
    if (!length || digits[length] != ']' || index >= type->count) return (vy_spot){0};
    vy_list list = spot.at ? vy_items_of(type, spot.at) : (vy_list){0};
    return (vy_spot){type->element, spot.field,
                     .at = index < list.count ? (char *)list.items + index * type->element->size : NULL};
}

vy_spot vy_path_follow(const vy_path *path, char *value) {
    vy_spot spot = {.type = path->component->type};
    spot.at = value;
    for (const char *rest = path->text + strlen(spot.type->name); *rest && spot.type;) {
        while (spot.type->kind == VY_KIND_OPTIONAL) {
            spot.type = spot.type->element;
            spot.at = spot.at && *spot.at ? spot.at + spot.type->alignment : NULL;
        }
        char mark = *rest++;
        size_t length = mark == '[' ? strspn(rest, "0123456789") : strcspn(rest, ".[");
        spot = mark == '['   ? enter_item(spot, rest, length)
               : mark == '.' ? enter_member(spot, rest, length)
                             : (vy_spot){0};
        rest += length + (mark == '[' && spot.type);
    }
    return spot;
}

bool vy_request_path(vy_request *request, vy_path *path) {
    if (!vy_request_entity(request, "id", &path->entity) || !vy_request_text(request, "path", path->text)) return false;
    path->component = vy_component_named(request->world, path->text, strcspn(path->text, ".["));
    if (!path->component || !vy_path_follow(path, NULL).type)
        return vy_request_fail(request, "The schema has no field `%s`.", path->text);
    bool of_scene = path->component->storage == VY_STORAGE_SCENE;
    return of_scene == !path->entity ||
           vy_request_fail(request, "%s belongs to %s.", path->component->type->name,
                           of_scene ? "the scene, whose id is 0" : "entities, and not to the scene");
}

char *vy_value_of(const vy_world *world, vy_entity entity, const vy_component *component, char *value) {
    if (entity && !vy_component_has(world, entity, component)) return NULL;
    memset(value, 0, component->type->size);
    vy_status status =
        entity ? vy_component_get(world, entity, component, value) : vy_scene_get(world, component, value);
    return status == VY_OK ? value : NULL;
}
