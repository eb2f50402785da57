/* The layout of `T[..N]`. Only the first `count` items are part of the value. A body may write any count, so the
 * runtime reads it only through vy_bounded_count. */
#ifndef VOLERY_CORE_BOUNDED_LIST_H
#define VOLERY_CORE_BOUNDED_LIST_H

#include <string.h>

#include "volery/types.h"

/* A count past the bound stands for the bound. */
static inline uint32_t vy_bounded_count(const vy_type *type, const void *list) {
    uint32_t count;
    memcpy(&count, list, sizeof count);
    return count < type->count ? count : type->count;
}

static inline size_t vy_bounded_offset(const vy_type *type, size_t item) {
    return type->alignment + item * type->element->size;
}

/* Sets the count, and zeroes the items past it. */
static inline void vy_bounded_resize(const vy_type *type, void *list, uint32_t count) {
    size_t end = vy_bounded_offset(type, count);
    memcpy(list, &count, sizeof count);
    memset((char *)list + end, 0, type->size - end);
}

/* Whether its values hold those of `type->element` inside themselves. */
static inline bool vy_type_embeds_element(const vy_type *type) {
    return type->kind == VY_KIND_ARRAY || type->kind == VY_KIND_OPTIONAL || type->kind == VY_KIND_BOUNDED_LIST;
}

#endif
