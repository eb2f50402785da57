/* Work on one value of a schema type. */
#ifndef VOLERY_STORAGE_VALUE_H
#define VOLERY_STORAGE_VALUE_H

#include "../core/bounded_list.h"
#include "../core/hash.h"
#include "intern.h"

/* Is given each builtin, enum and asset of a value, and each optional's flag, by its offset; also each bounded list,
 * before its items. Returns false to stop. */
typedef bool vy_leaf_visitor(void *user, const vy_type *type, size_t offset);

/* Skips the inside of an optional that is absent in `value`, and the items past a list's count. False if the visitor
 * stopped it. */
bool vy_value_walk(const vy_type *type, const void *value, size_t offset, vy_leaf_visitor *visit, void *user);

/* Whether a value of the type may hold one of that kind inside itself, or is one. */
bool vy_type_holds(const vy_type *type, vy_kind kind);

/* Copies a component's shared fields, and no padding, into a value of zeroes, so that values compare by their bytes. */
void vy_value_copy_shared(const vy_type *type, const void *from, void *to);

/* Copies the opaque values among them, unless `to` is null. Returns whether any of those is not null. */
bool vy_value_copy_opaque(const vy_type *type, const void *from, void *to);

/* Replaces each string with the world's own copy, and clears the items past each list's count. */
bool vy_value_intern(vy_world *world, const vy_type *type, void *value);

/* combine.c. `scalar` is an integer kind, a tick, f32 or f64. */
void vy_combine_identity(vy_kind scalar, vy_combine combine, void *value);
void vy_combine_into(vy_kind scalar, vy_combine combine, void *total, const void *values, uint32_t count);

#endif
