/* Reads the names in an `entities` list, and the references to them. All names are read first, so a reference may point
 * forward. */
#include "names.h"

#include "../core/alloc.h"

#include <string.h>

/* A merge sort: it is stable, and no choice of names makes it slow. */
static void sort(vy_json_name *names, size_t count, vy_json_name *spare) {
    if (count < 2) return;
    size_t half = count / 2;
    sort(names, half, spare);
    sort(names + half, count - half, spare);
    memcpy(spare, names, half * sizeof *names);
    for (size_t left = 0, right = half, to = 0; left < half; to++) {
        bool from_right = right < count && strcmp(names[right].text, spare[left].text) < 0;
        names[to] = from_right ? names[right++] : spare[left++];
    }
}

static void refuse_repeats(vy_json_reader *reader, const vy_json_names *names) {
    for (size_t k = 1; k < names->count && !reader->run->stopped; k++) {
        const vy_json_name *earlier = &names->sorted[k - 1], *name = &names->sorted[k];
        if (strcmp(earlier->text, name->text) != 0) continue;
        vy_error place;
        vy_json_place_offset(reader->tree, reader->tree->tokens[earlier->token].start, &place);
        vy_json_excerpt text = vy_json_excerpt_of(reader->tree, name->token);
        vy_json_error(reader, name->token, VY_ERROR_SYNTAX, "the entity on line %u is already named `%s`; rename one",
                      (unsigned)place.line, text.text);
    }
}

bool vy_json_read_names(vy_json_reader *reader, uint32_t token, vy_listed_entity *items, vy_json_names *names) {
    const vy_json_tree *tree = reader->tree;
    uint32_t count = tree->tokens[token].size;
    *names = (vy_json_names){.list = {items, count}};
    names->sorted = vy_allocate(&reader->owner->allocator, ((size_t)count + count / 2) * sizeof *names->sorted);
    if (!names->sorted) {
        vy_json_error(reader, token, VY_ERROR_MEMORY, "out of memory");
        return false;
    }
    VY_JSON_EACH(tree, token, object) {
        uint32_t index = tree->tokens[object].index, key = vy_json_key(tree, object, "$name");
        const char *text = key ? vy_json_read_string(reader, key + 1) : NULL;
        items[index] = (vy_listed_entity){.name = text ? text : ""};
        if (text && *text) names->sorted[names->count++] = (vy_json_name){text, index, key + 1};
    }
    sort(names->sorted, names->count, names->sorted + count);
    refuse_repeats(reader, names);
    return true;
}

static vy_entity read_reference(vy_json_reader *reader, uint32_t token) {
    const vy_json_token *found = &reader->tree->tokens[token];
    /* 0 is how a base that the writer made says none. */
    bool zero = found->kind == VY_JSON_NUMBER && found->size == 1 && reader->tree->text[found->start] == '0';
    if (zero || found->kind == VY_JSON_NULL) return 0;
    if (found->kind != VY_JSON_STRING) {
        vy_json_wrong_type(reader, token, "the `$name` of an entity of this list, or null");
        return 0;
    }
    const char *text = vy_json_read_string(reader, token);
    if (!text) return 0;
    const vy_json_names *names = reader->names;
    for (size_t low = 0, high = names->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = strcmp(text, names->sorted[middle].text);
        if (!order) return VY_LISTED(names->sorted[middle].index);
        if (order < 0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    vy_json_unknown_entity(reader, token, names->list);
    return 0;
}

vy_entity vy_json_read_parent(vy_json_reader *reader, uint32_t object) {
    uint32_t key = vy_json_key(reader->tree, object, "$parent"), index = reader->tree->tokens[object].index;
    vy_entity parent = key ? read_reference(reader, key + 1) : 0;
    if (!parent || vy_listed_index(parent) < index) return parent;
    vy_json_excerpt name = vy_json_excerpt_of(reader->tree, key + 1);
    vy_json_error(reader, key + 1, VY_ERROR_CYCLE, "`%s` %s", name.text,
                  parent == VY_LISTED(index) ? "cannot be its own parent; name another entity"
                                             : "comes later in the list; put a parent before its children");
    return 0;
}

void vy_json_read_entity(vy_json_reader *reader, uint32_t token, const vy_field *field, vy_entity *entity) {
    if (reader->names) {
        *entity = read_reference(reader, token);
    } else if (reader->tree->tokens[token].kind == VY_JSON_STRING && !reader->lossless) {
        vy_json_wrong_type(reader, token,
                           "a whole number (only the components in an `entities` field can name entities)");
    } else {
        vy_json_read_scalar(reader, token, &vy_builtin_types[VY_KIND_ENTITY], field, entity);
    }
}
