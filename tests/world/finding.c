/* Indexes by value, queries as lists, and the hierarchy from bodies, each against a scan of all the entities. */
#include "keyed/systems.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "one_world.h"

enum { NAMES = 40 };

static test_heap heap;
static uint32_t draws;
static size_t born; /* `crowd` is in order of creation, and keeps the dead */

KEYED_SYSTEM(Hunted) {
    vy_found hunters = keyed_ByAim_find(in->by_aim, in->entity);
    out->seen = (keyed_Seen){hunters.count, hunters.entities[0]};
}

KEYED_SYSTEM(Doors) {
    out->log.doors = 0;
    for (uint32_t k = 0; k < in->shown.count; k++) out->log.doors = out->log.doors * 31 + in->shown.entities[k];
    out->log.door = keyed_ByName_find(in->by_name, "name 7").entities[0];
}

KEYED_SYSTEM(Weigh) {
    out->bag.load = 0;
    for (vy_entity child = in->first_child(in, in->entity); child; child = in->next_sibling(in, child))
        out->bag.load = out->bag.load * 10 + in->lookup_item(in, child).weight;
}

KEYED_SYSTEM(Drop) {
    vy_entity bag = in->parent_of(in, in->entity);
    if (bag) out->set_bag(out, bag, &(keyed_Bag){in->lookup_bag(in, bag).load - in->item.weight});
}

static uint32_t draw(size_t below) {
    return vy_hash2(++draws, 5) % (uint32_t)below;
}

static void begin(uint32_t threads) {
    heap = (test_heap){0};
    draws = 0;
    born = 0;
    vy_world_options options = {.threads = threads, .allocator = test_allocator(&heap)};
    REQUIRE(vy_world_create(&keyed_schema, &options, &world) == VY_OK);
}

static void end(void) {
    vy_world_destroy(world);
    REQUIRE(heap.live_blocks == 0);
}

static const char *name(uint32_t number) {
    static char text[32];
    (void)snprintf(text, sizeof text, "name %u", (unsigned)number);
    return number ? text : "";
}

/* Many of these meet an entity that has died, and do nothing. */
static void change(void) {
    static const float heights[] = {-INFINITY, -2.5F, -0.0F, 0, 1e-40F, 1, 300, INFINITY, NAN, -NAN};
    uint32_t what = born ? draw(16) : 0;
    vy_entity entity = born ? crowd[draw(born)] : 0;
    keyed_Unit unit = {.side = (keyed_Side)draw(3), .level = (int8_t)((int)draw(5) - 2), .cost = draw(99) / 7.0 - 5};
    keyed_Body body = {.position = {0, heights[draw(10)]}, .layer = (uint16_t)(draw(3) * 255)};
    body.marks[1] = ((int64_t)draw(9) - 4) * 3000000001;
    if (what < 3) crowd[born++] = spawn(VY_COMPONENTS(VY_DEFAULT(keyed_Seen)));
    if (what == 3) (void)vy_destroy(world, entity);
    if (what == 4 || what == 5) (void)keyed_Name_add(world, entity, &(keyed_Name){name(draw(NAMES))});
    if (what == 6) (void)keyed_Name_remove(world, entity);
    if (what == 7 || what == 8) (void)keyed_Aim_add(world, entity, &(keyed_Aim){crowd[draw(born) / 4]});
    if (what == 9 || what == 10) (void)keyed_Unit_add(world, entity, &unit);
    if (what == 11 || what == 12) (void)keyed_Body_add(world, entity, &body);
    if (what == 13) (void)(draw(2) ? keyed_Hidden_add(world, entity, NULL) : keyed_Hidden_remove(world, entity));
    if (what > 13) (void)(draw(4) ? keyed_Odd_add(world, entity, NULL) : keyed_Odd_remove(world, entity));
}

/* `holds` is a condition on `each`. */
#define REQUIRE_FOUND(found, holds)                                                     \
    do {                                                                                \
        uint32_t met = 0;                                                               \
        for (size_t at = 0; at < born; at++) {                                          \
            vy_entity each = crowd[at];                                                 \
            if (holds) REQUIRE(met < (found).count && (found).entities[met++] == each); \
        }                                                                               \
        REQUIRE(met == (found).count && (met || !(found).entities[0]));                 \
    } while (0)

static void check_indexes(void) {
    for (uint32_t k = 0; k <= NAMES; k++) {
        const char *text = name(k);
        vy_found found = keyed_ByName_find(keyed_ByName_of(world), k ? text : NULL);
        REQUIRE_FOUND(found, keyed_Name_has(world, each) && strcmp(GET(keyed_Name, each).value, text) == 0);
        if (k == 7) REQUIRE(GET(keyed_Log, 0).door == found.entities[0]);
    }
    for (keyed_Side side = keyed_Side_Red; side <= keyed_Side_Blue; side++) {
        vy_found found = keyed_BySide_find(keyed_BySide_of(world), side);
        REQUIRE_FOUND(found, keyed_Odd_has(world, each) && keyed_Name_has(world, each) && keyed_Unit_has(world, each) &&
                                 GET(keyed_Unit, each).side == side);
        for (uint32_t k = 0; k < found.count; k++) {
            keyed_BySide_item item = keyed_BySide_get(keyed_BySide_of(world), found.items[k]);
            REQUIRE(item.entity == found.entities[k] && item.unit.cost == GET(keyed_Unit, item.entity).cost);
            REQUIRE(strcmp(item.name.value, GET(keyed_Name, item.entity).value) == 0);
        }
    }
    for (int8_t level = -3; level < 3 && vy_world_tick(world) % 3 == 1; level++) {
        vy_found found = keyed_ByLevel_find(keyed_ByLevel_of(world), level);
        REQUIRE_FOUND(found, keyed_Unit_has(world, each) && GET(keyed_Unit, each).level == level);
    }
    for (size_t k = 0; k < born / 4; k++) {
        vy_found found = keyed_ByAim_find(keyed_ByAim_of(world), crowd[k]);
        REQUIRE_FOUND(found, keyed_Aim_has(world, each) && !keyed_Hidden_has(world, each) &&
                                 GET(keyed_Aim, each).at == crowd[k]);
        if (!vy_alive(world, crowd[k])) continue;
        keyed_Seen seen = GET(keyed_Seen, crowd[k]);
        REQUIRE(seen.hunters == found.count && seen.oldest == found.entities[0]);
    }
}

static void check_listing(void) {
    uint64_t doors = 0;
    for (size_t k = 0; k < born; k++) {
        if (keyed_Body_has(world, crowd[k]) && !keyed_Hidden_has(world, crowd[k])) doors = doors * 31 + crowd[k];
    }
    REQUIRE(GET(keyed_Log, 0).doors == doors);
}

/* Goes on for a while, and comes back by a rollback or by a load. */
static void take_detour(bool by_load) {
    vy_snapshot *snapshot = NULL;
    char *text = NULL;
    size_t were_born = born;
    uint32_t had_drawn = draws;
    REQUIRE((by_load ? vy_world_export(world, NULL, &text, NULL) : vy_snapshot_take(world, NULL, &snapshot)) == VY_OK);
    for (int k = 0; k < 60; k++) change();
    step(2);
    REQUIRE(vy_world_collect_strings(world) == VY_OK);
    REQUIRE((by_load ? vy_world_import(world, text, strlen(text), NULL, NULL)
                     : vy_snapshot_restore(world, NULL, snapshot)) == VY_OK);
    vy_snapshot_destroy(snapshot);
    vy_json_free(text);
    born = were_born;
    draws = had_drawn;
}

static uint64_t play(uint32_t threads, bool detours) {
    begin(threads);
    for (int round = 0; round < 60; round++) {
        /* Single changes leave the counts as they were. */
        for (int k = round % 3 ? 1 : 120; k > 0; k--) change();
        step(1);
        if (detours) take_detour(round % 5 == 0);
        check_indexes();
        check_listing();
    }
    uint64_t hash = vy_world_hash(world);
    end();
    return hash;
}

static void finding_agrees_with_a_scan_through_rollbacks_and_loads(void) {
    REQUIRE(play(1, false) == play(3, true));
}

static void a_text_is_one_key_at_any_address_and_outlives_a_collection(void) {
    begin(1);
    vy_entity first = spawn(VY_COMPONENTS(VY_WITH(keyed_Name, "gate")));
    vy_entity second = spawn(VY_COMPONENTS(VY_WITH(keyed_Name, "wall")));
    REQUIRE(keyed_ByName_find(keyed_ByName_of(world), "gate").count == 0);
    step(1);
    for (vy_iter it = vy_query_iter(world, &keyed_Named); vy_iter_next(&it);)
        keyed_Name_columns_of(it.span).value[1] = "gate";
    REQUIRE(vy_world_collect_strings(world) == VY_OK);
    size_t blocks = heap.live_blocks;
    REQUIRE(keyed_ByName_find(keyed_ByName_of(world), "wall").entities[0] == second);
    step(1);
    vy_found found = keyed_ByName_find(keyed_ByName_of(world), "gate");
    REQUIRE(found.count == 2 && found.entities[0] == first && found.entities[1] == second);
    REQUIRE(vy_world_collect_strings(world) == VY_OK);
    REQUIRE(heap.live_blocks == blocks - 1);
    end();
}

static void a_step_without_memory_is_made_good_by_the_next(void) {
    for (size_t calls = 1, failures = 1; failures; calls++) {
        begin(1);
        for (int k = 0; k < 300; k++) change();
        heap.fail_at = heap.calls + calls;
        vy_status status = vy_world_step(world);
        failures = heap.failures;
        heap.fail_at = 0;
        REQUIRE(status == VY_OK || (failures && status == VY_ERROR_MEMORY));
        step(3);
        check_indexes();
        check_listing();
        end();
    }
}

static void a_body_walks_its_children_and_a_hook_sees_its_parent(void) {
    begin(2);
    vy_entity bag = spawn(VY_COMPONENTS(VY_DEFAULT(keyed_Bag))), empty = spawn(VY_COMPONENTS(VY_WITH(keyed_Bag, 5)));
    for (int k = 0; k < 3; k++) crowd[k] = spawn(VY_COMPONENTS(VY_WITH(keyed_Item, (float)k + 1)));
    for (int k = 3; k-- > 0;) REQUIRE(vy_set_parent(world, crowd[k], bag) == VY_OK);
    step(1);
    REQUIRE(GET(keyed_Bag, bag).load == 321 && GET(keyed_Bag, empty).load == 0);
    REQUIRE(vy_destroy(world, crowd[1]) == VY_OK);
    REQUIRE(GET(keyed_Bag, bag).load == 319);
    step(1);
    REQUIRE(GET(keyed_Bag, bag).load == 31);
    end();
}

static size_t field;

static double number_of(vy_entity entity) {
    if (field < 2) return field ? GET(keyed_Unit, entity).cost : GET(keyed_Unit, entity).level;
    keyed_Body body = GET(keyed_Body, entity);
    return field == 2 ? (double)body.position.y : field == 3 ? (double)body.marks[1] : body.layer;
}

static int compare(const void *a, const void *b) {
    vy_entity first = *(const vy_entity *)a, second = *(const vy_entity *)b;
    double x = number_of(first), y = number_of(second);
    if (x == y || (isnan(x) && isnan(y)))
        return ((uint32_t)first > (uint32_t)second) - ((uint32_t)first < (uint32_t)second);
    return x < y || isnan(y) ? -1 : 1;
}

static void a_query_is_listed_as_qsort_would(void) {
    const vy_order orders[] = {VY_ORDER_BY(keyed_Unit, level), VY_ORDER_BY(keyed_Unit, cost),
                               VY_ORDER_BY(keyed_Body, position.y), VY_ORDER_BY(keyed_Body, marks[1]),
                               VY_ORDER_BY(keyed_Body, layer)};
    static vy_entity sorted[CROWD], expected[CROWD];
    begin(1);
    for (int changes = 0; changes < 4000; changes += 400) {
        uint64_t hash = vy_world_hash(world);
        for (field = 0; field < sizeof orders / sizeof *orders; field++) {
            const vy_query *query = field < 2 ? &keyed_Units : &keyed_Shown;
            uint32_t count = vy_query_in_order(world, query, 0, expected, CROWD), stored = 0;
            qsort(expected, count, sizeof *expected, compare);
            REQUIRE(vy_query_sorted(world, query, orders[field], sorted, 3, &stored) == VY_OK);
            REQUIRE(stored == (count < 3 ? count : 3) && memcmp(sorted, expected, stored * sizeof *sorted) == 0);
            REQUIRE(vy_query_sorted(world, query, orders[field], sorted, CROWD, &stored) == VY_OK);
            REQUIRE(stored == count && memcmp(sorted, expected, count * sizeof *sorted) == 0);
        }
        REQUIRE(vy_world_hash(world) == hash);
        for (int k = 0; k < 400; k++) change();
    }
    uint32_t stored = 1;
    const vy_order refused[] = {VY_ORDER_BY(keyed_Body, position),
                                VY_ORDER_BY(keyed_Body, marks),
                                VY_ORDER_BY(keyed_Unit, level),
                                VY_ORDER_BY(keyed_Log, doors),
                                {0}};
    for (size_t k = 0; k < sizeof refused / sizeof *refused; k++)
        REQUIRE(vy_query_sorted(world, &keyed_Shown, refused[k], sorted, CROWD, &stored) == VY_ERROR_ARGUMENT &&
                !stored);
    heap.fail_at = heap.calls + 1;
    REQUIRE(vy_query_sorted(world, &keyed_Shown, orders[2], sorted, CROWD, &stored) == VY_ERROR_MEMORY);
    end();
}

TEST_MAIN(TEST(finding_agrees_with_a_scan_through_rollbacks_and_loads),
          TEST(a_text_is_one_key_at_any_address_and_outlives_a_collection),
          TEST(a_step_without_memory_is_made_good_by_the_next),
          TEST(a_body_walks_its_children_and_a_hook_sees_its_parent), TEST(a_query_is_listed_as_qsort_would))
