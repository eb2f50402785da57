/* The calls that change the world: `set`, `add` and `remove`. They act as the program's own calls would, with hooks. A
 * value is read as reply.c writes it, and is checked as one from a file is. */
#include "../json/number.h"
#include "../json/read.h"
#include "../world/finish.h"
#include "agent.h"
#include "path.h"

static bool read_value(vy_request *request, vy_json_reader *reader, uint32_t token, vy_spot spot);

static bool read_items(vy_request *request, vy_json_reader *reader, uint32_t token, vy_spot spot) {
    const vy_type *type = spot.type;
    const vy_json_token *tokens = request->tree->tokens;
    bool fixed = type->kind == VY_KIND_ARRAY;
    if (tokens[token].kind != VY_JSON_ARRAY ||
        (fixed ? tokens[token].size != type->count : tokens[token].size > type->count))
        return vy_request_fail(request, "expected an array of %s%u", fixed ? "" : "at most ", (unsigned)type->count);
    for (uint32_t k = fixed ? type->count : vy_bounded_count(type, spot.at); k < tokens[token].size; k++)
        vy_json_set_defaults(type->element, spot.at + vy_bounded_offset(type, k));
    if (!fixed) vy_bounded_resize(type, spot.at, tokens[token].size);
    char *items = (char *)vy_items_of(type, spot.at).items;
    VY_JSON_EACH(request->tree, token, item) {
        char *at = items + (size_t)tokens[item].index * type->element->size;
        if (!read_value(request, reader, item, (vy_spot){type->element, spot.field, .at = at})) return false;
    }
    return true;
}

/* The fields that it leaves out stay as they are. */
static bool read_struct(vy_request *request, vy_json_reader *reader, uint32_t token, vy_spot spot) {
    if (!vy_json_has_kind(reader, token, VY_JSON_OBJECT)) return false;
    VY_JSON_EACH(request->tree, token, key) {
        uint32_t k = 0;
        while (k < spot.type->count && !vy_json_spells(request->tree, key, spot.type->fields[k].name, "", false)) k++;
        vy_json_excerpt name = vy_json_excerpt_of(request->tree, key);
        if (k == spot.type->count) return vy_request_fail(request, "%s has no field `%s`", spot.type->name, name.text);
        const vy_field *field = &spot.type->fields[k];
        if (!read_value(request, reader, key + 1, (vy_spot){field->type, field, .at = spot.at + field->offset}))
            return false;
    }
    return true;
}

static bool read_optional(vy_request *request, vy_json_reader *reader, uint32_t token, vy_spot spot) {
    if (request->tree->tokens[token].kind == VY_JSON_NULL) {
        memset(spot.at, 0, spot.type->size);
        return true;
    }
    vy_spot inner = {spot.type->element, spot.field, .at = spot.at + spot.type->element->alignment};
    if (!*spot.at) vy_json_set_defaults(inner.type, inner.at);
    *spot.at = true;
    return read_value(request, reader, token, inner);
}

static bool read_entity(vy_request *request, uint32_t token, vy_entity *place) {
    char text[VY_NAME_SIZE];
    vy_entity entity = 0;
    if (request->tree->tokens[token].kind != VY_JSON_NULL &&
        !(vy_token_text(request->tree, token, text) && vy_parse_entity(text, &entity)))
        return vy_request_fail(request, "expected an entity's id, such as \"4294967301\" or \"5v1\"");
    if (entity && entity != *place && !vy_alive(request->world, entity))
        return vy_request_fail(request, "that entity is not alive");
    *place = entity;
    return true;
}

/* Makes a whole number in quotes a plain one. */
static void unquote(vy_json_tree *tree, uint32_t token) {
    vy_json_token *found = &tree->tokens[token];
    if (found->kind != VY_JSON_STRING) return;
    const char *text = tree->text + found->start + 1;
    size_t sign = *text == '-', digits = strspn(text + sign, "0123456789");
    if (!digits || sign + digits != found->size - 2) return;
    found->kind = VY_JSON_NUMBER;
    found->start++;
    found->size -= 2;
}

static bool read_scalar(vy_request *request, vy_json_reader *reader, uint32_t token, vy_spot spot) {
    static const vy_field channel = {.flags = VY_FIELD_MIN | VY_FIELD_MAX, .low.f = 0, .high.f = 255};
    if (spot.type->kind == VY_KIND_I64 || spot.type->kind == VY_KIND_U64) unquote(request->tree, token);
    vy_json_read_scalar(reader, token, spot.type, spot.field, spot.at);
    if (spot.vector && spot.vector->kind == VY_KIND_COLOR)
        vy_json_read_scalar(reader, token, spot.type, &channel, spot.at);
    if (spot.vector && spot.field->flags & VY_FIELD_NORMALIZE)
        vy_json_normalise((float *)(void *)spot.at - spot.part, spot.vector->size / sizeof(float),
                          spot.vector->kind == VY_KIND_QUAT);
    return !reader->failed;
}

static bool read_value(vy_request *request, vy_json_reader *reader, uint32_t token, vy_spot spot) {
    switch (spot.type->kind) {
    case VY_KIND_STRUCT: return read_struct(request, reader, token, spot);
    case VY_KIND_ARRAY:
    case VY_KIND_BOUNDED_LIST: return read_items(request, reader, token, spot);
    case VY_KIND_OPTIONAL: return read_optional(request, reader, token, spot);
    case VY_KIND_ENTITY: return read_entity(request, token, (vy_entity *)(void *)spot.at);
    case VY_KIND_OPAQUE:
    case VY_KIND_ASSET:
    case VY_KIND_LIST:
    case VY_KIND_COMPONENTS:
    case VY_KIND_ENTITIES:
        return vy_request_fail(request, "only the program can change a value of the type %s", spot.type->name);
    default: return read_scalar(request, reader, token, spot);
    }
}

static bool succeeded(vy_request *request, vy_status status) {
    return status == VY_OK || vy_request_fail(request, "The world refused the change: %s.", vy_status_text(status));
}

/* Unlike vy_scene_set, it keeps the creation time. */
static vy_status set_scene(vy_world *world, const vy_component *component, const void *value) {
    vy_change change = {.give = {&(vy_component_value){component, value}, 1}};
    (void)vy_component_created(world, 0, component, &change.created);
    return vy_change_entities(world, NULL, 0, &change);
}

static bool is_alive(vy_request *request, vy_entity entity) {
    return vy_alive(request->world, entity) || vy_request_fail(request, "The entity is not alive.");
}

bool vy_call_set(vy_request *request) {
    vy_world *world = request->world;
    vy_path path;
    if (!vy_request_path(request, &path) || (path.entity && !is_alive(request, path.entity))) return false;
    uint32_t key = vy_json_key(request->tree, 0, "value");
    if (!key) return vy_request_fail(request, "The request has no `value`.");
    vy_spot spot = vy_path_follow(&path, vy_value_of(world, path.entity, path.component, request->value));
    if (!spot.at)
        return vy_request_fail(request, "The %s has no `%s` at present.", path.entity ? "entity" : "scene", path.text);

    vy_json_run run = vy_json_begin(NULL, &request->error);
    vy_json_reader reader = {&run, request->tree, .owner = vy_json_owner_create(VY_MEMORY(world), 0)};
    if (!reader.owner) return succeeded(request, VY_ERROR_MEMORY);
    bool done = read_value(request, &reader, key + 1, spot);
    if (done) {
        done = succeeded(request, path.entity ? vy_component_set(world, path.entity, path.component, request->value)
                                              : set_scene(world, path.component, request->value));
    } else {
        const vy_error cause = request->error;
        vy_request_fail(request, "Cannot set `%s`: %s.", path.text, cause.message);
    }
    vy_json_free(vy_json_owned(reader.owner));
    return done;
}

static const vy_component *component_of(vy_request *request, vy_entity *entity) {
    char name[VY_NAME_SIZE];
    if (!vy_request_entity(request, "id", entity) || !vy_request_text(request, "component", name)) return NULL;
    const vy_component *component = vy_component_named(request->world, name, strlen(name));
    if (!component) {
        vy_request_fail(request, "The schema has no component `%s`.", name);
    } else if (component->storage == VY_STORAGE_SCENE || component->traits & VY_TRAIT_CORE) {
        vy_request_fail(request, "%s always has %s.", component->traits & VY_TRAIT_CORE ? "An entity" : "The scene",
                        name);
    } else if (is_alive(request, *entity)) {
        return component;
    }
    return NULL;
}

/* What the entity has already keeps its value. */
bool vy_call_add(vy_request *request) {
    vy_entity entity = 0;
    const vy_component *component = component_of(request, &entity);
    return component && (vy_component_has(request->world, entity, component) ||
                         succeeded(request, vy_component_add(request->world, entity, component, NULL)));
}

bool vy_call_remove(vy_request *request) {
    vy_entity entity = 0;
    const vy_component *component = component_of(request, &entity);
    return component && succeeded(request, vy_component_remove(request->world, entity, component));
}
