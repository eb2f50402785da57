/* Radii, rays and fair samples, as a program meets them. */
#include <math.h>
#include <stdlib.h>

#include "harness.h"
#include "sized/systems.h"
#include "volery/snapshot.h"

enum { BALLS = 1500, WALKERS = 5000 };

VY_INLINE vy_search round_ball(const sized_Ball *ball) {
    return (vy_search){{ball->at.x, ball->at.y, 0}, ball->size, 1e-9F, VY_GROUP_ANY, 0, VY_NEAREST_FIRST};
}

SIZED_SEARCH(Look) {
    return round_ball(&in->ball);
}

SIZED_SYSTEM(Look) {
    vy_search search = round_ball(&in->ball);
    out->seen.summed = VY_SUM_FOUND(sized_Balls, in->balls.space, &search, other, other.ball.size);
    out->seen.listed = in->balls.count;
    out->seen.nearest = in->balls.items[0].entity;
    vy_hit hit;
    vy_ray ray = {.origin = {-100, in->ball.at.y, 0}, .direction = {3, 0, 0}, .length = INFINITY};
    out->seen.in_line = vy_space_cast(in->kinds, &ray, &hit, 1) ? sized_Kinds_get(in->kinds, hit.item).entity : 0;
}

SIZED_SEARCH(Walk) {
    return (vy_search){.center = {out->walker.at.x, out->walker.at.y, 0},
                       .radius = 1,
                       .min_distance_squared = 1e-9F,
                       .order = VY_FAIR_SAMPLE};
}

SIZED_SYSTEM(Walk) {
    vy_vec2 self = out->walker.at, step = vy_scale2(vy_normalize2(self), -4);
    VY_EACH_FOUND(k, in->walkers) step = vy_add2(step, vy_normalize2(vy_sub2(self, in->walkers.items[k].walker.at)));
    out->walker.at = vy_add2(self, vy_scale2(step, 0.05F));
}

static vy_vec2 scattered(uint32_t number, float side) {
    return (vy_vec2){(vy_random(number, 0) - 0.5F) * side, (vy_random(number, 1) - 0.5F) * side};
}

static vy_world *create(uint32_t threads, vy_isa isa) {
    vy_world *world = NULL;
    return vy_world_create(&sized_schema, &(vy_world_options){.threads = threads, .isa = isa}, &world) ? NULL : world;
}

static sized_Ball balls[BALLS];
static vy_entity made[BALLS];

static float kind_of(uint32_t ball) {
    return ball % 3 ? 0.125F : 0.5F;
}

static sized_Seen brute_force(const sized_Ball *self) {
    sized_Seen seen = {0};
    double nearest = INFINITY, first = INFINITY;
    for (uint32_t k = 0; k < BALLS; k++) {
        double x = (double)balls[k].at.x - self->at.x, y = (double)balls[k].at.y - self->at.y, distance = hypot(x, y);
        double entry = balls[k].at.x - sqrt(kind_of(k) * kind_of(k) - y * y);
        if (entry < first) seen.in_line = made[k], first = entry;
        if (&balls[k] == self || distance > self->size + balls[k].size) continue;
        seen.summed += balls[k].size;
        seen.listed += seen.listed < 32;
        if (distance < nearest) seen.nearest = made[k], nearest = distance;
    }
    return seen;
}

/* Sizes are whole eighths, so their sums are exact in any order. */
static void check_overlaps(float largest) {
    vy_world *world = create(2, VY_ISA_BEST);
    REQUIRE(world);
    for (uint32_t k = 0; k < BALLS; k++) {
        balls[k] = (sized_Ball){scattered(k, 60), k % 300 ? (float)(k % 8) / 8 : largest};
        vy_components parts = VY_COMPONENTS(VY_WITH(sized_Ball, balls[k].at, balls[k].size),
                                            VY_WITH(sized_Kind, kind_of(k)), VY_DEFAULT(sized_Seen));
        REQUIRE(vy_spawn(world, parts, &made[k]) == VY_OK);
    }
    REQUIRE(vy_world_step(world) == VY_OK);
    uint32_t wrong = 0, overlaps = 0;
    for (uint32_t k = 0; k < BALLS; k++) {
        sized_Seen seen, wanted = brute_force(&balls[k]);
        REQUIRE(sized_Seen_get(world, made[k], &seen) == VY_OK);
        wrong += seen.summed != wanted.summed || seen.listed != wanted.listed || seen.nearest != wanted.nearest;
        wrong += seen.in_line != wanted.in_line;
        overlaps += seen.listed;
    }
    CU_ASSERT(wrong == 0 && overlaps > BALLS);

    vy_world *loaded = create(1, VY_ISA_BASELINE);
    void *bytes = NULL;
    size_t size = 0;
    REQUIRE(loaded && vy_world_encode(world, NULL, &bytes, &size, NULL) == VY_OK);
    CU_ASSERT_EQUAL(vy_world_decode(loaded, bytes, size, NULL, NULL), VY_OK);
    free(bytes);
    vy_search edge = {.center = {balls[0].at.x + largest * 0.99F, balls[0].at.y, 0}};
    uint32_t items[BALLS], count = vy_space_search(sized_Balls_of(loaded), &edge, items, BALLS), has_first = 0;
    while (count) has_first += items[--count] == 0;
    CU_ASSERT_EQUAL(has_first, 1);
    vy_world_destroy(loaded);
    vy_world_destroy(world);
}

static void each_way_of_searching_finds_the_overlaps(void) {
    check_overlaps(3);
    check_overlaps(20);
}

static vy_world *crowd(uint32_t count, float side, uint32_t threads, vy_isa isa) {
    vy_world *world = create(threads, isa);
    for (uint32_t k = 0; world && k < count; k++)
        CU_ASSERT_EQUAL(vy_spawn(world, VY_COMPONENTS(VY_WITH(sized_Walker, scattered(k, side))), NULL), VY_OK);
    return world;
}

static void a_converging_crowd_stays_centred(void) {
    uint64_t hash = 0;
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        vy_world *world = crowd(WALKERS, 20, threads, threads == 1 ? VY_ISA_BEST : VY_ISA_BASELINE);
        REQUIRE(world);
        for (int tick = 0; tick < 100; tick++) REQUIRE(vy_world_step(world) == VY_OK);
        int right = 0, up = 0, near = 0;
        for (uint32_t k = 0; k < WALKERS; k++) {
            vy_vec2 at = sized_Walkers_get(sized_Walkers_of(world), k).walker.at;
            right += at.x > 0;
            up += at.y > 0;
            near += vy_length2(at) < 4;
        }
        CU_ASSERT(abs(right - WALKERS / 2) < WALKERS / 25 && abs(up - WALKERS / 2) < WALKERS / 25);
        CU_ASSERT(near > WALKERS * 9 / 10);
        CU_ASSERT(threads == 1 || vy_world_hash(world) == hash);
        hash = vy_world_hash(world);
        vy_world_destroy(world);
    }
}

/* Over many searches, a sample's mean offset and mean number are those of all that are in reach. */
static void check_fairness(const vy_space *space, uint32_t limit) {
    enum { SEARCHES = 6000 };
    static uint32_t items[WALKERS];
    vy_vec3 excess = {0, 0, 0};
    for (uint32_t round = 0; round < SEARCHES; round++) {
        vy_vec2 center = scattered(WALKERS + round, 3);
        vy_search search = {.center = {center.x, center.y, 0}, .radius = 1};
        for (int fair = 0; fair < 2; fair++) {
            search.order = fair ? VY_FAIR_SAMPLE : VY_GRID_ORDER;
            uint32_t count = vy_space_search(space, &search, items, fair ? limit : WALKERS);
            for (uint32_t k = 0; k < count; k++) {
                vy_vec2 to = vy_sub2(sized_Walkers_get(space, items[k]).walker.at, center);
                vy_vec3 terms = {to.x, to.y, (float)items[k] / (float)vy_space_count(space)};
                excess = vy_add(excess, vy_scale(terms, (fair ? 1.0F : -1.0F) / (float)count / SEARCHES));
            }
        }
    }
    /* One item's offset has a deviation of a half, so this is four of the mean's. The grid order is off by 0.5. */
    CU_ASSERT(vy_length(excess) < 0.026F);
}

static void a_sample_favours_no_side_and_no_age(void) {
    const uint32_t counts[] = {200, 450, 4000, 4000};
    for (uint32_t k = 0; k < 4; k++) {
        vy_world *world = crowd(counts[k], 6, 1, VY_ISA_BEST);
        REQUIRE(world);
        /* A stray makes the grid sparse. */
        if (k == 3) REQUIRE(vy_spawn(world, VY_COMPONENTS(VY_WITH(sized_Walker, {1e6F, 1e6F})), NULL) == VY_OK);
        REQUIRE(vy_world_step(world) == VY_OK);
        check_fairness(sized_Walkers_of(world), 1);
        check_fairness(sized_Walkers_of(world), 8);
        vy_world_destroy(world);
    }
}

/* A search's random numbers follow from its centre, and the origin is a common one. */
static void a_sample_round_the_origin_is_no_first_match(void) {
    uint32_t same = 0;
    for (uint32_t count = 40; count < 80; count++) {
        vy_world *world = crowd(count, 1, 1, VY_ISA_BEST);
        REQUIRE(world && vy_world_step(world) == VY_OK);
        uint32_t first = 0, sampled = 0;
        vy_space_search(sized_Walkers_of(world), &(vy_search){.radius = 1}, &first, 1);
        vy_space_search(sized_Walkers_of(world), &(vy_search){.radius = 1, .order = VY_FAIR_SAMPLE}, &sampled, 1);
        same += first == sampled;
        vy_world_destroy(world);
    }
    CU_ASSERT(same < 10);
}

TEST_MAIN(TEST(a_sample_round_the_origin_is_no_first_match), TEST(each_way_of_searching_finds_the_overlaps),
          TEST(a_converging_crowd_stays_centred), TEST(a_sample_favours_no_side_and_no_age))
