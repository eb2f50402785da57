/* What was spawned to be a child does not outlive its parent, children go first, and a dropped command is logged. */
#include "kin/systems.h"

#include <stdio.h>

#include "one_world.h"

struct kin_Diary {
    int32_t names[16];
    uint32_t count;
};

static kin_Diary diary;
static char last_line[512];
static int lines;

KIN_SYSTEM(DieEarly) {
    if (!in->doomed.late) out->destroy(out, in->entity);
}

KIN_SYSTEM(DieLate) {
    if (in->doomed.late) out->destroy(out, in->entity);
}

/* A child and a grandchild, joined from either end. */
KIN_SYSTEM(Hatch) {
    vy_entity child = out->spawn(out, VY_COMPONENTS(VY_DEFAULT(kin_Other)));
    vy_entity grandchild = out->spawn(out, VY_COMPONENTS(VY_DEFAULT(kin_Other)));
    if (in->nest.upwards) out->reparent(out, grandchild, child);
    out->reparent(out, child, in->nest.parent);
    if (!in->nest.upwards) out->reparent(out, grandchild, child);
}

KIN_SYSTEM(Move) {
    out->reparent(out, in->entity, in->mover.parent);
}

KIN_SYSTEM(Seed) {
    out->spawn(out, VY_COMPONENTS(VY_WITH(kin_Joiner, in->seeder.parent)));
}

KIN_SYSTEM(Join) {
    out->reparent(out, in->entity, in->joiner.parent);
}

KIN_SYSTEM(Mourn) {
    out->reparent(out, out->spawn(out, VY_COMPONENTS(VY_WITH(kin_Node, 9))), in->entity);
}

KIN_SYSTEM(Leave) {
    out->diary->names[out->diary->count++ % 16] = in->node.name;
}

KIN_SYSTEM(Answer) {
    out->set_flat(out, in->entity, &(kin_Flat){1});
}

KIN_SYSTEM(Notice) {
    out->hooked.number++;
}

KIN_SYSTEM(SetOne) {
    out->set_flat(out, in->setter.target, NULL);
}

KIN_SYSTEM(SetTable) {
    out->set_common(out, NULL);
}

static void hear(void *user, vy_log_level level, const char *message) {
    (void)user;
    lines += level == VY_LOG_WARNING;
    (void)snprintf(last_line, sizeof last_line, "%s", message);
}

static void begin(void) {
    REQUIRE(vy_world_create(&kin_schema, &(vy_world_options){.threads = 3, .log = hear}, &world) == VY_OK);
    diary.count = lines = 0;
    kin_Diary_bind(world, &diary);
}

typedef enum fate { LIVES, DIED_BEFORE, DIES_EARLY, DIES_LATE, FATES } fate;

static vy_entity parent_that(fate end) {
    vy_entity parent = spawn(VY_NO_COMPONENTS);
    if (end == DIED_BEFORE) REQUIRE(vy_destroy(world, parent) == VY_OK);
    if (end >= DIES_EARLY) REQUIRE(kin_Doomed_add(world, parent, &(kin_Doomed){end == DIES_LATE}) == VY_OK);
    return parent;
}

static void a_system_s_children_go_with_their_parent(void) {
    for (fate end = LIVES; end < FATES; end++) {
        begin();
        for (int k = 0; k < CROWD; k++) spawn(VY_COMPONENTS(VY_WITH(kin_Nest, parent_that(end), k % 2)));
        step(1);
        REQUIRE(vy_world_entities(world) == (end == LIVES ? 4 : 1) * CROWD && !lines);
        vy_world_destroy(world);
    }
}

static void a_hook_may_give_the_parent_in_a_later_round(void) {
    for (fate end = LIVES; end < FATES; end++) {
        begin();
        spawn(VY_COMPONENTS(VY_WITH(kin_Seeder, parent_that(end))));
        step(1);
        REQUIRE(vy_world_entities(world) == (end == LIVES ? 3 : 1));
        vy_world_destroy(world);
    }
}

static void a_dying_entity_s_hook_leaves_no_child(void) {
    begin();
    REQUIRE(vy_destroy(world, spawn(VY_COMPONENTS(VY_DEFAULT(kin_Mourner)))) == VY_OK);
    REQUIRE(vy_world_entities(world) == 0 && diary.count == 1 && diary.names[0] == 9);
    vy_world_destroy(world);
}

static void deferred_children_go_with_their_parent(void) {
    for (fate end = LIVES; end < FATES; end++) {
        begin();
        vy_entity parent = parent_that(end == DIED_BEFORE ? end : LIVES);
        REQUIRE(vy_defer_begin(world) == VY_OK);
        if (end == DIES_EARLY) REQUIRE(vy_destroy(world, parent) == VY_OK);
        vy_entity child = spawn(VY_NO_COMPONENTS);
        REQUIRE(vy_set_parent(world, child, parent) == (end == DIED_BEFORE ? VY_ERROR_STALE : VY_OK));
        REQUIRE(vy_set_parent(world, spawn(VY_NO_COMPONENTS), child) == VY_OK);
        if (end == DIES_LATE) REQUIRE(vy_destroy(world, parent) == VY_OK);
        REQUIRE(vy_defer_end(world) == VY_OK);
        REQUIRE_SOUND(world);
        REQUIRE(vy_world_entities(world) == (end == LIVES ? 3 : 0));
        vy_world_destroy(world);
    }
}

static void an_older_entity_stays_where_it_was(void) {
    begin();
    vy_entity home = spawn(VY_NO_COMPONENTS), dead = parent_that(DIED_BEFORE);
    /* It is newborn in a flush of two rounds, and must not be in the next. */
    REQUIRE(vy_defer_begin(world) == VY_OK);
    vy_entity older = spawn(VY_COMPONENTS(VY_WITH(kin_Joiner, home), VY_WITH(kin_Mover, dead)));
    REQUIRE(vy_defer_end(world) == VY_OK);
    step(1);
    REQUIRE(vy_parent(world, older) == home);
    vy_world_destroy(world);
}

/* Each name is its place in the order of going. Parents lie before their children, and in two tables. */
static vy_entity grow_tree(void) {
    static const int parents[] = {[1] = 3, [2] = 3, [3] = 6, [4] = 5, [5] = 6};
    vy_entity nodes[7];
    for (int name = 6; name; name--) {
        nodes[name] = spawn(VY_COMPONENTS(VY_WITH(kin_Node, name)));
        if (name % 2) REQUIRE(kin_Other_add(world, nodes[name], NULL) == VY_OK);
    }
    for (int name = 1; name < 6; name++) REQUIRE(vy_set_parent(world, nodes[name], nodes[parents[name]]) == VY_OK);
    return nodes[6];
}

static void children_go_first(void) {
    begin();
    REQUIRE(vy_destroy(world, grow_tree()) == VY_OK);
    REQUIRE(vy_set_parent(world, grow_tree(), spawn(VY_NO_COMPONENTS)) == VY_OK);
    spawn(VY_COMPONENTS(VY_WITH(kin_Node, 1)));
    vy_world_destroy(world);
    REQUIRE(diary.count == 13);
    for (int k = 0; k < 13; k++) REQUIRE(diary.names[k] == k % 6 + 1);
}

static void a_hook_s_commands_follow_those_that_wait(void) {
    begin();
    vy_entity entity = spawn(VY_COMPONENTS(VY_DEFAULT(kin_Flat)));
    REQUIRE(vy_defer_begin(world) == VY_OK && kin_Echo_add(world, entity, NULL) == VY_OK);
    REQUIRE(kin_Flat_set(world, entity, &(kin_Flat){2}) == VY_OK && vy_defer_end(world) == VY_OK);
    REQUIRE(GET(kin_Flat, entity).number == 1);
    vy_world_destroy(world);
}

static void a_dropped_set_is_logged_for_every_storage(void) {
    const vy_component *all[] = {&kin_Flat_component,  &kin_Bundled_component, &kin_Common_component,
                                 &kin_Loose_component, &kin_Rare_component,    &kin_Flag_component,
                                 &kin_Hooked_component};
    begin();
    for (int k = 0; k < 7; k++) {
        vy_entity lacking = spawn(VY_NO_COMPONENTS), dying = spawn(VY_NO_COMPONENTS), gaining = spawn(VY_NO_COMPONENTS);
        REQUIRE(vy_component_set(world, lacking, all[k], NULL) == VY_ERROR_ABSENT);
        REQUIRE(vy_defer_begin(world) == VY_OK && vy_destroy(world, dying) == VY_OK);
        REQUIRE(vy_component_set(world, dying, all[k], NULL) == VY_OK);
        REQUIRE(vy_component_remove(world, lacking, all[k]) == VY_OK);
        REQUIRE(vy_component_add(world, gaining, all[k], NULL) == VY_OK);
        REQUIRE(vy_component_set(world, gaining, all[k], NULL) == VY_OK);
        REQUIRE(vy_defer_end(world) == VY_OK && lines == k);

        REQUIRE(vy_defer_begin(world) == VY_OK && vy_component_set(world, lacking, all[k], NULL) == VY_OK);
        REQUIRE(vy_defer_end(world) == VY_OK && !vy_component_has(world, lacking, all[k]));
        REQUIRE(lines == k + 1 && strstr(last_line, vy_component_describe(all[k]).name));
        REQUIRE(strstr(last_line, "deferred") && strstr(last_line, "use add"));
    }
    vy_world_destroy(world);
}

static void dropped_sets_do_not_flood_the_log(void) {
    begin();
    vy_entity target = spawn(VY_NO_COMPONENTS);
    REQUIRE(vy_spawn_many(world, VY_COMPONENTS(VY_WITH(kin_Setter, target)), CROWD, NULL) == VY_OK);
    step(3);
    REQUIRE(lines == 4 && strstr(last_line, "SetOne set Flat") && strstr(last_line, "(1000 so far)"));
    REQUIRE(vy_destroy(world, target) == VY_OK);
    spawn(VY_COMPONENTS(VY_DEFAULT(kin_Grouped)));
    step(3);
    REQUIRE(lines == 5 && strstr(last_line, "SetTable set Common"));
    vy_world_destroy(world);
}

static void a_direct_spawn_goes_with_the_parent_that_its_hook_gives(void) {
    begin();
    vy_entity parent = spawn(VY_NO_COMPONENTS), older = spawn(VY_NO_COMPONENTS);
    CU_ASSERT_EQUAL(vy_parent(world, spawn(VY_COMPONENTS(VY_WITH(kin_Joiner, parent)))), parent);
    REQUIRE(vy_destroy(world, parent) == VY_OK);
    REQUIRE(vy_spawn_many(world, VY_COMPONENTS(VY_WITH(kin_Joiner, parent)), 3, NULL) == VY_OK);
    CU_ASSERT_FALSE(vy_alive(world, spawn(VY_COMPONENTS(VY_WITH(kin_Joiner, parent)))));
    REQUIRE(kin_Joiner_add(world, older, &(kin_Joiner){parent}) == VY_OK);
    CU_ASSERT(vy_alive(world, older) && vy_world_entities(world) == 1);
    vy_world_destroy(world);
}

TEST_MAIN(TEST(a_direct_spawn_goes_with_the_parent_that_its_hook_gives), TEST(a_system_s_children_go_with_their_parent),
          TEST(a_hook_may_give_the_parent_in_a_later_round), TEST(a_dying_entity_s_hook_leaves_no_child),
          TEST(deferred_children_go_with_their_parent), TEST(an_older_entity_stays_where_it_was),
          TEST(children_go_first), TEST(a_hook_s_commands_follow_those_that_wait),
          TEST(a_dropped_set_is_logged_for_every_storage), TEST(dropped_sets_do_not_flood_the_log))
