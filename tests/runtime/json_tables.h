/* Type tables, as the compiler would write them, that use every kind. The JSON tests and the fuzz target share them. */
#ifndef VOLERY_TESTS_JSON_TABLES_H
#define VOLERY_TESTS_JSON_TABLES_H

#include "volery/json.h"

typedef struct profile {
    uint32_t falloff;
    float radius, inner;
} profile;

typedef struct point {
    vy_vec3 position;
    struct {
        bool present;
        vy_color value;
    } color;
} point;

typedef struct shape {
    vy_list points;
    const struct shape *base;
} shape;

typedef struct swirl {
    profile profile;
    vy_vec3 axis;
    float max_force, phase, doubled;
    void *handle;
} swirl;

typedef struct formation {
    const shape *file;
    vy_entity leader;
} formation;

typedef struct sequence {
    const char *name;
    double duration;
    vy_components components;
} sequence;

typedef struct sample {
    bool flag;
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    uint8_t u8;
    uint64_t u64;
    float f32, tenth;
    double f64;
    vy_vec2 vec2;
    vy_quat turn;
    vy_color color;
    vy_entity entity;
    vy_tick tick;
    const char *text;
    uint16_t pair[2];
    struct {
        bool present;
        profile value;
    } maybe;
    vy_list sequences;
    vy_entity_list things;
    struct {
        uint32_t count;
        const char *items[2];
    } words;
} sample;

// clang-format off
#define BUILTIN(KIND) (&vy_builtin_types[VY_KIND_##KIND])
#define LAYOUT(c_type) .size = sizeof(c_type), .alignment = _Alignof(c_type)
#define FIELD(owner, member, ...) {.name = #member, .json_name = #member, .offset = offsetof(owner, member), .type = __VA_ARGS__}
#define STRUCT(c_type, title) .kind = VY_KIND_STRUCT, .name = (title), LAYOUT(c_type), .fields = c_type##_fields, \
    .count = sizeof c_type##_fields / sizeof(vy_field), .defaults = &c_type##_defaults
// clang-format on

static const char *const falloff_names[] = {"Constant", "Linear", "LINEAR", "UnLit"};
static const vy_type falloff_type = {
    .kind = VY_KIND_ENUM, .name = "Falloff", LAYOUT(uint32_t), .count = 4, .enumerators = falloff_names};

static const profile profile_defaults = {.radius = 100, .inner = 1};
static const vy_field profile_fields[] = {
    FIELD(profile, falloff, &falloff_type),
    FIELD(profile, radius, BUILTIN(F32), .flags = VY_FIELD_ABOVE),
    FIELD(profile, inner, BUILTIN(F32)),
};
static const vy_type profile_type = {STRUCT(profile, "Profile")};

static const point point_defaults = {.position = {0, 0, 0}};
static const vy_type optional_color = {
    .kind = VY_KIND_OPTIONAL, .size = sizeof point_defaults.color, .alignment = 4, .element = BUILTIN(COLOR)};
static const vy_field point_fields[] = {
    FIELD(point, position, BUILTIN(VEC3), .flags = VY_FIELD_REQUIRED),
    FIELD(point, color, &optional_color),
};
static const vy_type point_type = {STRUCT(point, "Point")};

static const vy_type shape_type;
static const shape shape_defaults = {.base = NULL};
static const vy_type point_list = {.kind = VY_KIND_LIST, LAYOUT(vy_list), .element = &point_type};
static const vy_type shape_asset = {.kind = VY_KIND_ASSET, LAYOUT(void *), .element = &shape_type};
static const vy_field shape_fields[] = {FIELD(shape, points, &point_list), FIELD(shape, base, &shape_asset)};
static const vy_type shape_type = {STRUCT(shape, "Shape")};

static void finish_swirl(void *value) {
    ((swirl *)value)->doubled = 2 * ((swirl *)value)->max_force;
}

static const swirl swirl_defaults = {.profile = {.radius = 50, .inner = 7}, .axis = {0, 1, 0}, .max_force = 500};
static const vy_field swirl_fields[] = {
    FIELD(swirl, profile, &profile_type),
    FIELD(swirl, axis, BUILTIN(VEC3), .flags = VY_FIELD_NORMALIZE),
    {.name = "max_force", .json_name = "maxForce", .offset = offsetof(swirl, max_force), .type = BUILTIN(F32)},
    FIELD(swirl, phase, BUILTIN(F32), .flags = VY_FIELD_STATE),
    FIELD(swirl, doubled, BUILTIN(F32), .flags = VY_FIELD_STATE),
    FIELD(swirl, handle, BUILTIN(OPAQUE)),
};
static const vy_type swirl_type = {STRUCT(swirl, "Swirl"), .initialize = finish_swirl};

static const formation formation_defaults = {.file = NULL};
static const vy_field formation_fields[] = {FIELD(formation, file, &shape_asset),
                                            FIELD(formation, leader, BUILTIN(ENTITY))};
static const vy_type formation_type = {STRUCT(formation, "Formation")};
static const vy_type tag_type = {.kind = VY_KIND_STRUCT, .name = "SwirlTag", LAYOUT(char)};

static const vy_component formation_component = {.type = &formation_type, .id = 0};
static const vy_component swirl_component = {.type = &swirl_type, .id = 1};
static const vy_component tag_component = {.type = &tag_type, .id = 2};
static const vy_component *const all_components[] = {&formation_component, &swirl_component, &tag_component};
static const vy_type components_type = {.kind = VY_KIND_COMPONENTS,
                                        LAYOUT(vy_components),
                                        .count = 3,
                                        .components = all_components,
                                        .json_suffix = "Component"};

static const sequence sequence_defaults = {.name = "untitled", .duration = 1};
static const vy_field sequence_fields[] = {
    FIELD(sequence, name, BUILTIN(STRING)),
    FIELD(sequence, duration, BUILTIN(F64), .flags = VY_FIELD_ABOVE),
    FIELD(sequence, components, &components_type),
};
static const vy_type sequence_type = {STRUCT(sequence, "Sequence")};

static const sample sample_defaults = {.i32 = 7, .turn = {0, 0, 0, 1}, .pair = {1, 2}};
static const vy_type pair_type = {.kind = VY_KIND_ARRAY, LAYOUT(uint16_t[2]), .count = 2, .element = BUILTIN(U16)};
static const vy_type optional_profile = {
    .kind = VY_KIND_OPTIONAL, .size = sizeof sample_defaults.maybe, .alignment = 4, .element = &profile_type};
static const vy_type words_type = {.kind = VY_KIND_BOUNDED_LIST,
                                   .name = "string[..2]",
                                   .size = sizeof sample_defaults.words,
                                   .alignment = _Alignof(const char *),
                                   .count = 2,
                                   .element = BUILTIN(STRING)};
static const vy_type sequence_list = {.kind = VY_KIND_LIST, LAYOUT(vy_list), .element = &sequence_type};
static const vy_type entities_type = {.kind = VY_KIND_ENTITIES, LAYOUT(vy_entity_list), .element = &components_type};
static const vy_field sample_fields[] = {
    FIELD(sample, flag, BUILTIN(BOOL)),
    FIELD(sample, i8, BUILTIN(I8)),
    FIELD(sample, i16, BUILTIN(I16), .flags = VY_FIELD_ABOVE | VY_FIELD_MAX, .low.i = -5, .high.i = 5),
    FIELD(sample, i32, BUILTIN(I32)),
    FIELD(sample, i64, BUILTIN(I64)),
    FIELD(sample, u8, BUILTIN(U8)),
    FIELD(sample, u64, BUILTIN(U64)),
    FIELD(sample, f32, BUILTIN(F32)),
    FIELD(sample, tenth, BUILTIN(F32), .flags = VY_FIELD_MAX, .high.f = 0.1),
    FIELD(sample, f64, BUILTIN(F64)),
    FIELD(sample, vec2, BUILTIN(VEC2), .flags = VY_FIELD_MIN, .low.f = -1),
    FIELD(sample, turn, BUILTIN(QUAT), .flags = VY_FIELD_NORMALIZE),
    FIELD(sample, color, BUILTIN(COLOR)),
    FIELD(sample, entity, BUILTIN(ENTITY)),
    FIELD(sample, tick, BUILTIN(TICK)),
    FIELD(sample, text, BUILTIN(STRING)),
    FIELD(sample, pair, &pair_type, .flags = VY_FIELD_MIN, .low.u = 1),
    FIELD(sample, maybe, &optional_profile),
    FIELD(sample, words, &words_type),
    FIELD(sample, sequences, &sequence_list),
    FIELD(sample, things, &entities_type),
};
__attribute__((unused)) static const vy_type sample_type = {STRUCT(sample, "Sample")};

#endif
