/* The id that a body's spawn returns works wherever it is put, on any number of threads. */
#include "fresh/systems.h"

#include <stdlib.h>

#include "one_world.h"
#include "os/heap.h"

struct fresh_Book {
    vy_entity made[CROWD];
    uint32_t count;
};

static fresh_Book book;

static vy_components child_of(vy_component_value *item, fresh_Child *child, vy_entity maker, vy_entity twin) {
    *child = (fresh_Child){.maker = maker, .twin = twin};
    *item = (vy_component_value){&fresh_Child_component, child};
    return (vy_components){item, 1};
}

#define SPAWN_CHILD(maker, twin) out->spawn(out, child_of(&(vy_component_value){0}, &(fresh_Child){0}, maker, twin))

FRESH_SYSTEM(Make) {
    vy_entity made = SPAWN_CHILD(in->entity, 0);
    out->reparent(out, SPAWN_CHILD(in->entity, made), made);
    fresh_Pair pair = {.ids = {{false, 0}, {true, made}}};
    out->maker.made = out->maker.passing = out->maker.lasting = out->loose.lasting = out->rare.made = made;
    out->nested.pair = out->nested.maybe.value = out->bundled.pair = out->loose.pair = pair;
    out->nested.maybe.present = true;
    out->nested.many[39] = out->bundled.many[39] = out->loose.many[39] = made;
    if (in->entity % 64 == 0) out->add_common(out, in->entity, &(fresh_Common){made});
    out->add_given_loose(out, made, &(fresh_GivenLoose){made});
    out->set_given(out, in->entity, &(fresh_Given){made, "set"});
    out->send_tell(out, in->entity, &(fresh_Tell){made});
    out->send_tell(out, made, &(fresh_Tell){made});
    out->send_write(out, in->entity, &(fresh_Write){"sent", made});
}

FRESH_SYSTEM(CopyRow) {
    out->seen.same_stage = in->maker.passing;
    out->add_held(out, in->maker.passing, &(fresh_Held){in->maker.passing});
}

FRESH_SYSTEM(CopyBlock) {
    for (uint32_t row = 0; row < in->count; row++) out->seen.by_block[row] = in->maker.made[row];
}

FRESH_SYSTEM(FollowEarly) {
    out->seen.by_via = in->made.entity;
    out->seen.found[0] = in->made.found;
}

FRESH_SYSTEM(FollowLate) {
    uint32_t item = 0;
    if (vy_space_search(in->space, &(vy_search){.center = {in->maker.at.x, in->maker.at.y, 0}, .radius = 0.1F}, &item,
                        1))
        out->seen.indexed = fresh_Space_get(in->space, item).maker.made;
    out->seen.lasting[0] = in->maker.lasting;
    out->seen.lasting[1] = in->loose.lasting;
    out->seen.found[1] = in->made.found && in->made.child.maker == in->entity;
    out->made.child.pulled = 1;
}

FRESH_SYSTEM(HearOwn) {
    out->seen.told[0] = out->child.heard = in->tell.items[0].made;
}

FRESH_SYSTEM(Read) {
    out->seen.told[1] = in->write.items[0].made;
}

FRESH_SYSTEM(Hook) {
    out->hooked.many[39] = SPAWN_CHILD(in->entity, 0);
}

FRESH_SYSTEM(MakeStored) {
    out->stored.made = SPAWN_CHILD(in->entity, 0);
}

FRESH_SYSTEM(MakeDown) {
    out->node.made = SPAWN_CHILD(in->entity, 0);
    out->node.above = in->parent.node.made;
}

FRESH_SYSTEM(Keep) {
    for (int k = 0; k < 8; k++) out->book->made[out->book->count] = SPAWN_CHILD(in->entity, 0);
    out->book->count++;
    out->anchor.anchor.pulled = 1;
}

FRESH_SYSTEM(Found) {
    out->latest.made = SPAWN_CHILD(0, 0);
    out->assign_foundings(out, VY_COMPONENTS(VY_WITH(fresh_Common, out->latest.made)), VY_NO_COMPONENTS);
}

static bool made_by(vy_entity made, vy_entity maker) {
    return vy_alive(world, made) && GET(fresh_Child, made).maker == maker;
}

static void on_any_threads(void (*play)(void)) {
    uint64_t first = 0;
    for (uint32_t threads = 1; threads <= 5; threads += 2) {
        REQUIRE(vy_world_create(&fresh_schema, &(vy_world_options){.threads = threads}, &world) == VY_OK);
        book.count = 0;
        fresh_Book_bind(world, &book);
        play();
        if (threads == 1) first = vy_world_hash(world);
        REQUIRE(vy_world_hash(world) == first);
        vy_world_destroy(world);
    }
}

static void check_fields(vy_entity maker, vy_entity made, bool stored) {
    fresh_Nested nested = GET(fresh_Nested, maker);
    fresh_Bundled bundled = GET(fresh_Bundled, maker);
    REQUIRE(nested.pair.ids[1].value == made && nested.maybe.value.ids[1].value == made && nested.many[39] == made);
    REQUIRE(bundled.pair.ids[1].value == made && bundled.many[39] == made);
    if (!stored) return;
    fresh_Loose loose = GET(fresh_Loose, maker);
    REQUIRE(loose.pair.ids[1].value == made && loose.many[39] == made && GET(fresh_Rare, maker).made == made);
    REQUIRE(GET(fresh_Seen, maker).lasting[1] == made);
}

static void check_maker(vy_entity maker, bool stored) {
    vy_entity made = GET(fresh_Maker, maker).made;
    REQUIRE(made_by(made, maker));
    check_fields(maker, made, stored);
    fresh_Seen seen = GET(fresh_Seen, maker);
    REQUIRE(seen.same_stage == made && seen.by_block == made && seen.by_via == made && seen.lasting[0] == made);
    REQUIRE(seen.indexed == made && seen.told[0] == made && seen.told[1] == made);
    REQUIRE(!seen.found[0] && seen.found[1]);
    REQUIRE(GET(fresh_Given, maker).made == made && (maker % 64 || GET(fresh_Common, maker).made == made));
    REQUIRE(GET(fresh_GivenLoose, made).made == made && GET(fresh_Held, made).made == made);
    REQUIRE(GET(fresh_Child, made).heard == made && GET(fresh_Child, made).pulled == 1);
    REQUIRE(GET(fresh_Child, vy_first_child(world, made)).twin == made);
}

static void play_makers(void) {
    for (int k = 0; k < CROWD; k++) {
        crowd[k] = spawn(VY_COMPONENTS(VY_WITH(fresh_Maker, .at = {(float)k, 0}), VY_DEFAULT(fresh_Nested),
                                       VY_DEFAULT(fresh_Bundled), VY_DEFAULT(fresh_Given), VY_DEFAULT(fresh_Seen)));
        if (k % 3)
            REQUIRE(vy_assign(world, crowd[k], VY_COMPONENTS(VY_DEFAULT(fresh_Loose), VY_DEFAULT(fresh_Rare))) ==
                    VY_OK);
    }
    /* The second tick also has many small tables. */
    for (int tick = 0; tick < 2; tick++) {
        step(1);
        for (int k = 0; k < CROWD; k++) check_maker(crowd[k], k % 3);
    }
}

static void an_id_reaches_fields_commands_events_and_indexes(void) {
    on_any_threads(play_makers);
}

static void play_other_forms(void) {
    vy_components all = VY_COMPONENTS(VY_DEFAULT(fresh_Hooked), VY_DEFAULT(fresh_Stored), VY_DEFAULT(fresh_Node));
    REQUIRE(vy_spawn_many(world, all, CROWD, crowd) == VY_OK);
    for (int k = 1; k < CROWD; k++) REQUIRE(vy_set_parent(world, crowd[k], crowd[k / 40]) == VY_OK);
    vy_entity founding = spawn(VY_COMPONENTS(VY_DEFAULT(fresh_Founding)));
    step(1);
    for (int k = 0; k < CROWD; k++) {
        REQUIRE(made_by(GET(fresh_Hooked, crowd[k]).many[39], crowd[k]));
        REQUIRE(made_by(GET(fresh_Stored, crowd[k]).made, crowd[k]));
        REQUIRE(made_by(GET(fresh_Node, crowd[k]).made, crowd[k]));
        REQUIRE(!k || made_by(GET(fresh_Node, crowd[k]).above, crowd[k / 40]));
    }
    REQUIRE(made_by(GET(fresh_Latest, 0).made, 0) && GET(fresh_Common, founding).made == GET(fresh_Latest, 0).made);
}

static void hooks_stores_hierarchies_and_the_scene_get_real_ids(void) {
    on_any_threads(play_other_forms);
}

static void *allocate(void *user, size_t size, size_t alignment) {
    (void)user;
    char *block = vy_heap_allocate((size + 2 * 4096) / 4096 * 4096, 4096);
    if (!block || alignment > 4096) abort();
    memcpy(block, &size, sizeof size);
    return block + 4096;
}

/* Wipes the memory, so that a kernel which still reads it goes wrong. */
static void release(void *user, void *memory) {
    (void)user;
    char *block = (char *)memory - 4096;
    size_t size = 0;
    memcpy(&size, block, sizeof size);
    for (volatile char *at = memory; at < (char *)memory + size; at++) *at = 0;
    vy_heap_release(block);
}

/* These spawns get their ids at once, so the entity index grows while the kernel sums through it. */
static void a_resource_gets_real_ids(void) {
    vy_world_options options = {.threads = 3, .allocator = {.allocate = allocate, .release = release}};
    REQUIRE(vy_world_create(&fresh_schema, &options, &world) == VY_OK);
    book.count = 0;
    fresh_Book_bind(world, &book);
    vy_entity anchor = spawn(VY_COMPONENTS(VY_DEFAULT(fresh_Anchor)));
    REQUIRE(vy_spawn_many(world, VY_COMPONENTS(VY_WITH(fresh_Keeper, anchor)), CROWD, crowd) == VY_OK);
    step(1);
    for (int k = 0; k < CROWD; k++) REQUIRE(made_by(book.made[k], crowd[k]));
    REQUIRE(GET(fresh_Anchor, anchor).pulled == CROWD);
    vy_world_destroy(world);
}

TEST_MAIN(TEST(an_id_reaches_fields_commands_events_and_indexes),
          TEST(hooks_stores_hierarchies_and_the_scene_get_real_ids), TEST(a_resource_gets_real_ids))
