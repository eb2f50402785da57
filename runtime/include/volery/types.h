/* Types and components as values. Generated code defines a constant vy_type or vy_component for each, and programs pass
 * them by address. Their members are private; vy_component_describe and vy_component_field say what a program may know.
 */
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
    VY_KIND_ENUM,   /* four bytes: the number of an enumerator */
    VY_KIND_STRUCT,
    VY_KIND_ARRAY,        /* a fixed number of elements */
    VY_KIND_OPTIONAL,     /* struct { bool present; element value; } */
    VY_KIND_LIST,         /* laid out as vy_list */
    VY_KIND_COMPONENTS,   /* vy_components */
    VY_KIND_ASSET,        /* a pointer to a document that a vy_assets owns, or null */
    VY_KIND_ENTITIES,     /* vy_entity_list */
    VY_KIND_BOUNDED_LIST, /* struct { uint32_t count; element items[N]; } */
} vy_kind;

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

/* Stands for the entity at `index` of the same vy_entity_list, until that is spawned. No entity has such an id. */
#define VY_LISTED(index) (UINT64_C(1) << 62 | (uint32_t)(index))

typedef struct vy_listed_entity {
    const char *name; /* null or "" for none */
    vy_entity parent; /* null, or VY_LISTED of an earlier one */
    vy_components components;
} vy_listed_entity;

/* Entities that refer to each other, ready to spawn: a level, or a prefab of several parts. */
typedef struct vy_entity_list {
    const vy_listed_entity *items;
    uint32_t count;
} vy_entity_list;

typedef enum vy_storage {
    VY_STORAGE_TABLE,
    VY_STORAGE_SPARSE,
    VY_STORAGE_MAP,
    VY_STORAGE_BITSET,
    VY_STORAGE_SCENE,
} vy_storage;

/* For code that treats all components alike, such as a check of loaded prefabs. The pointers lead into constant tables,
 * so they stay valid. */
typedef struct vy_component_info {
    const char *name;
    const void *defaults; /* a whole value */
    vy_storage storage;
    uint32_t field_count; /* less the transient ones */
    uint32_t row_size;    /* the bytes of its columns, for one entity */
} vy_component_info;

typedef struct vy_field_info {
    const char *json_name;
    vy_kind kind;
    const vy_type *element; /* of an array, optional, list or asset; or null */
    uint32_t offset;        /* in the component's value */
    bool normalized;        /* has @normalize */
} vy_field_info;

VY_API vy_component_info vy_component_describe(const vy_component *component);

/* Fields count from 0, in the schema's order. Past the last, the result is all zero. */
VY_API vy_field_info vy_component_field(const vy_component *component, uint32_t index);

VY_END_C

/* Generated code defines the tables after including only volery.h. */
#include "volery/internal/types.h"

#endif
