/* Two worlds get one random history. One is also read, probed, prepared, saved, loaded and rolled back at random, and
 * gets its ticks in frames of any length. Their hashes must stay the same. */
#include <stdlib.h>

#include "harness.h"
#include "looked/systems.h"
#include "world/validate.h"

enum { KNOWN = 64 };

typedef struct player {
    vy_world *world;
    vy_entity known[KNOWN];
    uint32_t seed, draws;
} player;

static uint32_t below(player *self, uint32_t count) {
    return vy_random_below(self->seed, self->draws++, count);
}

static vy_entity spawn_unit(player *self) {
    looked_Unit unit = {.fuse = vy_world_tick(self->world) + 10 + below(self, 300)};
    unit.at.x = (float)below(self, 100000) / 1001;
    unit.at.y = (float)below(self, 100000) / 2001;
    unit.goal = self->known[below(self, KNOWN)];
    vy_entity made = 0;
    REQUIRE(vy_spawn(self->world, VY_COMPONENTS({&looked_Unit_component, &unit}), &made) == VY_OK);
    return made;
}

/* Many of these calls are refused, in both worlds alike. */
static void change(player *self) {
    static const vy_component *const tags[] = {&looked_Armed_component, &looked_Cargo_component, &looked_Mark_component,
                                               &looked_Team_component};
    static const vy_query *const queries[] = {&looked_Army, &looked_Marked, &looked_Units};
    vy_world *world = self->world;
    vy_entity *entity = &self->known[below(self, KNOWN)], other = self->known[below(self, KNOWN)];
    const vy_component *tag = tags[below(self, 4)];
    const vy_query *query = queries[below(self, 3)];
    switch (below(self, 16)) {
    case 0: (void)vy_destroy(world, *entity); break;
    case 1:
    case 2: *entity = spawn_unit(self); break;
    case 3:
    case 4: (void)vy_set_parent(world, *entity, other); break;
    case 5: (void)looked_Team_add(world, *entity, &(looked_Team){below(self, 3)}); break;
    case 6: (void)vy_query_add(world, query, tag, NULL); break;
    case 7: (void)vy_query_remove(world, query, tag); break;
    case 8:
    case 9:
    case 10: (void)vy_component_remove(world, *entity, tag); break;
    default: (void)vy_component_add(world, *entity, tag, NULL);
    }
}

static void visit(void *user, vy_span span) {
    (void)user, (void)span;
}

static void reload(vy_world *world, bool as_text) {
    void *bytes = NULL;
    char *text = NULL;
    size_t size = 0;
    if (as_text) {
        REQUIRE(vy_world_export(world, NULL, &text, NULL) == VY_OK);
        REQUIRE(vy_world_import(world, text, strlen(text), NULL, NULL) == VY_OK);
    } else {
        REQUIRE(vy_world_encode(world, NULL, &bytes, &size, NULL) == VY_OK);
        REQUIRE(vy_world_decode(world, bytes, size, NULL, NULL) == VY_OK);
    }
    vy_json_free(text);
    free(bytes);
}

static void try_and_roll_back(player looker) {
    vy_snapshot *snapshot = NULL;
    REQUIRE(vy_snapshot_take(looker.world, NULL, &snapshot) == VY_OK);
    for (uint32_t left = below(&looker, 4); left; left--) {
        change(&looker);
        REQUIRE(vy_world_step(looker.world) == VY_OK);
    }
    REQUIRE(vy_snapshot_restore(looker.world, NULL, snapshot) == VY_OK);
    vy_snapshot_destroy(snapshot);
}

static void look(player *looker) {
    vy_world *world = looker->world;
    vy_entity entity = looker->known[below(looker, KNOWN)], listed[8];
    const vy_query *query = below(looker, 2) ? &looked_Army : &looked_Marked;
    uint32_t items[8];
    looked_Push_out pushed;
    switch (below(looker, 16)) {
    case 0: (void)looked_Push_probe(world, entity, &pushed); break;
    case 1: REQUIRE(vy_query_prepare(world, query, VY_COMPONENTS(VY_DEFAULT(looked_Armed))) == VY_OK); break;
    case 2: (void)vy_query_in_order(world, query, 0, listed, 8); break;
    case 3: REQUIRE(vy_query_parallel(world, query, visit, NULL) == VY_OK); break;
    case 4:
        (void)vy_space_search(looked_Space_of(world), &(vy_search){.radius = 9, .order = VY_NEAREST_FIRST}, items, 8);
        break;
    case 5: REQUIRE(vy_defer_begin(world) == VY_OK && vy_defer_end(world) == VY_OK); break;
    case 6:
    case 7: REQUIRE(vy_world_advance(world, 0) == VY_OK); break;
    case 8: try_and_roll_back(*looker); break;
    case 9: reload(world, vy_world_entities(world) < 1000 && below(looker, 4) == 0); break;
    default: break;
    }
}

static void play(uint32_t seed, uint32_t units, uint32_t rounds) {
    player plain = {.seed = seed}, watched = plain, looker = {.seed = ~seed};
    REQUIRE(vy_world_create(&looked_schema, &(vy_world_options){.threads = 1}, &plain.world) == VY_OK);
    REQUIRE(vy_world_create(&looked_schema, &(vy_world_options){.threads = 1 + seed % 2}, &watched.world) == VY_OK);
    looker.world = watched.world;
    for (uint32_t k = 0; k < units; k++)
        plain.known[k % KNOWN] = spawn_unit(&plain), watched.known[k % KNOWN] = spawn_unit(&watched);
    for (uint32_t round = 0; round < rounds; round++) {
        for (uint32_t left = below(&looker, 3) * below(&looker, 5); left; left--) {
            change(&plain);
            change(&watched);
            memcpy(looker.known, watched.known, sizeof looker.known);
            look(&looker);
        }
        uint32_t ticks = 1 + below(&looker, 4);
        REQUIRE(vy_world_advance(plain.world, ticks / 60.0) == VY_OK);
        for (uint32_t left = ticks; left; left--) {
            REQUIRE(vy_world_step(watched.world) == VY_OK);
            look(&looker);
        }
        REQUIRE(vy_world_tick(plain.world) == vy_world_tick(watched.world));
        if (vy_world_hash(plain.world) != vy_world_hash(watched.world)) printf("seed %u, round %u\n", seed, round);
        REQUIRE(vy_world_hash(plain.world) == vy_world_hash(watched.world));
    }
    REQUIRE_SOUND(watched.world);
    vy_world_destroy(plain.world);
    vy_world_destroy(watched.world);
}

static void looking_changes_nothing(void) {
    for (uint32_t seed = 0; seed < 40; seed++) play(seed, 100, 80);
}

/* Only large tables are sorted by cell, or stay apart from their duplicates. */
static void nor_in_large_tables(void) {
    for (uint32_t seed = 100; seed < 102; seed++) play(seed, 12000, 20);
}

static void a_probe_sees_ranks_and_counts_as_they_are(void) {
    player self = {0};
    REQUIRE(vy_world_create(&looked_schema, NULL, &self.world) == VY_OK);
    for (uint32_t k = 0; k < 10; k++) self.known[k] = spawn_unit(&self);
    REQUIRE(vy_query_add(self.world, &looked_Units, &looked_Mark_component, NULL) == VY_OK);
    for (uint32_t k = 0; k < 3; k++) {
        looked_Push_out out = {0};
        REQUIRE(looked_Push_probe(self.world, self.known[7], &out) == VY_OK);
        CU_ASSERT_EQUAL(out.trace.push, (float)(7 - k + 1000 * k));
        REQUIRE(looked_Mark_remove(self.world, self.known[k]) == VY_OK &&
                looked_Armed_add(self.world, self.known[k], NULL) == VY_OK);
    }
    vy_world_destroy(self.world);
}

TEST_MAIN(TEST(looking_changes_nothing), TEST(nor_in_large_tables), TEST(a_probe_sees_ranks_and_counts_as_they_are))
