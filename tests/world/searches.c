/* Indexes in a world: sums against brute force, the order of searchers' rows, and rollback. */
#include <math.h>

#include "harness.h"
#include "near/systems.h"

enum { MANY = 9000 };

VY_INLINE vy_search search_of(vy_vec3 center, float radius, uint32_t filter, uint32_t team) {
    return (vy_search){center, radius, 1e-6F, (vy_group_filter)filter, team, VY_GRID_ORDER};
}

NEAR_SYSTEM(Look) {
    vy_search search =
        search_of(vy_v3(in->unit.flat.x, in->unit.flat.y, 7), in->unit.radius, in->unit.filter, in->unit.team);
    out->seen.flat = VY_SUM_FOUND(near_Flat, in->flat, &search, other, vy_v3(1, other.unit.weight, other.unit.flat.x));
    search.center = in->unit.deep;
    out->seen.deep = VY_SUM_FOUND(near_Deep, in->deep, &search, other, other.unit.weight);
}

NEAR_SYSTEM(Move) {
    out->unit.flat.x += in->seen.flat.z * 1e-5F;
}

static near_Unit units[MANY];
static vy_entity made[MANY];

/* A few are crowded into one cell, and a few look far. Weights are whole, so their sums are exact in any order. */
static vy_world *populate(uint32_t count, uint32_t threads, vy_isa isa) {
    vy_world *world = NULL;
    if (vy_world_create(&near_schema, &(vy_world_options){.threads = threads, .isa = isa}, &world) != VY_OK)
        return NULL;
    for (uint32_t k = 0; k < count; k++) {
        float spread = k % 30 ? 70.0F : 0.5F;
        vy_vec3 at =
            vy_scale(vy_v3(vy_random(k, 0) - 0.5F, vy_random(k, 1) - 0.5F, vy_random(k, 2) - 0.5F), 2 * spread);
        units[k] = (near_Unit){{at.x, at.y}, at, (uint8_t)(k % 5), (float)(k % 7), k % 499 ? 3.0F : 90.0F, k % 3};
        vy_components parts = VY_COMPONENTS(
            VY_WITH(near_Unit, units[k].flat, at, units[k].team, units[k].weight, units[k].radius, units[k].filter),
            VY_DEFAULT(near_Seen));
        CU_ASSERT_EQUAL(vy_spawn(world, parts, &made[k]), VY_OK);
    }
    return world;
}

static bool finds(const near_Unit *self, const near_Unit *other, float z) {
    float x = other->flat.x - self->flat.x, y = other->flat.y - self->flat.y, distance = (x * x + y * y) + z * z;
    if (self->filter != VY_GROUP_ANY && (other->team == self->team) != (self->filter == VY_GROUP_SAME)) return false;
    return distance >= 1e-6F && distance <= self->radius * self->radius;
}

static void sums_match_brute_force(void) {
    vy_world *world = populate(MANY, 2, VY_ISA_BEST);
    REQUIRE(world && vy_world_step(world) == VY_OK);
    uint32_t wrong = 0;
    for (const near_Unit *self = units; self < units + 1500; self++) {
        near_Seen seen, wanted = {{0, 0, 0}, 0};
        for (const near_Unit *other = units; other < units + MANY; other++) {
            if (finds(self, other, 0)) wanted.flat = vy_add(wanted.flat, vy_v3(1, other->weight, other->flat.x));
            if (finds(self, other, other->deep.z - self->deep.z)) wanted.deep += other->weight;
        }
        REQUIRE(near_Seen_get(world, made[self - units], &seen) == VY_OK);
        wrong += seen.flat.x != wanted.flat.x || seen.flat.y != wanted.flat.y || seen.deep != wanted.deep;
        wrong += fabsf(seen.flat.z - wanted.flat.z) > 1e-3F * wanted.flat.x;
    }
    CU_ASSERT_EQUAL(wrong, 0);
    for (uint32_t k = 0; k < MANY; k++) wrong += near_Flat_get(near_Flat_of(world), k).entity != made[k];
    CU_ASSERT_EQUAL(wrong, 0);
    vy_world_destroy(world);
}

static float count_found(const vy_world *world, vy_vec3 center, float radius) {
    vy_search search = {.center = center, .radius = radius};
    return VY_SUM_FOUND(near_Flat, near_Flat_of(world), &search, other, 1.0F) +
           VY_SUM_FOUND(near_Deep, near_Deep_of(world), &search, other, 1.0F);
}

static void sums_take_any_search(void) {
    for (uint32_t count = 0; count <= MANY; count += MANY) {
        vy_world *world = populate(count, 1, VY_ISA_BEST);
        REQUIRE(world && vy_world_step(world) == VY_OK);
        CU_ASSERT(count_found(world, vy_v3(0, 0, 0), INFINITY) == (float)(2 * count));
        CU_ASSERT(count_found(world, vy_v3(-INFINITY, 0, 0), INFINITY) == (float)(2 * count));
        CU_ASSERT(count_found(world, vy_v3(INFINITY, 0, 0), 3) == 0);
        CU_ASSERT(count_found(world, vy_v3(NAN, 0, 0), 3) == 0);
        CU_ASSERT(count_found(world, vy_v3(0, 0, 0), NAN) == 0);
        vy_world_destroy(world);
    }
}

static uint64_t order_of_rows(const vy_world *world) {
    uint64_t order = 0;
    for (vy_iter iter = vy_query_iter(world, &near_Units); vy_iter_next(&iter);)
        for (uint32_t row = 0; row < iter.span.count; row++) order = order * 31 + iter.span.entities[row];
    return order;
}

/* Rows are sorted in ticks 0 and 32. One world rolls back over the second time. */
static void all_worlds_agree(void) {
    uint64_t hash = 0, order = 0;
    for (vy_isa isa = VY_ISA_BEST; isa <= VY_ISA_AVX512; isa++) {
        if (!vy_isa_supported(isa)) continue;
        vy_world *world = populate(MANY, 1 + isa % 3, isa);
        vy_snapshot *snapshot = NULL;
        REQUIRE(world);
        uint64_t unsorted = order_of_rows(world);
        for (uint32_t tick = 0; tick < 34; tick++) {
            if (tick == 31) REQUIRE(vy_snapshot_take(world, NULL, &snapshot) == VY_OK);
            REQUIRE(vy_world_step(world) == VY_OK);
        }
        if (isa == VY_ISA_BEST) {
            REQUIRE(vy_snapshot_restore(world, NULL, snapshot) == VY_OK);
            for (uint32_t tick = 31; tick < 34; tick++) REQUIRE(vy_world_step(world) == VY_OK);
            hash = vy_world_hash(world);
            order = order_of_rows(world);
        }
        CU_ASSERT(vy_world_hash(world) == hash && order_of_rows(world) == order && order != unsorted);
        vy_snapshot_destroy(snapshot);
        vy_world_destroy(world);
    }
}

static void a_snapshot_holds_only_the_items(void) {
    enum { FEW = 200 };
    vy_world *world = populate(FEW, 1, VY_ISA_BEST);
    vy_snapshot *before = NULL, *after = NULL;
    REQUIRE(world && vy_snapshot_take(world, NULL, &before) == VY_OK);
    REQUIRE(vy_world_step(world) == VY_OK && vy_snapshot_take(world, NULL, &after) == VY_OK);
    CU_ASSERT(vy_snapshot_size(after) < vy_snapshot_size(before) + FEW * 64);
    vy_snapshot_destroy(before);
    vy_snapshot_destroy(after);
    vy_world_destroy(world);
}

TEST_MAIN(TEST(sums_match_brute_force), TEST(sums_take_any_search), TEST(all_worlds_agree),
          TEST(a_snapshot_holds_only_the_items))
