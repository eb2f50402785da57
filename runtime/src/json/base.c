/* Finds the files that `$base` leads to, and checks that between them they give what is @required. A chain is followed
 * in a loop, so its length costs no stack. */
#include "base.h"

#include <string.h>

/* The base that a token names, with its tree, or null. */
static vy_asset_entry *open_base(vy_json_reader *reader, uint32_t token) {
    vy_json_run *run = reader->run;
    const char *path = vy_json_read_path(reader, token);
    if (!path) return NULL;
    vy_error problem;
    vy_asset_entry *entry = vy_assets_entry(run, NULL, path, &problem);
    bool worth_trying = entry && entry->failed_visit != run->asset_visit;
    if (worth_trying && (entry->failed_visit || (entry->doubted_visit && entry->doubted_visit != run->asset_visit))) {
        /* It had a part in an error of an earlier call, and may have been mended since. */
        vy_json_tree_free(&entry->base);
        entry->failed_visit = entry->doubted_visit = 0;
        entry->warned = false;
    }
    if (worth_trying && (entry->base.tokens || vy_assets_load_tree(run, entry, &entry->base, &problem))) return entry;
    vy_json_cannot_load(reader, token, path, &problem);
    return NULL;
}

static bool add_base(vy_json_reader *reader, uint32_t token, uint64_t chain, vy_json_bases *bases) {
    vy_asset_entry *entry = open_base(reader, token);
    if (!entry) return false;
    if (reader->tree->file && strcmp(reader->tree->file, entry->file) == 0) {
        vy_json_error(reader, token, VY_ERROR_CYCLE,
                      "`%s` names itself as its base, which is a cycle; name another file", entry->path);
        entry->failed_visit = reader->run->asset_visit;
        return false;
    }
    if (bases->count && entry->chain == chain) {
        vy_json_error(reader, token, VY_ERROR_CYCLE,
                      "the base `%s` leads back to itself, through `%s`; break the cycle", entry->path,
                      bases->items[bases->count - 1]->path);
        return false;
    }
    entry->chain = chain;
    reader->run->base_bytes += entry->base.length;
    if (reader->run->base_bytes > VY_JSON_MAX_BASE_BYTES) {
        vy_json_error(reader, token, VY_ERROR_LIMIT,
                      "the bases, counted at each use, are longer than the limit of %d GiB",
                      VY_JSON_MAX_BASE_BYTES >> 30);
        return false;
    }
    if (VY_PUSH(&reader->owner->allocator, *bases, entry)) return true;
    vy_json_error(reader, token, VY_ERROR_MEMORY, "out of memory");
    return false;
}

const vy_component *vy_json_find_component(const vy_json_tree *tree, uint32_t key, const vy_type *set) {
    const char *suffixes[] = {"", set->json_suffix ? set->json_suffix : ""};
    for (size_t form = 0; form < 2; form++) {
        for (uint32_t i = 0; i < set->count; i++) {
            if (vy_json_spells(tree, key, set->components[i]->type->name, suffixes[form], false)) {
                return set->components[i];
            }
        }
    }
    return NULL;
}

uint32_t vy_json_base_object(const vy_json_tree *tree, const vy_type *set) {
    uint32_t key = vy_json_key(tree, 0, "components");
    return key && !vy_json_find_component(tree, key, set) ? key + 1 : 0;
}

bool vy_json_find_bases(vy_json_reader *reader, uint32_t key, const vy_type *set, vy_json_bases *bases) {
    vy_assets *assets = reader->run->options.assets;
    uint64_t chain = assets ? ++assets->chains : 0;
    vy_json_reader naming = *reader;
    while (key && add_base(&naming, key + 1, chain, bases)) {
        naming.tree = &bases->items[bases->count - 1]->base;
        key = vy_json_key(naming.tree, vy_json_base_object(naming.tree, set), "$base");
    }
    if (!key) return true;
    /* The fault may be mended in any file of the chain, so the next call reads them all again. */
    for (size_t k = 0; k < bases->count; k++) bases->items[k]->failed_visit = reader->run->asset_visit;
    reader->failed = true;
    return false;
}

static void push(vy_json_reader *reader, vy_json_layers *layers, vy_json_tree *tree, uint32_t token) {
    if (!VY_PUSH(&reader->owner->allocator, *layers, ((vy_json_layer){tree, token})))
        vy_json_error(reader, 0, VY_ERROR_MEMORY, "out of memory");
}

static void check_fields(vy_json_reader *reader, const vy_type *type, vy_json_layers *layers, size_t first) {
    size_t end = layers->count;
    vy_json_layer last = layers->items[end - 1];
    if (last.tree->tokens[last.token].kind != VY_JSON_OBJECT) return;
    for (const vy_field *field = type->fields; field && field < type->fields + type->count; field++) {
        if (!vy_json_has_field(field, false)) continue;
        for (size_t k = first; k < end; k++) {
            uint32_t key = vy_json_key(layers->items[k].tree, layers->items[k].token, field->json_name);
            if (key) push(reader, layers, layers->items[k].tree, key + 1);
        }
        if (layers->count == end) {
            vy_json_reader blamed = *reader;
            blamed.tree = last.tree;
            vy_json_field_absent(&blamed, last.token, type, field);
            reader->failed |= blamed.failed;
        }
        vy_json_check_required(reader, field->type, layers, end);
        layers->count = end;
    }
}

static void check_elements(vy_json_reader *reader, const vy_type *type, vy_json_layers *layers, size_t first) {
    size_t end = layers->count;
    for (size_t k = first; k < end; k++) {
        vy_json_layer array = layers->items[k];
        const vy_json_token *token = &array.tree->tokens[array.token];
        if (token->kind == VY_JSON_ARRAY && token->size == type->count)
            push(reader, layers, array.tree, array.token + 1);
    }
    for (uint32_t left = type->count; left; left--) {
        vy_json_check_required(reader, type->element, layers, end);
        for (vy_json_layer *at = layers->items + end; at < layers->items + layers->count; at++)
            at->token = at->tree->tokens[at->token].next;
    }
    layers->count = end;
}

void vy_json_check_required(vy_json_reader *reader, const vy_type *type, vy_json_layers *layers, size_t first) {
    if (first == layers->count || reader->run->stopped) return;
    if (type->kind == VY_KIND_STRUCT) {
        check_fields(reader, type, layers, first);
    } else if (type->kind == VY_KIND_ARRAY) {
        check_elements(reader, type, layers, first);
    } else if (type->kind == VY_KIND_OPTIONAL) {
        /* A null drops what came before it. */
        for (size_t k = first; k < layers->count; k++) {
            if (layers->items[k].tree->tokens[layers->items[k].token].kind == VY_JSON_NULL) first = k + 1;
        }
        vy_json_check_required(reader, type->element, layers, first);
    }
}
