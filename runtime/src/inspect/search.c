/* Searches a column at a time, and only in the columns that hold text. */
#include "search.h"

#include "../storage/store.h"
#include "../storage/value.h"
#include "path.h"

static char lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static bool contains(const char *text, const char *word) {
    for (; *text; text++) {
        size_t k = 0;
        while (word[k] && lower(text[k]) == word[k]) k++;
        if (!word[k]) return true;
    }
    return false;
}

static vy_words words_in(vy_sieve *search, const char *text) {
    if (!text) return 0;
    size_t at = (size_t)((uint64_t)(uintptr_t)text * UINT64_C(0x9e3779b97f4a7c15) >> 32) % VY_SEARCH_MEMOS;
    if (search->memos[at].text != text) {
        search->memos[at].text = text;
        search->memos[at].words = 0;
        for (uint32_t k = 0; k < search->count; k++)
            search->memos[at].words |= (vy_words)contains(text, search->words[k]) << k;
    }
    return search->memos[at].words;
}

typedef struct visit {
    vy_sieve *search;
    const char *value;
    vy_words found;
} visit;

static bool visit_leaf(void *user, const vy_type *type, size_t offset) {
    visit *self = user;
    const char *text = NULL;
    if (type->kind == VY_KIND_STRING) memcpy((void *)&text, self->value + offset, sizeof text);
    uint64_t number = type->kind == VY_KIND_ENUM ? vy_unsigned_at(self->value + offset, type->size) : UINT64_MAX;
    self->found |= words_in(self->search, number < type->count ? type->enumerators[number] : text);
    return true;
}

static vy_words words_in_value(vy_sieve *search, const vy_type *type, const void *value) {
    visit self = {search, value, 0};
    vy_value_walk(type, value, 0, visit_leaf, &self);
    return self.found;
}

static bool holds_text(const vy_type *type) {
    return vy_type_holds(type, VY_KIND_STRING) || vy_type_holds(type, VY_KIND_ENUM);
}

/* Returns those that hold for the whole table. */
static vy_words search_columns(vy_sieve *search, const vy_component *component, vy_rows rows, vy_words *found) {
    void *const *columns = rows.table->archetype.columns + component->column_id;
    if (!columns[0]) return 0;
    const vy_type *type = component->type;
    vy_words common = words_in(search, type->name);
    for (uint32_t k = 0; k < type->count; k++) {
        const vy_field *field = &type->fields[k];
        if (field->flags & VY_FIELD_SHARED && holds_text(field->type))
            common |= words_in_value(search, field->type, (const char *)vy_shared_value(columns[0]) + field->offset);
    }
    for (uint32_t k = 0; k < component->column_count; k++) {
        const vy_column *column = &component->columns[k];
        if (!vy_column_in_value(column) || !holds_text(column->type)) continue;
        const char *cell = (const char *)columns[1 + k] + (size_t)rows.first * column->size;
        for (uint32_t row = 0; row < rows.count; row++, cell += column->size)
            found[row] |= words_in_value(search, column->type, cell);
    }
    return common;
}

static void search_store(vy_sieve *search, const vy_component *component, vy_rows rows, vy_words *found) {
    const vy_store *store = &search->world->stores.by_id[component->id];
    vy_words named = words_in(search, component->type->name);
    bool has_text = holds_text(component->type);
    for (uint32_t row = 0; store->count && (named || has_text) && row < rows.count; row++) {
        uint32_t index = vy_index_of(vy_table_entities(rows.table)[rows.first + row]);
        if (!vy_store_has(store, index)) continue;
        found[row] |= named | (has_text ? words_in_value(search, component->type, vy_store_find(store, index)) : 0);
    }
}

void vy_sieve_rows(vy_sieve *search, vy_rows rows, bool *hits) {
    vy_words found[VY_BLOCK_ROWS], common = 0;
    memset(found, 0, rows.count * sizeof *found);
    for (uint32_t id = 0; common != search->all && id < search->world->directory.schema->component_count; id++) {
        const vy_component *component = vy_component_by_id(search->world, id);
        if (!vy_is_users_component(component) || component->storage == VY_STORAGE_SCENE) continue;
        if (component->storage == VY_STORAGE_TABLE) {
            common |= search_columns(search, component, rows, found);
        } else {
            search_store(search, component, rows, found);
        }
    }
    for (uint32_t k = 0; k < search->count; k++) {
        vy_rows named = vy_find(search->world, search->ids[k]);
        if (named.table == rows.table && named.first - rows.first < rows.count)
            found[named.first - rows.first] |= (vy_words)1 << k;
    }
    for (uint32_t row = 0; row < rows.count; row++) hits[row] = (found[row] | common) == search->all;
}

bool vy_request_search(vy_request *request, vy_sieve *search) {
    *search = (vy_sieve){.world = request->world};
    if (vy_request_has(request, "search") && !vy_request_text(request, "search", search->text)) return false;
    for (char *at = search->text; *at; at++) *at = lower(*at);
    for (char *at = search->text; *(at += strspn(at, " \t\r\n"));) {
        if (search->count == VY_MOST_WORDS)
            return vy_request_fail(request, "A search has at most %d words.", VY_MOST_WORDS);
        const char *word = search->words[search->count] = at;
        at += strcspn(at, " \t\r\n");
        if (*at) *at++ = '\0';
        vy_entity id = 0;
        /* An index stands for the entity that has it. */
        if (vy_parse_entity(word, &id))
            search->ids[search->count] =
                id < search->world->directory.record_count ? vy_entity_at(search->world, (uint32_t)id) : id;
        search->all |= (vy_words)1 << search->count++;
    }
    return true;
}
