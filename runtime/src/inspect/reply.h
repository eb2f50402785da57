/* Writes a reply: JSON on one line, with values as the page wants them. After a failure the calls do nothing. */
#ifndef VOLERY_INSPECT_REPLY_H
#define VOLERY_INSPECT_REPLY_H

#include "../core/alloc.h"
#include "../core/error.h"
#include "volery/types.h"

/* An array shows this many items at once. */
enum { VY_REPLY_ITEMS = 256 };

typedef struct vy_reply {
    const vy_allocator *allocator;
    vy_bytes bytes;
    bool failed; /* for want of memory */
    bool whole;  /* arrays are not cut short */
} vy_reply;

void vy_reply_bytes(vy_reply *reply, const char *bytes, size_t size);
/* Text that is JSON already. */
void vy_reply_raw(vy_reply *reply, const char *json);
/* For a little JSON with numbers in it. */
void vy_reply_format(vy_reply *reply, const char *format, ...) VY_PRINTF(2, 3);
/* A comma, unless a container has just been opened; and then `json`. */
void vy_reply_next(vy_reply *reply, const char *json);
/* What is not UTF-8 becomes U+FFFD. */
void vy_reply_string(vy_reply *reply, const char *text);
void vy_reply_entity(vy_reply *reply, vy_entity entity);
void vy_reply_real(vy_reply *reply, double value, bool single);
/* A null `value` is absent. An array starts at the item `offset`. */
void vy_reply_value(vy_reply *reply, const vy_type *type, const void *value, uint32_t offset);

static inline const char *vy_json_bool(bool value) {
    return value ? "true" : "false";
}

/* The items of a value that is an array or a list of either kind. */
vy_list vy_items_of(const vy_type *type, const void *value);

#endif
