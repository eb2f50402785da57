/* A request while it is answered: its arguments, and its reply or its error. What returns false has set the error. */
#ifndef VOLERY_INSPECT_REQUEST_H
#define VOLERY_INSPECT_REQUEST_H

#include "../json/tree.h"
#include "../storage/state.h"
#include "reply.h"

enum { VY_NAME_SIZE = 512 };

typedef struct vy_request {
    struct vy_agent *agent;
    vy_world *world; /* the program's, or the shadow that holds the tick that was asked for */
    vy_json_tree *tree;
    vy_reply *reply;
    char *value; /* room for any component */
    vy_error error;
} vy_request;

/* Returns false. */
bool vy_request_fail(vy_request *request, const char *format, ...) VY_PRINTF(2, 3);

/* The token of an object's member; 0 if it is absent or null. */
uint32_t vy_member_of(const vy_json_tree *tree, uint32_t object, const char *name);
/* False, with no error, unless the token is a string that fits. */
bool vy_token_text(const vy_json_tree *tree, uint32_t token, char text[VY_NAME_SIZE]);
/* Decimal, 0x hex, or INDEXvGENERATION. */
bool vy_parse_entity(const char *text, vy_entity *entity);

static inline bool vy_request_has(const vy_request *request, const char *name) {
    return vy_member_of(request->tree, 0, name) != 0;
}

bool vy_request_text(vy_request *request, const char *name, char text[VY_NAME_SIZE]);
bool vy_request_entity(vy_request *request, const char *name, vy_entity *entity);
/* If it is absent, `*number` stays as it is. */
bool vy_request_number(vy_request *request, const char *name, uint32_t *number);

/* One of the schema's own, or null. */
const vy_component *vy_component_named(const vy_world *world, const char *name, size_t length);

#endif
