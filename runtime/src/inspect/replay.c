/* See replay.h. The shadow borrows the program's resources, and its strings, since equal strings must be one pointer.
 */
#include "replay.h"

#include "../exec/conditions.h"
#include "../exec/run.h"
#include "../storage/value.h"
#include "../world/finish.h"
#include "../world/step.h"
#include "path.h"

static bool has_hook(const vy_agent *agent, const char *resource) {
    const vy_imager *imager = &agent->history.imager;
    for (uint32_t k = 0; k < imager->hook_count; k++) {
        if (strcmp(imager->hooks[k].name, resource) == 0) return true;
    }
    return false;
}

typedef bool field_test(const vy_replay *replay, const char *field);

/* Whether the test holds for any of the `reads` or `writes` in a system's description. */
static bool any_field(const vy_replay *replay, const vy_system *system, const char *list, field_test *test) {
    const vy_json_tree *tree = &replay->agent->described;
    uint32_t systems = vy_member_of(tree, 0, "systems");
    char text[VY_NAME_SIZE];
    VY_JSON_EACH(tree, systems, each) {
        uint32_t name = vy_member_of(tree, each, "name");
        uint32_t fields =
            name && vy_json_spells(tree, name, system->name, "", false) ? vy_member_of(tree, each, list) : 0;
        if (!fields) continue;
        VY_JSON_EACH(tree, fields, field) {
            if (vy_token_text(tree, field, text) && test(replay, text)) return true;
        }
    }
    return false;
}

static bool is_opaque(const vy_replay *replay, const char *field) {
    vy_path path = {.component = vy_component_named(replay->agent->world, field, strcspn(field, "."))};
    vy_text_append(path.text, sizeof path.text, field, strlen(field));
    const vy_type *type = path.component ? vy_path_follow(&path, NULL).type : NULL;
    return type && vy_type_holds(type, VY_KIND_OPAQUE);
}

/* Either path may be the longer. */
static bool overlaps(const vy_replay *replay, const char *field) {
    const char *own = replay->path;
    for (; *own && *own == *field; own++) field++;
    return (!*own || !*field) && strchr(".[", *own) && strchr(".[", *field);
}

static bool index_has_opaque(const vy_world *world, const vy_index *index) {
    for (uint32_t k = 0; k < index->column_count; k++) {
        const vy_binding *column = &index->columns[k];
        if (column->source == VY_BIND_FIELD && column->place.size >= sizeof(void *) &&
            vy_type_holds(vy_component_by_id(world, column->place.component)->type, VY_KIND_OPAQUE))
            return true;
    }
    return false;
}

static const char *reason_to_bar(const vy_replay *replay, const vy_system *system) {
    const vy_world *world = replay->agent->world;
    const vy_schema *schema = world->directory.schema;
    bool opaque = (system->receives && vy_type_holds(system->receives, VY_KIND_OPAQUE)) ||
                  any_field(replay, system, "reads", is_opaque) || any_field(replay, system, "writes", is_opaque);
    for (uint32_t k = 0; k < schema->hook_count; k++) {
        const vy_hook *hook = &schema->hooks[k];
        if (&schema->systems[hook->system] == system && (hook->trigger == VY_ON_ADD || hook->trigger == VY_ON_REMOVE) &&
            vy_component_by_id(world, hook->component)->traits & VY_TRAIT_OWNS_HANDLES)
            return "makes or frees handles";
    }
    for (uint32_t k = 0; k < system->binding_count; k++) {
        const vy_binding *binding = &system->bindings[k];
        if (binding->source == VY_BIND_RESOURCE && system->serial &&
            !has_hook(replay->agent, schema->resources[binding->id]))
            return "writes a resource, and vy_inspect_options lacks a hook for one that it uses";
        opaque |= binding->source == VY_BIND_INDEX && index_has_opaque(world, &schema->indexes[binding->id]);
    }
    return opaque ? "uses an opaque pointer, which may have been freed since" : NULL;
}

static bool may_run(vy_world *shadow, const vy_system *system) {
    vy_replay *replay = (vy_replay *)shadow->executor->tracer;
    const struct vy_replay_role *role = &replay->roles[system - shadow->directory.schema->systems];
    if (role->writes) *(role->reason ? &replay->suspect : &replay->writer) = system;
    if (!role->reason) return true;
    if (!replay->barred || replay->suspect == system) {
        replay->barred = system;
        replay->reason = role->reason;
    }
    return false;
}

static bool run_laps(vy_replay *replay, vy_world *shadow, const vy_moment *start) {
    vy_world *live = replay->agent->world;
    const vy_history *history = &replay->agent->history;
    const vy_strings own = shadow->strings;
    replay->tracer.may_run = may_run;
    replay->agent->shown = 0;
    shadow->executor->tracer = &replay->tracer;
    shadow->strings = live->strings;
    /* A resource may lead a body to the program's world, which must refuse changes as it did then. */
    live->activity.running = true;
    const vy_moment *end = history->moments.items + history->moments.count;
    for (const vy_moment *each = start + 1; each < end && each->kind == VY_MOMENT_LAP; each++) {
        if (each->lap.kind == VY_LAP_TICK) vy_clock_set_tick(shadow, each->lap.tick);
        vy_run_lap(shadow, &each->lap);
    }
    vy_status status = vy_finish_call(shadow, VY_OK);
    live->activity.running = false;
    live->strings = shadow->strings;
    shadow->strings = own;
    shadow->executor->tracer = NULL;
    return status != VY_ERROR_MEMORY;
}

/* Puts the past into the resources from hook `next` on, runs, and puts the present back. */
static bool run_with_hooks(vy_replay *replay, vy_world *shadow, const vy_moment *start, uint32_t next) {
    const vy_imager *imager = &replay->agent->history.imager;
    if (next == imager->hook_count) return run_laps(replay, shadow, start);
    const vy_snapshot_hook *hook = &imager->hooks[next];
    const vy_allocator *allocator = VY_MEMORY(shadow);
    vy_bytes present = {0}, past = {0};
    bool ran = vy_hook_save(allocator, hook, &present) && vy_image_hook(start->image, allocator, next, &past) &&
               (!hook->check || hook->check(hook->user, past.items, past.count) == VY_OK);
    if (ran) {
        hook->load(hook->user, past.items, past.count);
        ran = run_with_hooks(replay, shadow, start, next + 1);
        /* A hook may count on `check` to make ready for its `load`. */
        if (hook->check) (void)hook->check(hook->user, present.items, present.count);
        hook->load(hook->user, present.items, present.count);
    }
    vy_release(allocator, present.items);
    vy_release(allocator, past.items);
    return ran;
}

bool vy_replay_laps(vy_replay *replay, const vy_moment *start) {
    vy_world *shadow = vy_shadow_show(replay->agent, start->image);
    if (!shadow || !vy_count_times(shadow)) return false;
    const vy_schema *schema = shadow->directory.schema;
    if (!VY_ALLOCATE(shadow, replay->roles, schema->system_count)) return false;
    for (uint32_t k = 0; k < schema->system_count; k++) {
        replay->roles[k].reason = reason_to_bar(replay, &schema->systems[k]);
        replay->roles[k].writes = any_field(replay, &schema->systems[k], "writes", overlaps);
    }
    bool ran = run_with_hooks(replay, shadow, start, 0);
    vy_release(VY_MEMORY(shadow), replay->roles);
    replay->roles = NULL;
    return ran;
}
