/* The constant tables in which generated code describes a schema's data. JSON, snapshots and the hash all walk them.
 * Programs pass these by address and need not look inside. */
#ifndef VOLERY_TYPES_H
#define VOLERY_TYPES_H

#include "volery/base.h"

VY_BEGIN_C

typedef struct vy_type vy_type;
typedef struct vy_component vy_component;

typedef enum vy_kind {
    VY_KIND_BOOL,
    VY_KIND_I8,
    VY_KIND_I16,
    VY_KIND_I32,
    VY_KIND_I64,
    VY_KIND_U8,
    VY_KIND_U16,
    VY_KIND_U32,
    VY_KIND_U64,
    VY_KIND_F32,
    VY_KIND_F64,
    VY_KIND_VEC2,
    VY_KIND_VEC3,
    VY_KIND_VEC4,
    VY_KIND_QUAT,
    VY_KIND_COLOR,
    VY_KIND_ENTITY,
    VY_KIND_TICK,
    VY_KIND_STRING, /* const char *; null reads as "" */
    VY_KIND_OPAQUE, /* void *; never read from or written to a file */
    VY_KIND_ENUM,   /* four bytes: an index into `enumerators` */
    VY_KIND_STRUCT,
    VY_KIND_ARRAY,      /* `count` of `element` */
    VY_KIND_OPTIONAL,   /* struct { bool present; element value; }, with the value at `element->alignment` */
    VY_KIND_LIST,       /* laid out as vy_list */
    VY_KIND_COMPONENTS, /* vy_components */
    VY_KIND_ASSET,      /* a pointer to an `element` document that a vy_assets owns, or null */
} vy_kind;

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
    uint32_t count; /* of fields, enumerators, array elements or components */
    const vy_type *element;
    const vy_field *fields; /* transient fields are no part of a value, and are not listed */
    const char *const *enumerators;
    const void *defaults;                  /* of a struct: a whole value */
    void (*initialize)(void *value);       /* HasInitializer, or null */
    const vy_component *const *components; /* of `components`: the DataDriven ones, sorted by name */
    const char *json_suffix;               /* of `components`; may be "" */
    const char *const *not_data_driven;    /* of `components`: the names of the rest, then null; or null */
};

/* The types from VY_KIND_BOOL to VY_KIND_OPAQUE, indexed by kind. */
VY_API extern const vy_type vy_builtin_types[];

typedef struct vy_list {
    const void *items;
    uint32_t count;
} vy_list;

typedef struct vy_component_value {
    const vy_component *component;
    const void *value; /* null means the defaults */
} vy_component_value;

/* A set of components with their values: a prefab, or one step of a timeline. */
typedef struct vy_components {
    const vy_component_value *items;
    uint32_t count;
} vy_components;

typedef enum vy_storage {
    VY_STORAGE_TABLE,
    VY_STORAGE_SPARSE,
    VY_STORAGE_MAP,
    VY_STORAGE_BITSET,
    VY_STORAGE_SCENE,
} vy_storage;

enum {
    VY_TRAIT_CORE = 1 << 0,
    VY_TRAIT_ONE_SHOT = 1 << 1,
    VY_TRAIT_SYNC_ON_CATCH_UP = 1 << 2,
    VY_TRAIT_CREATION_TIME = 1 << 3,
    VY_TRAIT_SHARED = 1 << 4,   /* has shared fields */
    VY_TRAIT_STRINGS = 1 << 5,  /* holds strings, which the world interns */
    VY_TRAIT_ENTITIES = 1 << 6, /* holds entity ids, which a flush may patch */
    VY_TRAIT_WATCHED = 1 << 7,  /* a hook, a lifecycle or `when changed` must hear of changes to it */
    VY_TRAIT_INTERNAL = 1 << 8, /* the compiler's own bookkeeping */
};

/* The offset of a column that is no part of the component's value: a transient field, or a rank. */
#define VY_UNSAVED UINT32_MAX

/* One array of a table: a scalar of a per-entity field, an array field, or a whole Packed value. */
typedef struct vy_column {
    const char *name; /* such as "position.x"; "" for a Packed value */
    const vy_type *type;
    uint32_t offset; /* in the value */
    uint32_t size;
} vy_column;

struct vy_component {
    const vy_type *type; /* a struct, which has the component's name */
    uint32_t id;         /* its place in the schema */
    uint32_t traits;
    vy_storage storage;
    uint32_t column_id; /* Table storage: where a table keeps its shared values; its columns follow */
    const vy_column *columns;
    uint32_t column_count;
    const char *was; /* or null */
};

VY_END_C
#endif
