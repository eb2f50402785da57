/* Worlds, entities and components. Generated code wraps the vy_component_ and vy_scene_ functions in typed ones.
 *
 * One thread at a time may change a world, and any number may read it while none does. A call that fails leaves the
 * world as it was, unless its comment says otherwise. While systems run, a call that would change the world returns
 * VY_ERROR_BUSY: a body gives commands through `out` instead. */
#ifndef VOLERY_WORLD_H
#define VOLERY_WORLD_H

#include "volery/types.h"

VY_BEGIN_C

typedef struct vy_world vy_world;
typedef struct vy_schema vy_schema;

enum { VY_MAX_THREADS = 256, VY_MAX_ENTITIES = (1 << 27) - 1 };

/* Null options, or a zero member, mean the default. */
typedef struct vy_world_options {
    uint32_t threads; /* counting the caller; by default, one for each processor that the program may use */
    uint64_t seed;
    vy_isa isa;
    vy_allocator allocator;
    void (*log)(void *user, vy_log_level level, const char *message); /* called on the caller's thread */
    void *log_user;
    /* Called before each tick of the first fixed phase, or each frame if there is none, with the number that
     * vy_world_tick then gives. It may change the world and save it, but not step, load, restore or destroy it. */
    void (*before_tick)(void *user, vy_world *world, vy_tick tick);
    void *tick_user;
    uint32_t outgoing_limit; /* of each type of Outgoing event, the most that wait; by default 65,536 */
} vy_world_options;

/* What comes with an Outgoing event. */
typedef struct vy_envelope {
    vy_tick tick;     /* vy_world_tick when it was sent */
    bool replayed;    /* the world had finished that tick before, and was rolled back */
    vy_entity sender; /* the entity that the body ran for, or null */
    vy_entity target;
} vy_envelope;

/* As the `before` of a drain, takes events of any tick. */
#define VY_ANY_TICK UINT32_MAX

VY_API vy_status vy_world_create(const vy_schema *schema, const vy_world_options *options, vy_world **world);
/* Runs the `on remove` and `on destroy` hooks of all that is left, children first. */
VY_API void vy_world_destroy(vy_world *world);

/* Runs one frame: the ticks that fall due in `seconds`, and each other phase once. If memory runs out the frame still
 * finishes; each command that did not fit is dropped whole, and the error is returned. */
VY_API vy_status vy_world_advance(vy_world *world, double seconds);
/* Runs one frame that is exactly a tick of the first fixed phase long, or 1/60 s if there is none. */
VY_API vy_status vy_world_step(vy_world *world);
/* Runs one tick of the first fixed phase, with those of other fixed phases that end in it, and no other phase. It is
 * VY_ERROR_ARGUMENT if there is no fixed phase. */
VY_API vy_status vy_world_run_tick(vy_world *world);
/* Runs each phase that is not fixed, for a frame of `seconds`. No fixed tick runs or falls due. */
VY_API vy_status vy_world_run_frame(vy_world *world, double seconds);

/* The ticks that the first fixed phase has finished, or the frames if there is none. */
VY_API vy_tick vy_world_tick(const vy_world *world);
/* The seconds that vy_world_advance was given and has not yet spent on a tick. */
VY_API double vy_world_lag(const vy_world *world);
VY_API uint32_t vy_world_entities(const vy_world *world);
VY_API uint32_t vy_world_threads(const vy_world *world);
VY_API vy_isa vy_world_isa(const vy_world *world);
/* Of the tick, entities, parents, component values, creation times and waiting events; not of how they are stored, nor
 * of Cosmetic components. */
VY_API uint64_t vy_world_hash(const vy_world *world);

/* Frees the world's copies of strings that neither it nor a vy_snapshot of it still uses. A pointer that the program
 * has kept to one of those dies. It changes no result. */
VY_API vy_status vy_world_collect_strings(vy_world *world);

/* The new entity has these components and the Core ones. `entity` may be null. */
VY_API vy_status vy_spawn(vy_world *world, vy_components components, vy_entity *entity);
VY_API vy_status vy_spawn_many(vy_world *world, vy_components components, uint32_t count, vy_entity *entities);
/* Destroys its descendants too, children first. */
VY_API vy_status vy_destroy(vy_world *world, vy_entity entity);
VY_API bool vy_alive(const vy_world *world, vy_entity entity);

/* A null `value` means the defaults. Adding what the entity has assigns it afresh, with a new creation time. */
VY_API vy_status vy_component_add(vy_world *world, vy_entity entity, const vy_component *component, const void *value);
VY_API vy_status vy_component_set(vy_world *world, vy_entity entity, const vy_component *component, const void *value);
/* Removing what the entity lacks does nothing. */
VY_API vy_status vy_component_remove(vy_world *world, vy_entity entity, const vy_component *component);
VY_API vy_status vy_component_get(const vy_world *world, vy_entity entity, const vy_component *component, void *value);
/* Reads `count` entities into an array of values, and waits for memory far less than as many single calls. The value of
 * an entity that is stale or lacks the component stays as it was, and the first such gives the status. */
VY_API vy_status vy_component_get_many(const vy_world *world, const vy_entity *entities, size_t count,
                                       const vy_component *component, void *values);
VY_API bool vy_component_has(const vy_world *world, vy_entity entity, const vy_component *component);
/* For a component with HasCreationTime. */
VY_API vy_status vy_component_created(const vy_world *world, vy_entity entity, const vy_component *component,
                                      vy_tick *tick);

/* Adds several components in one move. */
VY_API vy_status vy_assign(vy_world *world, vy_entity entity, vy_components components);
/* Brings a late entity into step. It gets `components`, less the OneShot and Scene ones, as if on the tick `since`.
 * Then it copies each SyncOnCatchUp component from `peer`, or loses it if the peer lacks it. `peer` may be null. If
 * memory runs out, some of the components may have been copied. */
VY_API vy_status vy_catch_up(vy_world *world, vy_entity entity, vy_components components, vy_tick since,
                             vy_entity peer);

VY_API vy_status vy_scene_set(vy_world *world, const vy_component *component, const void *value);
VY_API vy_status vy_scene_get(const vy_world *world, const vy_component *component, void *value);

/* A null parent makes the entity a root. Children keep the order in which they joined. While changes are deferred,
 * a child whose spawn still waits is destroyed if the parent has gone, also where this returns VY_ERROR_STALE for that.
 */
VY_API vy_status vy_set_parent(vy_world *world, vy_entity child, vy_entity parent);
VY_API vy_entity vy_parent(const vy_world *world, vy_entity entity);
VY_API vy_entity vy_first_child(const vy_world *world, vy_entity entity);
VY_API vy_entity vy_next_sibling(const vy_world *world, vy_entity entity);

/* Between these two, spawning, destroying, adding, setting, removing, assigning and reparenting are queued, so that an
 * iteration can go on; vy_defer_end applies them in order, and skips those whose entity has gone. A spawn's id is final
 * at once. Pairs may nest. Stepping and catching up are refused meanwhile. */
VY_API vy_status vy_defer_begin(vy_world *world);
VY_API vy_status vy_defer_end(vy_world *world);

VY_END_C

#ifndef __cplusplus
/* vy_spawn(world, VY_COMPONENTS(VY_WITH(game_Health, .points = 3), VY_DEFAULT(game_Player)), &player);
 * A field that VY_WITH leaves out is zero, as in any C initialiser. */
#define VY_COMPONENTS(...)                                      \
    ((vy_components){(const vy_component_value[]){__VA_ARGS__}, \
                     sizeof((const vy_component_value[]){__VA_ARGS__}) / sizeof(vy_component_value)})
#define VY_WITH(type, ...)                 \
    {                                      \
        &type##_component, &(const type) { \
            __VA_ARGS__                    \
        }                                  \
    }
#define VY_DEFAULT(type) \
    { &type##_component, NULL }
#define VY_NO_COMPONENTS ((vy_components){NULL, 0})
#else
#define VY_NO_COMPONENTS (vy_components{})
#endif

#endif
