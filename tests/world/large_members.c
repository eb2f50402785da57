/* Bodies that use large arrays and Scene components in place get what plain C does, on any number of threads. */
#include "large/systems.h"
#include "one_world.h"

enum { TILES = 256, CELLS = 64, TICKS = 6 };

/* The ends of an array are what the rows beside it borrow. */
#define WALK(value)                                                                                        \
    ((value).cells[(value).at % CELLS] += ++(value).turns, (value).cells[0] += (value).cells[CELLS - 1]++, \
     (value).at += 63)

static uint32_t tile_of(vy_entity entity) {
    return (uint32_t)entity % TILES;
}

/* The members keep their types. */
static uint32_t read_trail(const large_Trail *trail) {
    return trail->cells[0] + 3 * trail->cells[CELLS - 1] + trail->turns;
}

static uint32_t read_palette(const uint32_t (*colours)[TILES], uint32_t pick, uint32_t scale) {
    return (*colours)[pick % TILES] * scale;
}

LARGE_SYSTEM(Dig) {
    _Static_assert(sizeof out->map == sizeof out->map.tiles, "a lone field has no padding");
    for (uint32_t k = in->tick % 3; k < TILES; k += 3) out->map.tiles[k] += k;
}

LARGE_SYSTEM(ReadMap) {
    out->sums.map += in->map.tiles[tile_of(in->entity)] * in->map.width + in->map.height + in->map.created;
}

LARGE_SYSTEM(ReadBoth) {
    const large_Soil *soil = &in->soil;
    out->sums.both = in->map.tiles[tile_of(in->entity)] * soil->tiles[tile_of(in->entity)];
}

LARGE_SYSTEM(Paint) {
    out->sums.palette += read_palette(&in->palette.colours, out->palette.pick++, in->palette.scale) + in->has_palette;
}

LARGE_SYSTEM(Greet) {
    out->sums.hook = in->map.tiles[tile_of(in->entity)];
}

LARGE_SYSTEM(WalkTrail) {
    WALK(out->trail);
}

LARGE_SYSTEM(WalkBoxed) {
    large_Boxed copy = out->boxed;
    WALK(copy);
    out->boxed = copy;
    out->sums.probed = copy.turns;
}

LARGE_SYSTEM(WalkRare) {
    WALK(out->rare);
}

LARGE_SYSTEM(WalkPaged) {
    WALK(out->paged);
}

LARGE_SYSTEM(WalkTimed) {
    WALK(out->timed);
    out->alarm.due = in->tick + 1 + (uint32_t)in->entity % 3;
}

LARGE_SYSTEM(ReadTrail) {
    out->sums.trail += read_trail(&in->trail);
}

LARGE_SYSTEM(Hatch) {
    out->nest.young[in->tick] = out->spawn(out, VY_NO_COMPONENTS);
}

/* What the world should hold. Each walker has the layout of a Trail. */
typedef struct expected {
    large_Trail trail, boxed, rare, paged, timed;
    large_Sums sums;
    uint32_t pick;
} expected;

static expected all[CROWD];
static large_Map map;
static large_Soil soil;
static large_Palette palettes[2];
static vy_tick map_created;

static bool has_trail(int k) {
    return k % 50 != 7;
}

static const large_Palette *palette_of(int k) {
    return k % 10 == 0 ? NULL : &palettes[k % 10 == 1];
}

static void set_scene(uint32_t seed) {
    for (uint32_t k = 0; k < TILES; k++) map.tiles[k] = vy_hash2(seed, k), soil.tiles[k] = vy_hash2(k, seed + 1);
    map.width = seed + 2, map.height = seed + 3;
    map_created = vy_world_tick(world);
    REQUIRE(large_Map_set(world, &map) == VY_OK && large_Soil_set(world, &soil) == VY_OK);
}

static void populate(int k) {
    large_Trail start = {.at = (uint32_t)k};
    for (uint32_t cell = 0; cell < CELLS; cell++) start.cells[cell] = vy_hash2((uint32_t)k, cell);
    vy_component_value items[8] = {{&large_Sums_component, NULL},    {&large_Alarm_component, NULL},
                                   {&large_Boxed_component, &start}, {&large_Rare_component, &start},
                                   {&large_Paged_component, &start}, {&large_Timed_component, &start}};
    uint32_t count = 6;
    if (has_trail(k)) items[count++] = (vy_component_value){&large_Trail_component, &start};
    if (palette_of(k)) items[count++] = (vy_component_value){&large_Palette_component, palette_of(k)};
    crowd[k] = spawn((vy_components){items, count});
    all[k] = (expected){start, start, start, start, start, {.hook = map.tiles[tile_of(crowd[k])]}, 0};
}

static void begin(uint32_t threads) {
    vy_world_destroy(world);
    REQUIRE(vy_world_create(&large_schema, &(vy_world_options){.threads = threads}, &world) == VY_OK);
    for (uint32_t k = 0; k < 2 * TILES; k++) palettes[k / TILES].colours[k % TILES] = vy_hash2(9, k);
    palettes[0].scale = 3, palettes[1].scale = 5;
    set_scene(threads);
    for (int k = 0; k < CROWD; k++) populate(k);
}

static void expect_tick(vy_tick tick) {
    for (uint32_t k = tick % 3; k < TILES; k += 3) map.tiles[k] += k;
    for (int k = 0; k < CROWD; k++) {
        expected *own = &all[k];
        const large_Palette *palette = palette_of(k);
        uint32_t tile = tile_of(crowd[k]);
        WALK(own->trail), WALK(own->boxed), WALK(own->rare), WALK(own->paged);
        if (tick % (1 + (uint32_t)crowd[k] % 3) == 0) WALK(own->timed);
        own->sums.map += map.tiles[tile] * map.width + map.height + map_created;
        own->sums.both += map.tiles[tile] * soil.tiles[tile];
        own->sums.palette += palette ? read_palette(&palette->colours, own->pick++, palette->scale) + 1 : 0;
        own->sums.trail += has_trail(k) ? read_trail(&own->trail) : 0;
        own->sums.probed += own->boxed.turns;
    }
}

#define HOLDS(type, entity, value) (memcmp(&GET(type, entity), &(value), sizeof(type)) == 0)

static void check(void) {
    REQUIRE(HOLDS(large_Map, 0, map));
    for (int k = 0; k < CROWD; k++) {
        REQUIRE(!has_trail(k) || HOLDS(large_Trail, crowd[k], all[k].trail));
        REQUIRE(HOLDS(large_Boxed, crowd[k], all[k].boxed) && HOLDS(large_Timed, crowd[k], all[k].timed));
        REQUIRE(HOLDS(large_Rare, crowd[k], all[k].rare) && HOLDS(large_Paged, crowd[k], all[k].paged));
        REQUIRE(HOLDS(large_Sums, crowd[k], all[k].sums));
    }
}

static void results_are_those_of_plain_c(void) {
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        begin(threads);
        for (vy_tick tick = 0; tick < TICKS; tick++) {
            if (tick == 3) set_scene(77);
            expect_tick(tick);
            step(1);
            check();
        }
    }
}

static void a_probe_sees_the_present_scene_and_changes_nothing(void) {
    begin(1);
    expect_tick(0);
    step(1);
    for (uint32_t seed = 20; seed < 22; seed++) {
        set_scene(seed);
        large_ReadBoth_out read;
        large_WalkBoxed_out walked;
        REQUIRE(large_ReadBoth_probe(world, crowd[5], &read) == VY_OK);
        CU_ASSERT_EQUAL(read.sums.both, map.tiles[tile_of(crowd[5])] * soil.tiles[tile_of(crowd[5])]);
        REQUIRE(large_WalkBoxed_probe(world, crowd[5], &walked) == VY_OK);
        CU_ASSERT_EQUAL(walked.sums.probed, 2);
    }
    check();
}

static void a_rollback_reaches_every_copy_of_the_scene(void) {
    begin(4);
    vy_snapshot *start = NULL;
    REQUIRE(vy_snapshot_take(world, NULL, &start) == VY_OK);
    large_Soil other = {{1}};
    REQUIRE(large_Soil_set(world, &other) == VY_OK);
    step(1);
    CU_ASSERT_EQUAL(vy_snapshot_restore(world, NULL, start), VY_OK);
    vy_snapshot_destroy(start);
    expect_tick(0);
    step(1);
    check();
}

static void spawns_that_an_array_holds_get_their_real_ids(void) {
    begin(4);
    for (int k = 0; k < CROWD; k++) REQUIRE(large_Nest_add(world, crowd[k], NULL) == VY_OK);
    step(2);
    for (int k = 0; k < CROWD; k++) {
        large_Nest nest = GET(large_Nest, crowd[k]);
        REQUIRE(vy_alive(world, nest.young[0]) && vy_alive(world, nest.young[1]) && !nest.young[2]);
    }
}

/* A Trail's `cells` would take exactly 4 GiB, which is 0 in the size_t of WebAssembly. */
static void a_column_past_the_address_space_is_refused(void) {
    if (SIZE_MAX > UINT32_MAX) return;
    begin(1);
    CU_ASSERT_EQUAL(vy_spawn_many(world, VY_COMPONENTS(VY_WITH(large_Trail, .at = 1)), 1 << 24, NULL), VY_ERROR_MEMORY);
    expect_tick(0);
    step(1);
    check();
}

TEST_MAIN(TEST(a_column_past_the_address_space_is_refused), TEST(spawns_that_an_array_holds_get_their_real_ids),
          TEST(results_are_those_of_plain_c), TEST(a_probe_sees_the_present_scene_and_changes_nothing),
          TEST(a_rollback_reaches_every_copy_of_the_scene))
