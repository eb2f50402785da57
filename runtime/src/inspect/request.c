/* Reads a request's arguments. */
#include "request.h"

#include <errno.h>
#include <stdlib.h>

#include "../json/number.h"
#include "../json/read.h"

bool vy_request_fail(vy_request *request, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vy_error_vset(&request->error, VY_ERROR_ARGUMENT, NULL, format, arguments);
    va_end(arguments);
    return false;
}

uint32_t vy_member_of(const vy_json_tree *tree, uint32_t object, const char *name) {
    uint32_t key = vy_json_key(tree, object, name);
    return key && tree->tokens[key + 1].kind != VY_JSON_NULL ? key + 1 : 0;
}

bool vy_token_text(const vy_json_tree *tree, uint32_t token, char text[VY_NAME_SIZE]) {
    *text = '\0';
    if (tree->tokens[token].kind != VY_JSON_STRING || tree->tokens[token].size > VY_NAME_SIZE) return false;
    size_t length = vy_json_unescape(tree, token, text);
    return length == strlen(text);
}

/* Moves past the digits. False if there are none, or too many. */
static bool take_digits(const char **text, int base, uint64_t *number) {
    size_t length = strspn(*text, base == 16 ? "0123456789abcdefABCDEF" : "0123456789");
    char *end = NULL;
    errno = 0;
    *number = strtoull(*text, &end, base);
    *text += length;
    return length && end == *text && !errno;
}

bool vy_parse_entity(const char *text, vy_entity *entity) {
    bool hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    if (hex) text += 2;
    if (!take_digits(&text, hex ? 16 : 10, entity)) return false;
    if (hex || *text != 'v') return !*text;
    uint64_t generation = 0;
    text++;
    if (!take_digits(&text, 10, &generation) || *text || (generation | *entity) > UINT32_MAX) return false;
    *entity |= generation << 32;
    return true;
}

bool vy_request_text(vy_request *request, const char *name, char text[VY_NAME_SIZE]) {
    return vy_token_text(request->tree, vy_member_of(request->tree, 0, name), text) ||
           vy_request_fail(request, "`%s` must be a string of fewer than %d bytes.", name, VY_NAME_SIZE - 2);
}

bool vy_request_entity(vy_request *request, const char *name, vy_entity *entity) {
    char text[VY_NAME_SIZE];
    return vy_request_text(request, name, text) &&
           (vy_parse_entity(text, entity) ||
            vy_request_fail(request, "`%s` is not an entity's id; write one such as 4294967301 or 5v1.", text));
}

bool vy_request_number(vy_request *request, const char *name, uint32_t *number) {
    if (!vy_request_has(request, name)) return true;
    const vy_json_token *token = &request->tree->tokens[vy_member_of(request->tree, 0, name)];
    bool negative = false;
    uint64_t magnitude = 0;
    if (token->kind != VY_JSON_NUMBER ||
        vy_json_parse_integer(request->tree->text + token->start, token->size, &negative, &magnitude) != VY_OK ||
        negative || magnitude > UINT32_MAX)
        return vy_request_fail(request, "`%s` must be a whole number from 0 to 4294967295.", name);
    *number = (uint32_t)magnitude;
    return true;
}

const vy_component *vy_component_named(const vy_world *world, const char *name, size_t length) {
    for (uint32_t id = 0; id < world->directory.schema->component_count; id++) {
        const vy_component *component = vy_component_by_id(world, id);
        const char *own = component->type->name;
        if (!(component->traits & VY_TRAIT_INTERNAL) && strncmp(own, name, length) == 0 && !own[length])
            return component;
    }
    return NULL;
}
