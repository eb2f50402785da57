/* Scene components of many megabytes work as small ones do. A copy of one on any stack would overflow it. */
#include "vast/systems.h"

#include <stdlib.h>

#include "harness.h"

enum { WALKERS = 5000, LAST = 1023 };

VAST_SYSTEM(Dig) {
    out->ground.grid.cells[LAST][LAST].flow.x += 1;
}

VAST_SYSTEM(Both) {
    out->ground.turns++;
    out->flow.directions[255][255].y += 10;
}

VAST_SYSTEM(Derive) {
    out->flow.directions[255][255].x = 100 * in->ground.grid.cells[LAST][LAST].flow.x;
}

VAST_SYSTEM(Walk) {
    out->walker.seen += in->ground.grid.cells[LAST][out->walker.cell].flow.x + (float)in->ground.turns;
}

VAST_SYSTEM(Track) {
    vy_vec2 direction = in->flow.directions[255][255];
    out->push.force = direction.x + direction.y + in->ground.grid.cells[LAST][LAST].flow.x + in->trail.cells[255];
}

VAST_SYSTEM(Greet) {
    out->walker.seen = in->ground.grid.cells[LAST][LAST].flow.x;
}

static vy_world *world;
static vy_entity walkers[WALKERS];

static void begin(vy_world_options options) {
    REQUIRE(vy_world_create(&vast_schema, &options, &world) == VY_OK);
    REQUIRE(vy_world_step(world) == VY_OK);
    REQUIRE(vy_spawn_many(
                world, VY_COMPONENTS(VY_WITH(vast_Walker, .cell = LAST), VY_DEFAULT(vast_Trail), VY_DEFAULT(vast_Push)),
                WALKERS, walkers) == VY_OK);
}

static void systems_read_and_write_them(void) {
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        begin((vy_world_options){.threads = threads});
        REQUIRE(vy_world_step(world) == VY_OK && vy_world_step(world) == VY_OK);
        for (size_t k = 0; k < WALKERS; k++) {
            vast_Walker walker = {0};
            vast_Push push = {0};
            REQUIRE(vast_Walker_get(world, walkers[k], &walker) == VY_OK && walker.seen == 1 + 4 + 6);
            REQUIRE(vast_Push_get(world, walkers[k], &push) == VY_OK && push.force == 222 + 333);
        }
        vast_Track_out out = {0};
        REQUIRE(vast_Track_probe(world, walkers[0], &out) == VY_OK && out.push.force == 333);
        vy_world_destroy(world);
    }
}

static void saves_and_rollbacks_keep_them(void) {
    begin((vy_world_options){.threads = 1});
    vy_snapshot *snapshot = NULL;
    void *bytes = NULL;
    size_t size = 0;
    REQUIRE(vy_snapshot_take(world, NULL, &snapshot) == VY_OK);
    REQUIRE(vy_world_encode(world, NULL, &bytes, &size, NULL) == VY_OK);
    REQUIRE(vy_world_step(world) == VY_OK);
    uint64_t hash = vy_world_hash(world);
    REQUIRE(vy_snapshot_restore(world, NULL, snapshot) == VY_OK && vy_world_hash(world) != hash);
    REQUIRE(vy_world_step(world) == VY_OK && vy_world_hash(world) == hash);
    REQUIRE(vy_world_decode(world, bytes, size, NULL, NULL) == VY_OK);
    REQUIRE(vy_world_step(world) == VY_OK && vy_world_hash(world) == hash);

    static vast_Ground ground;
    REQUIRE(vast_Ground_get(world, &ground) == VY_OK && ground.grid.cells[LAST][LAST].flow.x == 2);
    ground.grid.cells[LAST][LAST - 1].cost = 1;
    REQUIRE(vast_Ground_set(world, &ground) == VY_OK && vy_world_hash(world) != hash);
    free(bytes);
    vy_snapshot_destroy(snapshot);
    vy_world_destroy(world);
}

TEST_MAIN(TEST(systems_read_and_write_them), TEST(saves_and_rollbacks_keep_them))
