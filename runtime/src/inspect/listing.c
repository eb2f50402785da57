/* The calls that list: `groups` and `entities`. A table goes by the hash of its key, which is the same in the past. */
#include <inttypes.h>

#include "../debug/why.h"
#include "../storage/hierarchy.h"
#include "../storage/store.h"
#include "agent.h"
#include "path.h"
#include "search.h"

/* Once its page is full, a listing stops counting after it has tested COUNTED_ROWS. */
enum { MOST_TABLES = 1000, MOST_ITEMS = 200, COUNTED_ROWS = 1 << 18 };

/* With an entity, its components in stores too. */
static void put_components(vy_request *request, const vy_table *table, vy_entity entity) {
    vy_reply_raw(request->reply, ",\"components\":[");
    for (uint32_t id = 0; id < request->world->directory.schema->component_count; id++) {
        const vy_component *component = vy_component_by_id(request->world, id);
        bool has = component->storage == VY_STORAGE_TABLE ? table->archetype.columns[component->column_id] != NULL
                                                          : vy_component_has(request->world, entity, component);
        if (!has || !vy_is_users_component(component)) continue;
        vy_reply_next(request->reply, "");
        vy_reply_string(request->reply, component->type->name);
    }
    vy_reply_raw(request->reply, "]");
}

static void put_tables(vy_request *request) {
    const vy_table *listed[MOST_TABLES], *table = request->world->tables.first;
    uint32_t counts[MOST_TABLES], count = 0;
    for (; table && count < MOST_TABLES; table = table->next) {
        uint32_t at = 0;
        while (at < count && listed[at]->archetype.key_hash != table->archetype.key_hash) at++;
        if (at == count) counts[count++] = 0;
        listed[at] = table;
        counts[at] += table->count;
    }
    for (uint32_t k = 0; k < count; k++) {
        vy_reply_next(request->reply, "");
        vy_reply_format(request->reply, "{\"id\":\"%" PRIu64 "\",\"count\":%" PRIu32, listed[k]->archetype.key_hash,
                        counts[k]);
        put_components(request, listed[k], 0);
        vy_reply_raw(request->reply, "}");
    }
    vy_reply_format(request->reply, "],\"exact\":%s", vy_json_bool(!table));
}

/* The description has the declared queries in the order of their ids. */
bool vy_call_groups(vy_request *request) {
    const vy_json_tree *described = &request->agent->described;
    uint32_t queries = vy_member_of(described, 0, "queries");
    vy_reply_raw(request->reply, "{\"queries\":[");
    VY_JSON_EACH(described, queries, query) {
        char name[VY_NAME_SIZE];
        (void)vy_token_text(described, vy_member_of(described, query, "name"), name);
        vy_reply_next(request->reply, "{\"name\":");
        vy_reply_string(request->reply, name);
        vy_reply_format(
            request->reply, ",\"count\":%" PRIu32 "}",
            vy_query_count(request->world, request->world->directory.schema->queries[described->tokens[query].index]));
    }
    vy_reply_raw(request->reply, "],\"tables\":[");
    put_tables(request);
    vy_reply_raw(request->reply, "}");
    return true;
}

static const char *label_of(const vy_request *request, vy_entity entity) {
    const char *enumerator = NULL;
    for (uint32_t id = 0; id < request->world->directory.schema->component_count; id++) {
        const vy_component *component = vy_component_by_id(request->world, id);
        if (!vy_is_users_component(component) || !vy_value_of(request->world, entity, component, request->value))
            continue;
        for (uint32_t k = 0; k < component->type->count; k++) {
            const vy_type *type = component->type->fields[k].type;
            const void *value = request->value + component->type->fields[k].offset;
            const char *text = type->kind == VY_KIND_STRING ? *(const char *const *)value : NULL;
            if (text && *text) return text;
            if (!enumerator && type->kind == VY_KIND_ENUM && *(const uint32_t *)value < type->count)
                enumerator = type->enumerators[*(const uint32_t *)value];
        }
    }
    return enumerator;
}

typedef struct listing {
    vy_request *request;
    const vy_query *query; /* or null */
    bool by_table, by_parent, of_nobody;
    uint64_t table;
    vy_entity parent;
    vy_sieve search;
    uint32_t offset, limit, total, tested;
} listing;

static void put_item(const listing *self, vy_entity entity) {
    vy_request *request = self->request;
    vy_reply_next(request->reply, "{\"id\":");
    vy_reply_entity(request->reply, entity);
    vy_reply_raw(request->reply, ",\"label\":");
    vy_reply_string(request->reply, label_of(request, entity));
    put_components(request, vy_row_of(request->world, entity).table, entity);
    vy_reply_format(request->reply, ",\"children\":%" PRIu32 "}", vy_count_children(request->world, entity));
}

/* It finds one more than the page holds, so that the total says whether there is a next. */
static bool has_enough(const listing *self) {
    return self->tested >= COUNTED_ROWS && self->total > (uint64_t)self->offset + self->limit;
}

static void list_rows(listing *self, vy_rows rows) {
    const vy_world *world = self->request->world;
    const vy_entity *entities = vy_table_entities(rows.table) + rows.first;
    bool mixed = self->query && self->query->mixed, roots = self->by_parent && !self->parent, hits[VY_BLOCK_ROWS];
    if (mixed || roots || self->search.count || self->parent) {
        self->tested += rows.count;
    } else if (self->total + rows.count <= self->offset || self->total >= (uint64_t)self->offset + self->limit) {
        self->total += rows.count;
        return;
    }
    vy_sieve_rows(&self->search, rows, hits);
    for (uint32_t k = 0; k < rows.count; k++) {
        if (!hits[k] || (mixed && !vy_stores_match(world, self->query, entities[k])) ||
            (roots && vy_family_of(world, vy_index_of(entities[k]))->parent != VY_NO_INDEX))
            continue;
        if (self->total >= self->offset && self->total - self->offset < self->limit) put_item(self, entities[k]);
        self->total++;
    }
}

static bool wants_table(const listing *self, const vy_table *table) {
    return !self->of_nobody && (!self->query || vy_table_matches(table, self->query)) &&
           (!self->by_table || table->archetype.key_hash == self->table);
}

/* These two return whether they came to the end. */
static bool list_tables(listing *self) {
    for (vy_table *table = self->request->world->tables.first; table; table = table->next) {
        for (uint32_t first = 0; wants_table(self, table) && first < table->count; first += VY_BLOCK_ROWS) {
            if (has_enough(self)) return false;
            uint32_t left = table->count - first;
            list_rows(self, (vy_rows){table, first, left < VY_BLOCK_ROWS ? left : VY_BLOCK_ROWS});
        }
    }
    return true;
}

/* Siblings that are neighbours in a table go together. */
static bool list_children(listing *self) {
    const vy_world *world = self->request->world;
    for (vy_entity child = vy_first_child(world, self->parent); child;) {
        if (has_enough(self)) return false;
        vy_rows rows = vy_row_of(world, child);
        while ((child = vy_next_sibling(world, child)) && rows.count < VY_BLOCK_ROWS &&
               rows.first + rows.count < rows.table->count &&
               vy_table_entities(rows.table)[rows.first + rows.count] == child)
            rows.count++;
        if (wants_table(self, rows.table)) list_rows(self, rows);
    }
    return true;
}

static bool choose_query(listing *self) {
    vy_request *request = self->request;
    const vy_schema *schema = request->world->directory.schema;
    const vy_json_tree *described = &request->agent->described;
    const char *kind = vy_request_has(request, "query") ? "query" : "system";
    char name[VY_NAME_SIZE];
    if (!vy_request_has(request, kind)) return true;
    if (!vy_request_text(request, kind, name)) return false;
    uint32_t queries = vy_member_of(described, 0, "queries");
    VY_JSON_EACH(described, queries, query) {
        uint32_t own = vy_member_of(described, query, "name");
        if (*kind == 'q' && own && vy_json_spells(described, own, name, "", false))
            self->query = schema->queries[described->tokens[query].index];
    }
    for (uint32_t k = 0; *kind == 's' && !self->query && k < schema->system_count; k++) {
        if (!vy_is_users_system(&schema->systems[k]) || strcmp(schema->systems[k].name, name) != 0) continue;
        self->query = &schema->systems[k].query;
        self->of_nobody = schema->systems[k].form == VY_FORM_ONCE;
    }
    return self->query || vy_request_fail(request, "The schema has no %s `%s`.", kind, name);
}

bool vy_call_entities(vy_request *request) {
    listing self = {.request = request,
                    .by_table = vy_request_has(request, "table"),
                    .by_parent = vy_request_has(request, "parent"),
                    .limit = MOST_ITEMS};
    if (!choose_query(&self) || (self.by_table && !vy_request_entity(request, "table", &self.table)) ||
        (self.by_parent && !vy_request_entity(request, "parent", &self.parent)) ||
        !vy_request_search(request, &self.search) || !vy_request_number(request, "offset", &self.offset) ||
        !vy_request_number(request, "limit", &self.limit))
        return false;
    if (self.limit > MOST_ITEMS) self.limit = MOST_ITEMS;
    vy_reply_raw(request->reply, "{\"items\":[");
    bool exact = self.parent ? list_children(&self) : list_tables(&self);
    vy_reply_format(request->reply, "],\"total\":%" PRIu32 ",\"exact\":%s}", self.total, vy_json_bool(exact));
    return true;
}
