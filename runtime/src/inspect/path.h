/* A field of an entity or of the scene, named as `Component.bag[3].count`. */
#ifndef VOLERY_INSPECT_PATH_H
#define VOLERY_INSPECT_PATH_H

#include "request.h"

typedef struct vy_path {
    vy_entity entity; /* null for the scene */
    const vy_component *component;
    char text[VY_NAME_SIZE];
} vy_path;

/* Where a path leads within a component's value. */
typedef struct vy_spot {
    const vy_type *type;   /* null if the schema has no such field */
    const vy_field *field; /* whose bounds hold there; null for a whole component */
    const vy_type *vector; /* of which it is a part, or null */
    uint32_t part;
    char *at; /* null if it is absent */
} vy_spot;

/* From the request's `id` and `path`. */
bool vy_request_path(vy_request *request, vy_path *path);
/* `value` is the component's, or null. */
vy_spot vy_path_follow(const vy_path *path, char *value);

/* Copies a component of an entity, or of the scene, to `value` and returns that; or null if it is not there. */
char *vy_value_of(const vy_world *world, vy_entity entity, const vy_component *component, char *value);

/* Not the compiler's own. */
static inline bool vy_is_users_component(const vy_component *component) {
    return !(component->traits & VY_TRAIT_INTERNAL);
}

#endif
