/* Walks a value by its type's table, to copy, intern or hash it. */
#include "value.h"

#include "volery/json.h"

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
    default: return visit(user, type, offset);
    }
}

typedef struct copy {
    const char *from;
    char *to;
} copy;

static bool copy_leaf(void *user, const vy_type *type, size_t offset) {
    const copy *self = user;
    vy_copy(self->to + offset, self->from + offset, type->size);
    return true;
}

void vy_value_copy_shared(const vy_type *type, const void *from, void *to) {
    copy self = {from, to};
    for (uint32_t k = 0; k < type->count; k++) {
        const vy_field *field = &type->fields[k];
        if (field->flags & VY_FIELD_SHARED) vy_value_walk(field->type, from, field->offset, copy_leaf, &self);
    }
}

typedef struct interning {
    vy_world *world;
    char *value;
} interning;

static bool intern_leaf(void *user, const vy_type *type, size_t offset) {
    if (type->kind != VY_KIND_STRING) return true;
    const interning *self = user;
    const char **text = (void *)(self->value + offset);
    *text = vy_intern(self->world, *text);
    return *text != NULL;
}

bool vy_value_intern(vy_world *world, const vy_type *type, void *value) {
    return vy_value_walk(type, value, 0, intern_leaf, &(interning){world, value});
}

typedef struct hashing {
    uint64_t hash;
    const char *value;
} hashing;

static uint64_t hash_floats(uint64_t hash, const char *floats, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        uint32_t bits;
        memcpy(&bits, floats + at, sizeof bits);
        hash = vy_hash_word(hash, (bits & 0x7fffffffU) > 0x7f800000U ? UINT32_MAX : bits);
    }
    return hash;
}

static bool hash_leaf(void *user, const vy_type *type, size_t offset) {
    hashing *self = user;
    const char *leaf = self->value + offset;
    if (type->kind == VY_KIND_F32 || (type->kind >= VY_KIND_VEC2 && type->kind <= VY_KIND_COLOR)) {
        self->hash = hash_floats(self->hash, leaf, type->size);
    } else if (type->kind == VY_KIND_STRING || type->kind == VY_KIND_ASSET) {
        const void *pointer;
        memcpy(&pointer, leaf, sizeof pointer);
        const char *text = type->kind == VY_KIND_ASSET ? vy_asset_path(pointer) : pointer;
        self->hash = vy_hash_bytes(self->hash, text, text ? strlen(text) : 0);
    } else if (type->kind != VY_KIND_OPAQUE) {
        uint64_t word = 0;
        memcpy(&word, leaf, type->size);
        bool is_nan = type->kind == VY_KIND_F64 && (word & INT64_MAX) > UINT64_C(0x7ff0000000000000);
        self->hash = vy_hash_word(self->hash, is_nan ? UINT64_MAX : word);
    }
    return true;
}

uint64_t vy_value_hash(uint64_t hash, const vy_type *type, const void *value) {
    hashing self = {hash, value};
    vy_value_walk(type, value, 0, hash_leaf, &self);
    return self.hash;
}
