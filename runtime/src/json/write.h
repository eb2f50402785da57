/* Writes indented JSON. After a failure the calls do nothing, and vy_json_writer_finish returns the status. */
#ifndef VOLERY_JSON_WRITE_H
#define VOLERY_JSON_WRITE_H

#include "../core/alloc.h"
#include "volery/json.h"

/* Set `allocator` and `lossless`, and leave the rest zero. */
typedef struct vy_json_writer {
    vy_allocator allocator;
    bool lossless; /* as the reader's */
    vy_status status;
    vy_bytes bytes; /* starts with room for the text's owner */
    uint32_t depth;
    vy_entity_list list; /* the `entities` that are being written, or none */
    bool empty;          /* the innermost container has no child yet */
} vy_json_writer;

void vy_json_put_open(vy_json_writer *writer, char bracket);
void vy_json_put_close(vy_json_writer *writer, char bracket);
/* One of these comes before each value in a container. */
void vy_json_put_key(vy_json_writer *writer, const char *key);
void vy_json_put_element(vy_json_writer *writer);
void vy_json_put(vy_json_writer *writer, const vy_type *type, const void *value);

/* Hands over the text, for vy_json_free; on failure frees it. */
vy_status vy_json_writer_finish(vy_json_writer *writer, char **text);

#endif
