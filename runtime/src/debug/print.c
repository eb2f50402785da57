/* Prints an entity, or the scene. */
#include <inttypes.h>

#include "text.h"
#include "volery/debug.h"

enum { MOST_CHILDREN = 16, SMALL_VALUE = 2048 };

static void say_component(vy_text *text, const vy_world *world, vy_entity entity, const vy_component *component) {
    const vy_type *type = component->type;
    /* Mostly without the heap, whose lock a thread that the debugger has stopped may hold. */
    _Alignas(max_align_t) char small[SMALL_VALUE];
    void *value = type->size <= sizeof small ? small : vy_allocate(VY_MEMORY(world), type->size);
    vy_sayf(text, "  %s%s", type->name, type->count ? " " : "");
    if (!value) {
        vy_say(text, "(out of memory)");
    } else if (type->count) {
        entity ? vy_component_get(world, entity, component, value) : vy_scene_get(world, component, value);
        vy_say_value(text, type, value);
    }
    if (value != small) vy_release(VY_MEMORY(world), value);
    vy_tick created = 0;
    if (vy_component_created(world, entity, component, &created) == VY_OK)
        vy_sayf(text, " since tick %" PRIu32, created);
    vy_say(text, "\n");
}

static void say_family(vy_text *text, const vy_world *world, vy_entity entity) {
    if (vy_parent(world, entity)) {
        vy_say(text, "  parent: ");
        vy_say_entity(text, vy_parent(world, entity));
        vy_say(text, "\n");
    }
    uint32_t count = 0;
    for (vy_entity child = vy_first_child(world, entity); child; child = vy_next_sibling(world, child)) {
        if (++count > MOST_CHILDREN) continue;
        vy_say(text, count == 1 ? "  children: " : ", ");
        vy_say_entity(text, child);
    }
    if (count > MOST_CHILDREN) vy_sayf(text, ", and %" PRIu32 " more", count - MOST_CHILDREN);
    if (count) vy_say(text, "\n");
}

static void say_whole(vy_text *text, const vy_world *world, vy_entity entity) {
    if (!world) {
        vy_say(text, "the world is null\n");
        return;
    }
    bool is_missing = entity && !vy_alive(world, entity);
    vy_say(text, entity ? "entity " : "the scene");
    if (entity) vy_say_entity(text, entity);
    if (entity) vy_sayf(text, " (%" PRIu64 ")", entity);
    vy_sayf(text, "%s%s\n", is_missing ? " " : "", is_missing ? vy_why_not_alive(world, entity) : "");
    if (is_missing) return;
    say_family(text, world, entity);
    for (uint32_t id = 0; id < world->directory.schema->component_count; id++) {
        const vy_component *component = vy_component_by_id(world, id);
        if (component->traits & VY_TRAIT_INTERNAL) continue;
        if (entity ? vy_component_has(world, entity, component) : component->storage == VY_STORAGE_SCENE)
            say_component(text, world, entity, component);
    }
}

void vy_print(const vy_world *world, vy_entity entity) {
    say_whole(&(vy_text){.stream = stderr}, world, entity);
    (void)fflush(stderr);
}

void vy_print_to(const vy_world *world, vy_entity entity, char *text, size_t size) {
    vy_text buffer = vy_text_in(text, size);
    say_whole(&buffer, world, entity);
}
