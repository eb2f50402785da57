/* The spatial index against brute force. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "space_scene.h"
#include "volery/internal/batch.h"
#include "volery/internal/sum.h"

enum { GUARD = 0x5EEDF00D };

typedef struct match {
    float distance;
    uint32_t item;
} match;

static int by_distance(const void *left, const void *right) {
    const match *a = left, *b = right;
    if (a->distance != b->distance) return a->distance < b->distance ? -1 : 1;
    return (a->item > b->item) - (a->item < b->item);
}

static float distance_squared(const vy_search *search, uint32_t item) {
    float x = world.at[item][0] - search->center.x, y = world.at[item][1] - search->center.y;
    float z = world.options.dimensions == 3 ? world.at[item][2] - search->center.z : 0;
    return (x * x + y * y) + z * z;
}

static uint32_t brute_force(const vy_search *search, match *matches) {
    uint32_t count = 0;
    for (uint32_t k = 0; k < world.count; k++) {
        uint32_t item = world.scan_order[k];
        float distance = distance_squared(search, item);
        bool same = world.groups[item] == search->group;
        if (search->filter != VY_GROUP_ANY && same != (search->filter == VY_GROUP_SAME)) continue;
        float reach = fabsf(search->radius) + counted_radius(item);
        if (distance >= search->min_distance_squared && distance <= reach * reach)
            matches[count++] = (match){distance, item};
    }
    return count;
}

static vy_search random_search(void) {
    float cell = world.options.cell, center[3];
    uint32_t near = below(world.count), moved = below(3);
    for (int axis = 0; axis < 3; axis++) {
        center[axis] = world.at[near][axis] + (moved ? between(-cell, cell) : 0);
        if (!below(40)) center[axis] = below(2) ? wild_value() : between(-300, 300) * cell;
    }
    vy_search search = {{center[0], center[1], center[2]},
                        cell * ONE_OF(float, 0, 0.1F, 0.5F, 0.5F, 1, 1, 1, 2.5F, 30),
                        ONE_OF(float, 0, 0, 0.001F, 0.001F, cell *cell / 4),
                        ONE_OF(vy_group_filter, VY_GROUP_ANY, VY_GROUP_ANY, VY_GROUP_SAME, VY_GROUP_OTHER),
                        below(8) ? world.groups[below(world.count)] : 7,
                        VY_GRID_ORDER};
    if (!below(4)) { /* right on the edge */
        uint32_t edge = below(world.count);
        search.radius = sqrtf(distance_squared(&search, edge)) - counted_radius(edge);
    }
    if (!below(8)) search.radius = ONE_OF(float, INFINITY, INFINITY, 1e30F, 1e18F, 1e-30F, NAN, -cell);
    if (!below(30)) search.min_distance_squared = wild_value();
    return search;
}

/* Any choice of the matches is right, if it is large enough. The one that this index makes replaces them. */
static void take_sample(const vy_space *space, const vy_search *search, uint32_t limit, match *matches,
                        uint32_t count) {
    static uint32_t items[MOST], marks[MOST], mark;
    mark++;
    for (uint32_t k = 0; k < count; k++) marks[matches[k].item] = mark;
    uint32_t found = vy_space_search(space, search, items, limit), wrong = 0;
    REQUIRE(found == (count < limit ? count : limit));
    for (uint32_t k = 0; k < found; k++) {
        wrong += marks[items[k]] != mark;
        marks[items[k]] = 0;
        matches[k].item = items[k];
    }
    REQUIRE(wrong == 0);
}

static uint32_t answer(const vy_space *space, const vy_search *search, uint32_t limit, match *matches) {
    uint32_t count = brute_force(search, matches);
    if (search->order == VY_FAIR_SAMPLE) take_sample(space, search, limit, matches, count);
    if (search->order == VY_NEAREST_FIRST) qsort(matches, count, sizeof *matches, by_distance);
    return count < limit ? count : limit;
}

static void expect(const vy_space *space, const vy_search *search, uint32_t limit, const match *matches,
                   uint32_t count) {
    static uint32_t items[MOST + 2];
    items[limit] = GUARD;
    uint32_t found = vy_space_search(space, search, items, limit), same = 0;
    REQUIRE(found == count && items[limit] == GUARD);
    while (same < found && items[same] == matches[same].item) same++;
    REQUIRE(same == found);
}

/* The runs of a sum hold every match in the grid's order, with its copies, and are the same for each instruction set.
 */
static void check_runs(vy_space *const *spaces, uint32_t space_count, const vy_search *search, match *matches) {
    uint32_t count = brute_force(search, matches), next = 0, entry = 0, wrong = 0;
    vy_space_runs runs[3] = {{0}};
    for (uint32_t k = 0; k < space_count; k++) vy_space_begin_sum(spaces[k]);
    do {
        for (uint32_t k = 0; k < space_count; k++) {
            vy_space_list_runs(spaces[k], search, &runs[k]);
            REQUIRE(runs[k].count == runs->count && runs[k].resume == runs->resume);
            wrong += memcmp(runs[k].runs, runs->runs, runs->count * sizeof *runs->runs) != 0;
        }
        for (const vy_space_run *run = runs->runs; run < runs->runs + runs->count; run++) {
            wrong += run->first < entry;
            for (entry = run->first; entry < run->end; entry++) {
                if (next == count || spaces[0]->entry_items[entry] != matches[next].item) continue;
                for (uint32_t c = 0; c < world.options.column_count; c++) {
                    const char *copy = spaces[0]->columns[c].sorted + (size_t)entry * world.sizes[c];
                    wrong += memcmp(copy, vy_space_at(spaces[0], c, matches[next].item), world.sizes[c]) != 0;
                }
                next++;
            }
        }
    } while (runs->resume);
    REQUIRE(wrong == 0 && next == count);
}

static void check_searches(vy_space *const *spaces, uint32_t space_count, uint32_t searches) {
    static match matches[MOST];
    while (searches--) {
        vy_search search = random_search();
        uint32_t limit = ONE_OF(uint32_t, 0, 1, 1, 1, 2, 16, 16, 16, 16, 65, 300, USUAL + 1);
        for (search.order = VY_GRID_ORDER; search.order <= VY_FAIR_SAMPLE; search.order++) {
            uint32_t count = answer(spaces[0], &search, limit, matches);
            for (uint32_t k = 0; k < space_count; k++) expect(spaces[k], &search, limit, matches, count);
        }
        if (!below(4)) check_runs(spaces, space_count, &search, matches);
    }
}

/* How many values in one search's lane of a batch's columns are wrong. */
static uint32_t wrong_values(const unsigned char *found, size_t lane, uint32_t limit, const match *matches,
                             uint32_t count) {
    uint32_t wrong = 0;
    for (uint32_t place = 0; place < limit; place++) {
        for (uint32_t c = 0; c < world.options.column_count; found += (size_t)world.sizes[c++] * VY_BATCH_LANES) {
            unsigned char value[WIDEST] = {0};
            if (place < count) value_of(c, matches[place].item, value);
            wrong += memcmp(found + lane * world.sizes[c], value, world.sizes[c]) != 0;
        }
    }
    return wrong;
}

/* Most of the searches are of the kind that a batch has its own way with. */
static void check_batch(vy_space *const *spaces, uint32_t space_count) {
    static match matches[MOST];
    static unsigned char found[3][VY_BATCH_MOST_FOUND * MOST_COLUMNS * WIDEST * VY_BATCH_LANES + 1];
    static vy_batch batches[3];
    uint32_t limit = ONE_OF(uint32_t, 1, 8, 16, 16, 16, 21, VY_BATCH_MOST_FOUND);
    uint32_t rows = below(4) ? 1 + below(VY_BATCH_ROWS) : VY_BATCH_ROWS, wrong = 0;
    bool full[3], all_full = true;
    vy_search searches[VY_BATCH_ROWS];
    for (uint32_t row = 0; row < rows; row++) {
        searches[row] = random_search();
        if (below(4)) searches[row].filter = VY_GROUP_ANY;
        if (below(2)) searches[row].radius = world.options.cell * between(0, 1.3F);
        if (!below(4)) searches[row].order = below(2) ? VY_NEAREST_FIRST : VY_FAIR_SAMPLE;
    }
    size_t size = 0;
    for (uint32_t c = 0; c < world.options.column_count; c++) size += (size_t)limit * world.sizes[c] * VY_BATCH_LANES;
    for (uint32_t k = 0; k < space_count; k++) {
        for (uint32_t row = 0; row < rows; row++) vy_batch_put(&batches[k], row, searches[row]);
        vy_batch_begin(&batches[k], spaces[k], rows, limit);
    }
    for (uint32_t row = 0; row < rows; row++) {
        uint32_t count = answer(spaces[0], &searches[row], limit, matches), lane = row % VY_BATCH_LANES;
        all_full = (all_full || !lane) && count == limit;
        for (uint32_t k = 0; k < space_count; k++) {
            if (!lane) full[k] = vy_batch_fetch(&batches[k], row, memset(found[k], 0xAB, size + 1));
            wrong += (batches[k].counts[row] != count) + (found[k][size] != 0xAB);
            if (lane == VY_BATCH_LANES - 1 || row == rows - 1)
                wrong += full[k] != (all_full && lane == VY_BATCH_LANES - 1);
            wrong += wrong_values(found[k], lane, limit, matches, count);
        }
    }
    REQUIRE(wrong == 0);
}

static void check_copies(const vy_space *space) {
    REQUIRE(vy_space_count(space) == world.count);
    uint32_t wrong = 0;
    for (uint32_t c = 0; c < world.options.column_count; c++) {
        for (uint32_t item = 0, size = world.sizes[c]; item < world.count; item++) {
            unsigned char value[WIDEST];
            value_of(c, item, value);
            const void *copy = vy_space_at(space, c, item);
            wrong += memcmp(copy, value, size) != 0 || ((uintptr_t)copy & ((size & (0U - size)) - 1)) != 0;
        }
    }
    REQUIRE(wrong == 0);
}

static uint32_t rough_builds;

/* After short-range batches alone, a crowded index is built rough. It must still serve every kind of search. */
static void check_rough(vy_space *const *spaces, uint32_t count, vy_pool *pool) {
    static vy_batch batch;
    for (uint32_t k = 0; k < count; k++) {
        for (int round = 0; round < 2; round++) {
            vy_batch_put(&batch, 0, (vy_search){.radius = world.options.cell});
            vy_batch_begin(&batch, spaces[k], 1, 1);
            REQUIRE(vy_space_build(spaces[k], world.sources, SOURCES, pool) == VY_OK);
        }
        rough_builds += spaces[k]->rough;
    }
    if (below(2)) check_searches(spaces, count, 3);
    for (int k = 0; k < 2; k++) check_batch(spaces, count);
}

static void check_restored(vy_space *const *spaces, uint32_t count, vy_pool *pool) {
    for (uint32_t k = 1; k < count; k++) {
        REQUIRE(vy_space_build(spaces[k], NULL, 0, pool) == VY_OK);
        REQUIRE(vy_space_restore(spaces[k], vy_space_contents_of(spaces[0]), pool) == VY_OK);
        check_copies(spaces[k]);
    }
    check_searches(spaces, count, 3);
}

/* Indexes are rebuilt for every shape, at changing sizes and on changing threads. */
static void check_options(void) {
    vy_pool *pools[] = {vy_pool_create(1, NULL), vy_pool_create(2, NULL), vy_pool_create(7, NULL)};
    REQUIRE(pools[0] && pools[1] && pools[2]);
    test_heap heap = {0};
    vy_allocator allocator = test_allocator(&heap);
    vy_space *spaces[3];
    uint32_t count = create_spaces(spaces, &allocator);
    REQUIRE(count);
    for (uint32_t round = 0; round < 2 * SHAPES; round++) {
        make_items((shape)(round / 2),
                   round % 2 ? USUAL / 2 + below(USUAL / 2) : ONE_OF(uint32_t, 0, 1, 2, 7, 100, 1024));
        for (uint32_t k = 0; k < count; k++) {
            REQUIRE(vy_space_build(spaces[k], world.sources, SOURCES, pools[below(3)]) == VY_OK);
            check_copies(spaces[k]);
        }
        check_searches(spaces, count, 30);
        check_batch(spaces, count);
        check_rough(spaces, count, pools[below(3)]);
        check_restored(spaces, count, pools[below(3)]);
    }
    while (count) vy_space_destroy(spaces[--count]);
    for (int k = 0; k < 3; k++) vy_pool_destroy(pools[k]);
    CU_ASSERT_EQUAL(heap.live_blocks, 0);
}

static void check_grid(uint32_t dimensions, uint32_t bounds) {
    choose_options(dimensions, bounds);
    check_options();
}

static void bounded_grids_match_brute_force(void) {
    seed(1);
    check_grid(3, 20);
    check_grid(3, 256);
    check_grid(3, 1);
    check_grid(2, 5);
    check_grid(2, 256);
}

static void unbounded_grids_match_brute_force(void) {
    seed(2);
    for (uint32_t k = 0; k < 4; k++) check_grid(2 + k % 2, 0);
}

static void overlaps_match_brute_force(void) {
    seed(9);
    for (uint32_t k = 0; k < 4; k++) {
        choose_options(2 + k % 2, k / 2 * 20);
        add_radius_column();
        check_options();
    }
}

/* A position and a velocity are copied and fetched by code of their own. */
static void boids_match_brute_force(void) {
    seed(6);
    for (uint32_t k = 0; k < 4; k++) {
        uint32_t dimensions = 2 + k % 2;
        world.options = plain_options(dimensions, 100, k / 2 * 20);
        world.options.column_count *= 2;
        for (uint32_t c = 0; c < MOST_COLUMNS; c++) world.sizes[c] = 4;
        check_options();
    }
    CU_ASSERT(rough_builds || !vy_isa_supported(VY_ISA_AVX2));
}

/* Past 65,536 items, their numbers take bits from the rough z. Past 2 MB, the index lies in pages of its own. */
static void a_large_index_matches_brute_force(void) {
    seed(7);
    vy_pool *pool = vy_pool_create(3, NULL);
    vy_space *spaces[3];
    choose_options(3, 20);
    uint32_t count = create_spaces(spaces, NULL);
    REQUIRE(pool && count);
    for (uint32_t k = 0; k < 3; k++) {
        make_items((shape[]){CLOUD, OUTLIERS, WILD}[k], k ? MOST / 4 : MOST);
        for (uint32_t s = 0; s < count; s++) REQUIRE(vy_space_build(spaces[s], world.sources, SOURCES, pool) == VY_OK);
        check_searches(spaces, count, 10);
        check_batch(spaces, count);
        check_rough(spaces, count, pool);
        check_restored(spaces, count, pool);
    }
    for (uint32_t s = 0; s < count; s++) spaces[s]->options.bounds = world.options.bounds = 0;
    make_items(THIN, MOST / 4); /* a sparse grid, on several threads */
    for (uint32_t s = 0; s < count; s++) REQUIRE(vy_space_build(spaces[s], world.sources, SOURCES, pool) == VY_OK);
    check_searches(spaces, count, 20);
    while (count) vy_space_destroy(spaces[--count]);
    vy_pool_destroy(pool);
}

static void failed_allocation_leaves_it_empty_and_usable(void) {
    seed(3);
    vy_pool *pool = vy_pool_create(2, NULL);
    REQUIRE(pool);
    choose_options(3, 0);
    size_t failures = 1;
    for (size_t fail_at = 1; failures; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        vy_allocator allocator = test_allocator(&heap);
        vy_space *space = vy_space_create(&world.options, &allocator);
        for (uint32_t count = 50; space && count <= 5000; count *= 100) {
            make_items(count == 50 ? CLOUD : OUTLIERS, count);
            vy_status status = vy_space_build(space, world.sources, SOURCES, pool);
            if (status != VY_OK) {
                vy_search everything = {.radius = INFINITY};
                REQUIRE(status == VY_ERROR_MEMORY && vy_space_count(space) == 0);
                expect(space, &everything, 4, &(match){0}, 0);
                everything.order = VY_NEAREST_FIRST;
                expect(space, &everything, 4, &(match){0}, 0);
                REQUIRE(vy_space_build(space, world.sources, SOURCES, pool) == VY_OK);
            }
            check_searches(&space, 1, 5);
        }
        vy_space_destroy(space);
        CU_ASSERT_EQUAL(heap.live_blocks, 0);
        failures = heap.failures;
        CU_ASSERT(failures || fail_at > 3);
    }
    vy_pool_destroy(pool);
}

static void moving_items_cause_no_allocation(void) {
    seed(4);
    vy_pool *pool = vy_pool_create(2, NULL);
    for (uint32_t bounds = 0; bounds <= 20; bounds += 20) {
        test_heap heap = {0};
        vy_allocator allocator = test_allocator(&heap);
        choose_options(3, bounds);
        vy_space *space = vy_space_create(&world.options, &allocator);
        REQUIRE(pool && space);
        size_t calls = 0;
        for (shape kind = CLOUD; kind < SHAPES; kind++) {
            make_items(kind, 3000);
            REQUIRE(vy_space_build(space, world.sources, SOURCES, pool) == VY_OK);
            check_searches(&space, 1, 3);
            if (kind == CLOUD) calls = heap.calls;
        }
        CU_ASSERT_EQUAL(heap.calls, calls);
        vy_space_destroy(space);
    }
    vy_pool_destroy(pool);
}

/* Whatever its bounds, and however large it was. */
static void a_small_index_is_small(void) {
    seed(8);
    vy_pool *pool = vy_pool_create(2, NULL);
    for (uint32_t bounds = 0; bounds <= 256; bounds += 128) {
        world.options = plain_options(2, 1, bounds);
        world.sizes[0] = world.sizes[1] = 4;
        vy_space *space = vy_space_create(&world.options, NULL);
        REQUIRE(pool && space);
        for (uint32_t k = 0; k < 3; k++) {
            make_items(THIN, k == 1 ? USUAL : 200);
            REQUIRE(vy_space_build(space, world.sources, SOURCES, pool) == VY_OK);
            CU_ASSERT(k || space->memory_size < 32000);
            CU_ASSERT(!space->dense || space->sides[0] * space->sides[1] <= 1024 + 8 * world.count);
            CU_ASSERT_EQUAL(vy_space_contents_of(space).size, world.count * sizeof(float[2]));
        }
        vy_space_destroy(space);
    }
    vy_pool_destroy(pool);
}

enum { SEARCHES_A_JOB = 200 };

static void search_often(void *space, uint32_t job, uint32_t worker) {
    (void)worker;
    vy_search search = {.center = {world.at[job][0], world.at[job][1], world.at[job][2]}, .radius = world.options.cell};
    uint32_t items[4];
    for (uint32_t k = 0; k < SEARCHES_A_JOB; k++) {
        search.order = k % 2 ? VY_GRID_ORDER : VY_NEAREST_FIRST;
        vy_space_search(space, &search, items, k % 5);
    }
}

static void counts_the_searches_of_many_threads(void) {
    enum { THREADS = 80, JOBS = 400 };
    seed(5);
    choose_options(3, 20);
    make_items(CLOUD, JOBS);
    vy_pool *pool = vy_pool_create(THREADS, NULL);
    vy_space *space = vy_space_create(&world.options, NULL);
    REQUIRE(pool && space);
    for (uint64_t round = 0; round < 2; round++) {
        REQUIRE(vy_space_build(space, world.sources, SOURCES, pool) == VY_OK);
        CU_ASSERT_EQUAL(vy_space_searches(space), round * JOBS * SEARCHES_A_JOB);
        vy_pool_run(pool, JOBS, search_often, space);
    }
    CU_ASSERT_EQUAL(vy_space_searches(space), 2 * JOBS * SEARCHES_A_JOB);
    vy_space_destroy(space);
    vy_pool_destroy(pool);
}

TEST_MAIN(TEST(bounded_grids_match_brute_force), TEST(unbounded_grids_match_brute_force),
          TEST(overlaps_match_brute_force), TEST(boids_match_brute_force), TEST(a_large_index_matches_brute_force),
          TEST(failed_allocation_leaves_it_empty_and_usable), TEST(moving_items_cause_no_allocation),
          TEST(a_small_index_is_small), TEST(counts_the_searches_of_many_threads))
