/* Works out the sections of a snapshot from a schema, for both the writer and the reader. */
#include "layout.h"

#include <stdio.h>

#include "../storage/query.h"
#include "../storage/value.h"
#define ENUM_OF(...)                                                                                            \
    {                                                                                                           \
        .kind = VY_KIND_ENUM, .name = "kind", .size = sizeof(uint32_t),                                         \
        .count = sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *), .enumerators = (const char *const[]) { \
            __VA_ARGS__                                                                                         \
        }                                                                                                       \
    }

const vy_type vy_section_kinds = ENUM_OF("Table", "Sparse", "Map", "Bitset", "Scene", "inbox", "index");

const vy_type vy_saved_kinds =
    ENUM_OF("bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64", "vec2", "vec3", "vec4", "quat",
            "color", "entity", "tick", "string", "asset", "enum", "struct", "array", "optional", "list");

const vy_kind vy_kind_by_number[] = {
    VY_KIND_BOOL,   VY_KIND_I8,    VY_KIND_I16,      VY_KIND_I32,          VY_KIND_I64,    VY_KIND_U8,    VY_KIND_U16,
    VY_KIND_U32,    VY_KIND_U64,   VY_KIND_F32,      VY_KIND_F64,          VY_KIND_VEC2,   VY_KIND_VEC3,  VY_KIND_VEC4,
    VY_KIND_QUAT,   VY_KIND_COLOR, VY_KIND_ENTITY,   VY_KIND_TICK,         VY_KIND_STRING, VY_KIND_ASSET, VY_KIND_ENUM,
    VY_KIND_STRUCT, VY_KIND_ARRAY, VY_KIND_OPTIONAL, VY_KIND_BOUNDED_LIST,
};

static const vy_section_kind KIND_BY_STORAGE[] = {
    [VY_STORAGE_TABLE] = VY_SECTION_TABLE,   [VY_STORAGE_SPARSE] = VY_SECTION_SPARSE, [VY_STORAGE_MAP] = VY_SECTION_MAP,
    [VY_STORAGE_BITSET] = VY_SECTION_BITSET, [VY_STORAGE_SCENE] = VY_SECTION_SCENE,
};

bool vy_type_is_empty(const vy_type *type) {
    if (type->kind == VY_KIND_ARRAY) return vy_type_is_empty(type->element);
    if (type->kind != VY_KIND_STRUCT) return type->kind == VY_KIND_OPAQUE;
    for (uint32_t k = 0; k < type->count; k++) {
        if (!vy_type_is_empty(type->fields[k].type)) return false;
    }
    return true;
}

void *vy_layout_allocate(vy_layout *layout, size_t count, size_t size) {
    void *memory = count <= SIZE_MAX / 4 / size ? vy_json_owner_allocate(layout->arena, count * size) : NULL;
    return memory ? memset(memory, 0, count * size) : NULL;
}

static const char *join(vy_layout *layout, const char *first, const char *between, const char *second) {
    size_t size = strlen(first) + strlen(between) + strlen(second) + 1;
    char *text = vy_layout_allocate(layout, size, 1);
    if (text) (void)snprintf(text, size, "%s%s%s", first, between, second);
    return text;
}

/* A transient column is cleared before its own clock uses it, so only another clock can see what a frame left there. */
static const bool *find_carried_columns(vy_layout *layout, const vy_schema *schema, uint32_t version) {
    bool *carried = vy_layout_allocate(layout, schema->column_id_count, sizeof *carried);
    const vy_clock **users = vy_layout_allocate(layout, schema->column_id_count, sizeof *users);
    if (!carried || !users) return NULL;
    for (uint32_t number = 0; number < schema->clock_count; number++) {
        const vy_clock *clock = &schema->clocks[number];
        for (uint32_t k = 0; k < clock->stage_count; k++) {
            const vy_stage *stage = &schema->stages[clock->first_stage + k];
            for (uint32_t id = stage->first; id < stage->first + stage->count; id++) {
                for (uint32_t n = 0; n < schema->systems[id].binding_count; n++) {
                    uint32_t column_id = schema->systems[id].bindings[n].place.column_id;
                    carried[column_id] |= users[column_id] && users[column_id] != clock;
                    users[column_id] = clock;
                }
            }
        }
    }
    for (uint32_t id = 0; id < schema->query_count; id++) {
        const vy_component *rank = schema->queries[id]->rank;
        if (rank && rank->column_count)
            carried[rank->column_id + 1] = version == 1 && vy_query_is_watched(schema, schema->queries[id]);
    }
    return carried;
}

/* Puts a field after the value's present end, and returns its offset. */
static uint32_t extend(vy_type *own, vy_field *fields, const char *name, const vy_type *type) {
    uint32_t offset = (uint32_t)vy_round_up(own->size, sizeof(uint64_t));
    fields[own->count++] = (vy_field){.name = name, .type = type, .offset = offset};
    own->size = offset + type->size;
    return offset;
}

/* A time that is part of the key is no field, but has room in the value, since a snapshot may hold one for each row. */
static void lay_out_creation_time(vy_section *section, vy_field *fields) {
    section->dated = section->kind == VY_SECTION_SCENE || section->component->traits & VY_TRAIT_TIME_IN_KEY;
    if (section->kind != VY_SECTION_TABLE) return;
    section->created = extend(&section->own, fields, VY_CREATED_KEY, VY_BUILTIN(TICK));
    section->own.count -= section->dated;
}

static void lay_out_stand_in(vy_section *section, vy_field *shared) {
    section->shared.size = section->own.size;
    section->stand_in = extend(&section->shared, shared, "~opaque", VY_BUILTIN(U32));
    section->own.size = section->shared.size;
}

static bool lay_out_component(vy_layout *layout, const vy_component *component, const bool *carried) {
    const vy_type *type = component->type;
    vy_field *shared = vy_layout_allocate(layout, type->count + 1, sizeof *shared);
    vy_field *own = vy_layout_allocate(layout, type->count + component->column_count, sizeof *own);
    uint32_t *offsets = vy_layout_allocate(layout, component->column_count, sizeof *offsets);
    if (!shared || !own || !offsets) return false;
    vy_section *section = &layout->sections[layout->count++];
    *section = (vy_section){.name = type->name,
                            .kind = KIND_BY_STORAGE[component->storage],
                            .id = component->id,
                            .component = component,
                            .shared = {.kind = VY_KIND_STRUCT, .fields = shared},
                            .own = {.kind = VY_KIND_STRUCT, .fields = own, .size = type->size},
                            .offsets = offsets};
    if (component->traits & VY_TRAIT_CREATION_TIME) lay_out_creation_time(section, own);
    for (uint32_t k = 0; k < type->count; k++) {
        bool is_shared = type->fields[k].flags & VY_FIELD_SHARED;
        *(is_shared ? &shared[section->shared.count++] : &own[section->own.count++]) = type->fields[k];
    }
    if (vy_type_holds(&section->shared, VY_KIND_OPAQUE)) lay_out_stand_in(section, shared);
    for (uint32_t k = 0; k < component->column_count; k++) {
        const vy_column *column = &component->columns[k];
        offsets[k] = column->offset == VY_CREATED ? section->created : column->offset;
        if (column->offset != VY_UNSAVED || !carried[component->column_id + 1 + k]) continue;
        const char *name = join(layout, (const char[]){VY_CARRIED, 0}, "", column->name);
        if (!name) return false;
        offsets[k] = extend(&section->own, own, name, column->type);
    }
    section->saved = !(component->traits & VY_TRAIT_INTERNAL) || section->own.count || component->brings ||
                     component->storage != VY_STORAGE_TABLE;
    void *defaults = vy_layout_allocate(layout, 1, section->own.size);
    if (defaults) section->own.defaults = memcpy(defaults, type->defaults, type->size);
    return defaults != NULL;
}

static const vy_field *field_round(const vy_type *type, size_t offset, size_t size) {
    for (uint32_t k = 0; type->kind == VY_KIND_STRUCT && k < type->count; k++) {
        const vy_field *field = &type->fields[k];
        if (field->offset <= offset && offset + size <= field->offset + field->type->size) return field;
    }
    return NULL;
}

/* The name, such as Body.position.x, the type and the bounds of what an index copies. The name is null if memory runs
 * out. */
static vy_field describe_copy(vy_layout *layout, const vy_schema *schema, const vy_binding *column) {
    if (column->source == VY_BIND_ENTITIES) return (vy_field){.name = "entity", .type = VY_BUILTIN(ENTITY)};
    const vy_place *place = &column->place;
    const vy_component *component = schema->components[place->component];
    size_t offset = place->offset;
    if (place->column_id > component->column_id)
        offset += component->columns[place->column_id - component->column_id - 1].offset;
    if (place->column_id && place->column_id == component->column_id) offset -= sizeof(vy_shared);
    vy_field copy = {.name = component->type->name, .type = component->type};
    for (const vy_field *field; copy.name && (field = field_round(copy.type, offset, place->size));) {
        const char *name = join(layout, copy.name, ".", field->name);
        copy = *field;
        copy.name = name;
        offset -= field->offset;
    }
    if (!copy.name || copy.type->size == place->size) return copy;
    const char axis[] = {(copy.type->kind == VY_KIND_COLOR ? "rgba" : "xyzw")[offset / sizeof(float)], 0};
    copy.name = join(layout, copy.name, ".", axis);
    copy.type = VY_BUILTIN(F32);
    return copy;
}

static bool lay_out_index(vy_layout *layout, const vy_schema *schema, uint32_t id) {
    const vy_index *index = &schema->indexes[id];
    vy_field *fields = vy_layout_allocate(layout, index->column_count, sizeof *fields);
    if (!fields) return false;
    vy_section *section = &layout->sections[layout->count++];
    *section = (vy_section){.name = index->name,
                            .kind = VY_SECTION_INDEX,
                            .id = id,
                            .saved = true,
                            .shared = {.kind = VY_KIND_STRUCT},
                            .own = {.kind = VY_KIND_STRUCT, .fields = fields}};
    for (uint32_t k = 0; k < index->column_count; k++) {
        vy_field copy = describe_copy(layout, schema, &index->columns[k]);
        /* The key or the group may be carried too. */
        for (uint32_t earlier = 0; copy.name && earlier < k; earlier++) {
            if (strcmp(fields[earlier].name, copy.name) == 0) copy.name = join(layout, copy.name, "'", "");
        }
        if (!copy.name) return false;
        copy.offset = extend(&section->own, fields, copy.name, copy.type);
        copy.was = NULL;
        fields[k] = copy;
    }
    section->own.defaults = vy_layout_allocate(layout, 1, section->own.size);
    return section->own.defaults != NULL;
}

static bool lay_out_inbox(vy_layout *layout, const vy_system *system) {
    const char *name = join(layout, system->name, ":", system->receives->name);
    layout->sections[layout->count++] = (vy_section){.name = name,
                                                     .kind = VY_SECTION_INBOX,
                                                     .id = system->inbox,
                                                     .saved = true,
                                                     .shared = {.kind = VY_KIND_STRUCT},
                                                     .own = *system->receives};
    return name != NULL;
}

bool vy_layout_make(const vy_world *world, uint32_t version, vy_layout *layout) {
    const vy_schema *schema = world->directory.schema;
    *layout = (vy_layout){.arena = vy_json_owner_create(VY_MEMORY(world), 0), .value_size = 1};
    if (!layout->arena) return false;
    size_t count = (size_t)schema->component_count + schema->inbox_count + schema->index_count;
    layout->sections = vy_layout_allocate(layout, count, sizeof *layout->sections);
    const bool *carried = find_carried_columns(layout, schema, version);
    bool made = layout->sections && carried;
    for (uint32_t id = 0; made && id < schema->component_count; id++)
        made = lay_out_component(layout, schema->components[id], carried);
    for (uint32_t id = 0; made && id < schema->system_count; id++)
        made = !schema->systems[id].receives || lay_out_inbox(layout, &schema->systems[id]);
    for (uint32_t id = 0; made && id < schema->index_count; id++) made = lay_out_index(layout, schema, id);
    for (uint32_t k = 0; made && k < layout->count; k++) {
        if (layout->sections[k].own.size > layout->value_size) layout->value_size = layout->sections[k].own.size;
    }
    return made;
}

void vy_layout_release(vy_layout *layout) {
    if (layout->arena) vy_json_free(vy_json_owned(layout->arena));
}
