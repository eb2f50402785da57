/* Prefabs: reading one, changing fields of it for a spawn, cloning an entity, and spawning a list of entities. */
#ifndef VOLERY_PREFAB_H
#define VOLERY_PREFAB_H

#include "volery/world.h"

VY_BEGIN_C

enum { VY_MAX_OVERRIDDEN = 64 };

/* The value that spawning `components` gives this component, or null if they do not list it. */
VY_API const void *vy_components_find(vy_components components, const vy_component *component);

/* `prefab` with `changes` made in order. The result lies in `room`, and points to the values of both. If it needs more
 * than `capacity` items, it is a list that every call refuses with VY_ERROR_ARGUMENT. */
VY_API vy_components vy_override(vy_components prefab, vy_components changes, vy_component_value *room,
                                 uint32_t capacity);

/* Spawns an entity with the components and values of `original`, and `changes` made as by vy_override. It has no parent
 * or children. `entity` may be null. */
VY_API vy_status vy_clone(vy_world *world, vy_entity original, vy_components changes, vy_entity *entity);

/* Spawns all of a list, with their references to each other filled in. Those without a parent in it become children of
 * `parent`, which may be null. `entities` is null, or has room for their ids. If memory runs out, some may have been
 * made. */
VY_API vy_status vy_spawn_list(vy_world *world, vy_entity_list list, vy_entity parent, vy_entity *entities);

/* The index of the entity with that name, or `list.count` if there is none. */
VY_API uint32_t vy_entity_list_find(vy_entity_list list, const char *name);

/* What VY_FIELD makes: a whole value in which only these bytes are given. vy_override fills in the others. */
typedef struct vy_field_change_ {
    const vy_component *component;
    void *value;
    size_t offset, size;
} vy_field_change_;

VY_END_C

/* const game_Brain *brain = VY_FIND(game_Brain, prefab); */
#define VY_FIND(type, components) ((const type *)vy_components_find(components, &type##_component))

/* vy_spawn_list for the body of a system that has `spawn`. The ids may be provisional. */
#define VY_SPAWN_LIST(out, list, parent, entities) \
    ((void)sizeof((out)->spawn), vy_command_spawn_list((out)->block_, list, parent, entities))

#ifndef __cplusplus
/* out->spawn(out, VY_OVERRIDE(prefab, VY_FIELD(game_Body, position, {1, 2}), VY_WITH(game_Owner, in->entity)));
 * The result lasts to the end of the block. */
#define VY_OVERRIDE(prefab, ...) \
    vy_override(prefab, VY_COMPONENTS(__VA_ARGS__), (vy_component_value[VY_MAX_OVERRIDDEN]){{0}}, VY_MAX_OVERRIDDEN)
#define VY_FIELD(type, member, ...)                                                                                \
    {                                                                                                              \
        NULL, &(const vy_field_change_) {                                                                          \
            &type##_component, &(type){.member = __VA_ARGS__}, offsetof(type, member), sizeof(((type *)0)->member) \
        }                                                                                                          \
    }
#endif

#endif
