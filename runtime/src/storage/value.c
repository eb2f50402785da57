/* Walks a value by its type's table, to copy or intern it. */
#include "value.h"

bool vy_type_holds(const vy_type *type, vy_kind kind) {
    if (type->kind == kind) return true;
    for (uint32_t k = 0; type->kind == VY_KIND_STRUCT && k < type->count; k++) {
        if (vy_type_holds(type->fields[k].type, kind)) return true;
    }
    return vy_type_embeds_element(type) && vy_type_holds(type->element, kind);
}

bool vy_value_walk(const vy_type *type, const void *value, size_t offset, vy_leaf_visitor *visit, void *user) {
    switch (type->kind) {
    case VY_KIND_STRUCT:
        for (uint32_t k = 0; k < type->count; k++) {
            if (!vy_value_walk(type->fields[k].type, value, offset + type->fields[k].offset, visit, user)) return false;
        }
        return true;
    case VY_KIND_ARRAY:
        for (size_t k = 0; k < type->count; k++) {
            if (!vy_value_walk(type->element, value, offset + k * type->element->size, visit, user)) return false;
        }
        return true;
    case VY_KIND_OPTIONAL:
        return visit(user, &vy_builtin_types[VY_KIND_BOOL], offset) &&
               (!((const char *)value)[offset] ||
                vy_value_walk(type->element, value, offset + type->element->alignment, visit, user));
    case VY_KIND_BOUNDED_LIST:
        if (!visit(user, type, offset)) return false;
        for (size_t k = 0, count = vy_bounded_count(type, (const char *)value + offset); k < count; k++) {
            if (!vy_value_walk(type->element, value, offset + vy_bounded_offset(type, k), visit, user)) return false;
        }
        return true;
    default: return visit(user, type, offset);
    }
}

typedef struct copy {
    const char *from;
    char *to;
    bool found;
} copy;

static bool copy_leaf(void *user, const vy_type *type, size_t offset) {
    const copy *self = user;
    if (type->kind == VY_KIND_BOUNDED_LIST) {
        uint32_t count = vy_bounded_count(type, self->from + offset);
        memcpy(self->to + offset, &count, sizeof count);
    } else {
        vy_copy(self->to + offset, self->from + offset, type->size);
    }
    return true;
}

static bool copy_opaque_leaf(void *user, const vy_type *type, size_t offset) {
    copy *self = user;
    if (type->kind != VY_KIND_OPAQUE || !*(void *const *)(const void *)(self->from + offset)) return true;
    self->found = true;
    return !self->to || copy_leaf(user, type, offset);
}

static void walk_shared(const vy_type *type, vy_leaf_visitor *visit, copy *self) {
    for (uint32_t k = 0; k < type->count; k++) {
        const vy_field *field = &type->fields[k];
        if (field->flags & VY_FIELD_SHARED) vy_value_walk(field->type, self->from, field->offset, visit, self);
    }
}

void vy_value_copy_shared(const vy_type *type, const void *from, void *to) {
    walk_shared(type, copy_leaf, &(copy){.from = from, .to = to});
}

bool vy_value_copy_opaque(const vy_type *type, const void *from, void *to) {
    copy self = {.from = from, .to = to};
    walk_shared(type, copy_opaque_leaf, &self);
    return self.found;
}

typedef struct interning {
    vy_world *world;
    char *value;
} interning;

static bool intern_leaf(void *user, const vy_type *type, size_t offset) {
    const interning *self = user;
    if (type->kind == VY_KIND_BOUNDED_LIST)
        vy_bounded_resize(type, self->value + offset, vy_bounded_count(type, self->value + offset));
    if (type->kind != VY_KIND_STRING) return true;
    const char **text = (void *)(self->value + offset);
    *text = vy_intern(self->world, *text);
    return *text != NULL;
}

bool vy_value_intern(vy_world *world, const vy_type *type, void *value) {
    return vy_value_walk(type, value, 0, intern_leaf, &(interning){world, value});
}
