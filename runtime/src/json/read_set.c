/* Reads a `components` object, and an `entities` list of them. An object with bases is read once for each file of its
 * chain, from the farthest, and each reads over the values of those before: that is all that merging is. */
#include "base.h"
#include "names.h"

#include <string.h>

/* Where a file gives a component. */
typedef struct mention {
    const vy_component *component;
    vy_json_tree *tree;
    uint32_t key;
} mention;

typedef struct set_reader {
    const vy_type *type;
    vy_component_value *items;
    uint32_t count;
    VY_ARRAY(mention) mentions; /* only while merging */
} set_reader;

/* Whether the key is one that is read elsewhere. */
static bool pass_special(vy_json_reader *reader, uint32_t object, uint32_t key, bool listed) {
    static const char *const special[] = {"$base", "$name", "$parent"};
    for (size_t k = 0; k < (listed ? 3 : 1); k++) {
        if (!vy_json_spells(reader->tree, key, special[k], "", false)) continue;
        uint32_t first = vy_json_key(reader->tree, object, special[k]);
        if (first != key) vy_json_duplicate(reader, key, first);
        return true;
    }
    return vy_json_is_schema_key(reader->tree, key);
}

/* Whether the object has given this component before this key, which is then refused. */
static bool refuse_second(vy_json_reader *reader, uint32_t key, const vy_type *type, const vy_component *component) {
    uint32_t earlier = reader->tree->tokens[key].parent + 1;
    while (vy_json_find_component(reader->tree, earlier, type) != component)
        earlier = reader->tree->tokens[earlier].next;
    if (earlier != key) vy_json_duplicate(reader, key, earlier);
    return earlier != key;
}

static uint32_t place_of(const set_reader *set, const vy_component *component) {
    uint32_t at = 0;
    while (at < set->count && set->items[at].component != component) at++;
    return at;
}

/* Forgets all that the bases said of it. */
static void drop(set_reader *set, const vy_component *component) {
    uint32_t at = place_of(set, component);
    if (at < set->count) memmove(set->items + at, set->items + at + 1, (--set->count - at) * sizeof *set->items);
    for (size_t k = 0; k < set->mentions.count; k++) {
        if (set->mentions.items[k].component == component) set->mentions.items[k].component = NULL;
    }
}

static void read_component(vy_json_reader *reader, uint32_t key, const vy_component *component, set_reader *set) {
    uint32_t at = place_of(set, component);
    if ((at < set->count || reader->merging) && refuse_second(reader, key, set->type, component)) return;
    if (reader->merging && reader->tree->tokens[key + 1].kind == VY_JSON_NULL) {
        drop(set, component);
        return;
    }
    if (at == set->count) {
        void *value = vy_json_reader_allocate(reader, key, 1, component->type->size);
        if (!value) return;
        vy_json_set_defaults(component->type, value);
        set->items[set->count++] = (vy_component_value){.component = component, .value = value};
    }
    vy_json_read(reader, key + 1, component->type, NULL, (void *)set->items[at].value);
    if (reader->merging &&
        !VY_PUSH(&reader->owner->allocator, set->mentions, ((mention){component, reader->tree, key})))
        vy_json_error(reader, key, VY_ERROR_MEMORY, "out of memory");
}

static void read_keys(vy_json_reader *reader, uint32_t object, bool listed, set_reader *set) {
    VY_JSON_EACH(reader->tree, object, key) {
        if (reader->run->stopped) return;
        if (pass_special(reader, object, key, listed)) continue;
        const vy_component *component = vy_json_find_component(reader->tree, key, set->type);
        if (component) {
            read_component(reader, key, component, set);
        } else {
            vy_json_unknown_name(reader, key, set->type);
        }
    }
}

static void read_base(vy_json_reader *reader, vy_asset_entry *entry, set_reader *set) {
    vy_json_reader inner = *reader;
    inner.tree = &entry->base;
    inner.failed = false;
    /* However many objects use a base, its warnings are heard once. */
    inner.warnings = entry->warned ? VY_JSON_MAX_REPORTS + 1 : 0;
    entry->warned = true;
    uint32_t object = vy_json_base_object(inner.tree, set->type);
    if (vy_json_has_kind(&inner, object, VY_JSON_OBJECT)) read_keys(&inner, object, false, set);
    if (inner.failed) entry->failed_visit = reader->run->asset_visit;
    reader->failed |= inner.failed;
}

static void finish_merged(vy_json_reader *reader, const set_reader *set) {
    vy_json_layers layers = {0};
    for (uint32_t k = 0; k < set->count; k++) {
        const vy_component *component = set->items[k].component;
        layers.count = 0;
        for (size_t n = 0; n < set->mentions.count; n++) {
            mention given = set->mentions.items[n];
            if (given.component == component &&
                !VY_PUSH(&reader->owner->allocator, layers, ((vy_json_layer){given.tree, given.key + 1}))) {
                vy_json_error(reader, 0, VY_ERROR_MEMORY, "out of memory");
            }
        }
        vy_json_check_required(reader, component->type, &layers, 0);
        if (component->type->initialize && !reader->failed) component->type->initialize((void *)set->items[k].value);
    }
    vy_release(&reader->owner->allocator, layers.items);
}

static void merge(vy_json_reader *reader, uint32_t object, bool listed, const vy_json_bases *bases, bool whole,
                  set_reader *set) {
    uint32_t errors = reader->run->errors;
    bool failed_before = reader->failed;
    reader->failed = false;
    reader->merging = true;
    for (size_t k = bases->count; k-- && whole;) read_base(reader, bases->items[k], set);
    whole &= !reader->failed;
    read_keys(reader, object, listed, set);
    reader->merging = false;
    reader->failed |= failed_before;
    /* What a faulty base should have given is not reported as missing too. */
    if (whole) finish_merged(reader, set);
    for (size_t k = 0; k < bases->count && reader->run->errors != errors; k++)
        bases->items[k]->doubted_visit = reader->run->asset_visit;
    vy_release(&reader->owner->allocator, set->mentions.items);
}

static bool needs_reading(const vy_type *type) {
    bool needs = type->initialize != NULL;
    for (uint32_t k = 0; k < type->count; k++) needs |= (type->fields[k].flags & VY_FIELD_REQUIRED) != 0;
    return needs;
}

/* What comes by `Requires` has its bare defaults, which for some components are not a finished value. */
static void warn_of_bare_requirements(vy_json_reader *reader, uint32_t object, const set_reader *set) {
    for (const vy_component_value *item = set->items; item < set->items + set->count; item++) {
        for (const vy_component *const *other = item->component->brings; other && *other; other++) {
            if (place_of(set, *other) < set->count || !needs_reading((*other)->type)) continue;
            vy_json_warn(
                reader, object, VY_ERROR_MISSING,
                "`%s` requires `%s`, which will come without its @required fields or its initialiser; give it here",
                item->component->type->name, (*other)->type->name);
        }
    }
}

static vy_components read_set(vy_json_reader *reader, uint32_t object, const vy_type *type, bool listed) {
    const vy_json_tree *tree = reader->tree;
    if (!vy_json_has_kind(reader, object, VY_JSON_OBJECT) || !tree->tokens[object].size) return (vy_components){0};
    uint32_t base = vy_json_key(tree, object, "$base");
    vy_json_bases bases = {0};
    bool whole = !base || vy_json_find_bases(reader, base, type, &bases);
    size_t most = tree->tokens[object].size;
    for (size_t k = 0; k < bases.count; k++)
        most += bases.items[k]->base.tokens[vy_json_base_object(&bases.items[k]->base, type)].size;
    set_reader set = {.type = type};
    set.items = vy_json_reader_allocate(reader, object, most < type->count ? most : type->count, sizeof *set.items);
    if (set.items && base) merge(reader, object, listed, &bases, whole, &set);
    if (set.items && !base) read_keys(reader, object, listed, &set);
    if (set.items && !reader->failed) warn_of_bare_requirements(reader, object, &set);
    vy_release(&reader->owner->allocator, bases.items);
    return (vy_components){set.items, set.count};
}

void vy_json_read_components(vy_json_reader *reader, uint32_t token, const vy_type *type, vy_components *set) {
    *set = read_set(reader, token, type, false);
}

void vy_json_read_entities(vy_json_reader *reader, uint32_t token, const vy_type *type, vy_entity_list *list) {
    const vy_json_tree *tree = reader->tree;
    *list = (vy_entity_list){0};
    if (!vy_json_has_kind(reader, token, VY_JSON_ARRAY) || !tree->tokens[token].size) return;
    vy_listed_entity *items = vy_json_reader_allocate(reader, token, tree->tokens[token].size, sizeof *items);
    vy_json_names names;
    if (!items || !vy_json_read_names(reader, token, items, &names)) return;
    *list = names.list;
    reader->names = &names;
    VY_JSON_EACH(tree, token, object) {
        if (reader->run->stopped) break;
        vy_listed_entity *item = &items[tree->tokens[object].index];
        item->parent = vy_json_read_parent(reader, object);
        item->components = read_set(reader, object, type->element, true);
    }
    reader->names = NULL;
    vy_release(&reader->owner->allocator, names.sorted);
}
