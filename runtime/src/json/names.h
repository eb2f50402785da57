/* The names of an `entities` list, by which its entities refer to each other. */
#ifndef VOLERY_JSON_NAMES_H
#define VOLERY_JSON_NAMES_H

#include "read.h"

typedef struct vy_json_name {
    const char *text;
    uint32_t index; /* in the list */
    uint32_t token;
} vy_json_name;

typedef struct vy_json_names {
    vy_entity_list list;
    vy_json_name *sorted; /* from the allocator of the reader's owner */
    size_t count;
} vy_json_names;

/* Gives each of the items its `$name`, from the array at `token`, which is not empty. False when memory has run out. */
bool vy_json_read_names(vy_json_reader *reader, uint32_t token, vy_listed_entity *items, vy_json_names *names);

/* The `$parent` of an object of the list, or null. */
vy_entity vy_json_read_parent(vy_json_reader *reader, uint32_t object);

#endif
