/* The constant tables in which generated code describes a schema's data. JSON, snapshots and the hash all walk them.
 * Only generated code and the runtime name what is here; it changes with VY_ABI. */
#ifndef VOLERY_INTERNAL_TYPES_H
#define VOLERY_INTERNAL_TYPES_H

#include "volery/types.h"

VY_BEGIN_C

enum {
    VY_FIELD_SHARED = 1 << 0,
    VY_FIELD_STATE = 1 << 1, /* not in authored JSON */
    VY_FIELD_REQUIRED = 1 << 2,
    VY_FIELD_NORMALIZE = 1 << 3,
    VY_FIELD_MIN = 1 << 4,
    VY_FIELD_ABOVE = 1 << 5, /* `low` is excluded */
    VY_FIELD_MAX = 1 << 6,
};

/* The member in use follows the field's numbers: signed, unsigned (and ticks), or floating. */
typedef union vy_bound {
    int64_t i;
    uint64_t u;
    double f;
} vy_bound;

/* Bounds and @normalize reach through arrays, lists and optionals, and bounds hold for each part of a vector. */
typedef struct vy_field {
    const char *name;
    const char *json_name;
    const char *was; /* or null */
    const vy_type *type;
    uint32_t offset;
    uint32_t flags;
    vy_bound low, high;
} vy_field;

struct vy_type {
    vy_kind kind;
    const char *name; /* as the schema spells it */
    uint32_t size, alignment;
    uint32_t count; /* of fields, enumerators, array elements or components; a bounded list's bound */
    const vy_type *element;
    const vy_field *fields; /* transient fields are no part of a value, and are not listed */
    const char *const *enumerators;
    const void *defaults;                  /* of a struct: a whole value */
    void (*initialize)(void *value);       /* HasInitializer, or null */
    const vy_component *const *components; /* of `components`: the DataDriven ones, sorted by name */
    const char *json_suffix;               /* of `components`; may be "" */
    const char *const *not_data_driven;    /* of `components`: the names of the rest, then null; or null */
};

/* The index in VY_LISTED(index). For any other id it is 2^32 or more. */
static inline uint64_t vy_listed_index(vy_entity entity) {
    return entity ^ VY_LISTED(0);
}

/* The types from VY_KIND_BOOL to VY_KIND_OPAQUE, indexed by kind. */
#define VY_BUILTIN_TYPES_(EACH)          \
    EACH(BOOL, "bool", bool)             \
    EACH(I8, "i8", int8_t)               \
    EACH(I16, "i16", int16_t)            \
    EACH(I32, "i32", int32_t)            \
    EACH(I64, "i64", int64_t)            \
    EACH(U8, "u8", uint8_t)              \
    EACH(U16, "u16", uint16_t)           \
    EACH(U32, "u32", uint32_t)           \
    EACH(U64, "u64", uint64_t)           \
    EACH(F32, "f32", float)              \
    EACH(F64, "f64", double)             \
    EACH(VEC2, "vec2", vy_vec2)          \
    EACH(VEC3, "vec3", vy_vec3)          \
    EACH(VEC4, "vec4", vy_vec4)          \
    EACH(QUAT, "quat", vy_quat)          \
    EACH(COLOR, "color", vy_color)       \
    EACH(ENTITY, "entity", vy_entity)    \
    EACH(TICK, "tick", vy_tick)          \
    EACH(STRING, "string", const char *) \
    EACH(OPAQUE, "opaque", void *)
#define VY_BUILTIN_TYPE_(KIND, schema_name, c_type) \
    [VY_KIND_##KIND] = {                            \
        .kind = VY_KIND_##KIND, .name = (schema_name), .size = sizeof(c_type), .alignment = _Alignof(c_type)},
#if defined(_MSC_VER) && !defined(__cplusplus)
/* Microsoft's linker cannot put an address from a DLL in a constant table. Nothing depends on which copy is used. */
static const vy_type vy_builtin_types[] __attribute__((unused)) = {VY_BUILTIN_TYPES_(VY_BUILTIN_TYPE_)};
#else
VY_API extern const vy_type vy_builtin_types[];
#endif

enum {
    VY_TRAIT_CORE = 1 << 0,
    VY_TRAIT_ONE_SHOT = 1 << 1,
    VY_TRAIT_SYNC_ON_CATCH_UP = 1 << 2,
    VY_TRAIT_CREATION_TIME = 1 << 3,
    VY_TRAIT_SHARED = 1 << 4,    /* has shared fields */
    VY_TRAIT_STRINGS = 1 << 5,   /* holds strings, which the world interns */
    VY_TRAIT_ENTITIES = 1 << 6,  /* holds entity ids, which a flush may patch */
    VY_TRAIT_WATCHED = 1 << 7,   /* a hook, a lifecycle or `when changed` must hear of changes to it */
    VY_TRAIT_INTERNAL = 1 << 8,  /* the compiler's own bookkeeping */
    VY_TRAIT_COSMETIC = 1 << 15, /* the hash leaves it out */
    /* A `per table` system reads its creation time, so that is part of a table's key. Any other Table component that
     * has one keeps it in its last column. */
    VY_TRAIT_TIME_IN_KEY = 1 << 9,
    VY_TRAIT_ROOM = 1 << 10,         /* its Scene or shared value is large, and is followed by VY_ROOM spare bytes */
    VY_TRAIT_WATCHED_AFAR = 1 << 11, /* a system looks it up, and runs `when changed` */
    VY_TRAIT_TRANSIENTS_APART = 1 << 12, /* it is in a store, and internal components hold its transient fields */
    VY_TRAIT_OWNS_HANDLES = 1 << 16,
};

/* The offset of a column that is no part of the component's value: a transient field, or a rank. */
#define VY_UNSAVED UINT32_MAX
/* The offset of the column of creation times, which is no part of the value either. */
#define VY_CREATED (UINT32_MAX - 1)

/* One array of a table: a scalar of a per-entity field, an array field, or a whole Packed value. */
typedef struct vy_column {
    const char *name; /* such as "position.x"; "" for a Packed value */
    const vy_type *type;
    uint32_t offset; /* in the value */
    uint32_t size;
} vy_column;

static inline bool vy_column_in_value(const vy_column *column) {
    return column->offset < VY_CREATED;
}

struct vy_component {
    const vy_type *type; /* a struct, which has the component's name */
    uint32_t id;         /* its place in the schema */
    uint32_t traits;
    vy_storage storage;
    uint32_t column_id; /* Table storage: the id of its vy_shared; its columns have the next ids */
    const vy_column *columns;
    uint32_t column_count;
    const char *was;                   /* or null */
    const vy_component *owner;         /* of an internal one that holds a transient field: whose field that is */
    const vy_component *const *brings; /* null, or all that it requires, directly or not, and then a null */
};

VY_END_C
#endif
