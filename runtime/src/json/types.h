/* What the reader and the writer agree on about a type's JSON form. */
#ifndef VOLERY_JSON_TYPES_H
#define VOLERY_JSON_TYPES_H

#include "volery/types.h"

static inline bool vy_json_has_field(const vy_field *field, bool lossless) {
    const vy_type *type = field->type;
    while (type->kind == VY_KIND_ARRAY || type->kind == VY_KIND_OPTIONAL || type->kind == VY_KIND_LIST) {
        type = type->element;
    }
    return type->kind != VY_KIND_OPAQUE && (lossless || !(field->flags & VY_FIELD_STATE));
}

#endif
